#include "expression.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "../words.hpp"

namespace renderscale::cli::cemu {
namespace {

constexpr int kMaxDepth = 200;
constexpr double kTolerance = 1e-10;
constexpr int kPower = 4;

struct Operator {
  std::string_view sign;
  int precedence;
  double (*apply)(double a, double b);
};

/// The first match wins, so "<=" must stand before "<". Dividing by 0 gives 0.
constexpr std::array<Operator, 12> kOperators{{
    {"==", 1, [](double a, double b) -> double { return std::abs(a - b) <= kTolerance; }},
    {"!=", 1, [](double a, double b) -> double { return std::abs(a - b) > kTolerance; }},
    {"<=", 1, [](double a, double b) -> double { return a <= b; }},
    {">=", 1, [](double a, double b) -> double { return a >= b; }},
    {"<", 1, [](double a, double b) -> double { return a < b; }},
    {">", 1, [](double a, double b) -> double { return a > b; }},
    {"+", 2, [](double a, double b) { return a + b; }},
    {"-", 2, [](double a, double b) { return a - b; }},
    {"*", 3, [](double a, double b) { return a * b; }},
    {"/", 3, [](double a, double b) { return b == 0 ? 0 : a / b; }},
    {"%", 3, [](double a, double b) { return std::round(b) == 0 ? 0 : std::fmod(std::round(a), std::round(b)); }},
    {"^", kPower, [](double a, double b) { return std::pow(a, b); }},
}};

class Evaluator {
public:
  Evaluator(std::string_view text, const Values& known, Arithmetic arithmetic)
      : rest_(text), known_(known), arithmetic_(arithmetic) {}

  double all() {
    const double value = chain(1, 0);
    if (!rest_.empty()) throw expected("an operator");
    return value;
  }

private:
  /// Operands joined by operators of this precedence or a higher one.
  double chain(int lowest, int depth) {
    if (depth > kMaxDepth) throw std::runtime_error("the expression is nested too deeply");
    double value = rounded(operand(depth));
    while (true) {
      skipSpaces();
      const auto* next =
          std::ranges::find_if(kOperators, [&](const Operator& op) { return rest_.starts_with(op.sign); });
      if (next == kOperators.end() || next->precedence < lowest) return value;
      rest_.remove_prefix(next->sign.size());
      value = rounded(next->apply(value, chain(std::min(next->precedence + 1, kPower), depth + 1)));
    }
  }

  double operand(int depth) {
    skipSpaces();
    if (take("(")) {
      const double value = chain(1, depth + 1);
      if (!take(")")) throw expected("')'");
      return value;
    }
    if (rest_.starts_with('$')) return variable();
    // A sign can stand only before a number: -2 is allowed, but -$x and -(2) are not.
    if (take("-")) return -number();
    take("+");
    return number();
  }

  double variable() {
    const auto length = std::find_if_not(rest_.begin() + 1, rest_.end(), isNameCharacter) - rest_.begin();
    const std::string_view name = rest_.substr(0, static_cast<size_t>(length));
    const auto found = known_.find(name);
    if (found == known_.end()) throw std::runtime_error(std::string(name) + " has no value here");
    rest_.remove_prefix(name.size());
    return found->second.number;
  }

  /// A leading 0 makes a number hexadecimal, so 010 is 16, unless a point follows anywhere later in the expression.
  double number() {
    constexpr std::string_view kHexDigits = "0123456789abcdefABCDEF";
    const bool hasLeadingZero = rest_.starts_with('0') && rest_.find_first_of(kHexDigits, 1) == 1;
    const bool isHex = take("0x") || take("0X") || (hasLeadingZero && rest_.find('.') == std::string_view::npos);
    const std::string digits =
        (isHex ? "0x" : "") +
        std::string(rest_.substr(0, rest_.find_first_not_of(isHex ? kHexDigits : "0123456789.eE")));
    char* end = nullptr;
    const double value = std::strtod(digits.c_str(), &end);
    if (digits.empty() || *end != '\0') throw expected("a number");
    rest_.remove_prefix(digits.size() - (isHex ? 2 : 0));
    return value;
  }

  [[nodiscard]] double rounded(double value) const {
    if (!std::isfinite(value)) throw std::runtime_error("the result is no finite number");
    return arithmetic_ == Arithmetic::Whole ? std::trunc(value) : value;
  }

  void skipSpaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size())); }

  bool take(std::string_view sign) {
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(sign.size());
    return true;
  }

  [[nodiscard]] std::runtime_error expected(const std::string& what) const {
    return std::runtime_error("expected " + what +
                              (rest_.empty() ? " at the end" : " at '" + std::string(rest_) + "'"));
  }

  std::string_view rest_;
  const Values& known_;
  Arithmetic arithmetic_;
};

}  // namespace

std::string Value::text() const {
  return isInteger ? std::to_string(static_cast<int32_t>(std::clamp<double>(number, INT32_MIN, INT32_MAX)))
                   : std::to_string(number);
}

double evaluate(std::string_view expression, const Values& known, Arithmetic arithmetic) {
  return Evaluator(expression, known, arithmetic).all();
}

}  // namespace renderscale::cli::cemu

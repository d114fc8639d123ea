#include "translate/hlsl/respell.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>
#include <stdexcept>

#include "translate/common/source_text.hpp"

namespace renderscale::translate {
namespace {

/// glslang works out expressions of constants itself, and gets these functions and some operators wrong. A factor of 1
/// that comes from a variable leaves the expression in the SPIR-V, where it can be repaired.
constexpr std::array kMisfolded{"all", "any", "dot", "fmod", "lerp"};

struct StandIn {
  std::string_view intrinsic;
  std::string_view definition;  ///< one that holds a $ is repeated for scalars and for each size of vector
};

constexpr std::array kStandIns{
    // glslang reads `a * b` of two matrices as mul(a, b). The factor marks each real mul(), so that repairHlsl() can
    // tell the two apart.
    StandIn{"mul", "#define renderscale_mul(a, b) (mul(a, b) * renderscale_product)\n"},
    // glslang passes the exponent, a float, to an instruction that takes an integer.
    StandIn{"ldexp", "#define renderscale_ldexp(x, exponent) ((x) * exp2(exponent))\n"},
    // glslang uses an instruction that takes only floats.
    StandIn{"mad", "#define renderscale_mad(a, b, c) ((a) * (b) + (c))\n"},
    // glslang multiplies by the exponent.
    StandIn{"lit",
            "float4 renderscale_lit(float light, float shine, float exponent) {"
            " return float4(1, max(light, 0), light < 0 || shine < 0 ? 0 : pow(shine, exponent), 1); }\n"},
    // The result is an integer, so that sign(x) / 2 is 0.
    StandIn{"sign",
            "int$ renderscale_sign(float$ x) { return (int$)sign(x); }"
            "int$ renderscale_sign(int$ x) { return sign(x); }"
            "int$ renderscale_sign(uint$ x) { return (int$)min(x, 1u); }\n"
            "#if $ + 0\nfloat$x$ renderscale_sign(float$x$ x) { return sign(x); }\n#endif\n"},
    // glslang never writes the exponent. Direct3D's mantissa has no sign.
    StandIn{"frexp",
            "float$ renderscale_frexp(float$ x, out float$ exponent) {"
            " int$ bits = asint(x), isSet = (int$)(x != 0);"
            " exponent = (((bits >> 23) & 255) - 126) * isSet;"
            " return asfloat(((bits & 0x7FFFFF) | 0x3F000000) * isSet); }\n"},
};

std::string definitionOf(const StandIn& standIn) {
  if (!contains(standIn.definition, "$")) return std::string(standIn.definition);
  std::string text;
  for (const char* size : {"", "2", "3", "4"}) text += replaceAll(standIn.definition, "$", size);
  return text;
}

bool isFloatType(std::string_view token) {
  return std::ranges::any_of(std::array{"float", "half", "double", "min16float", "min10float"},
                             [&](const char* type) { return token.starts_with(type); });
}

bool isIntegerType(std::string_view token) { return token.starts_with("int") || token.starts_with("uint"); }

bool isFloatLiteral(std::string_view token) {
  return !isWord(token) && token.size() > 1 && !token.starts_with("0x") && !token.starts_with("0X") &&
         token.find_first_of(".eE") != std::string_view::npos;
}

bool isMatrixType(std::string_view type) {
  return type == "matrix" ||
         (type.size() > 3 && type[type.size() - 2] == 'x' && type.back() >= '1' && type.back() <= '4');
}

/// A vector or a matrix of numbers.
bool isWideType(std::string_view type) {
  const bool isNumeric = isFloatType(type) || isIntegerType(type);
  return isNumeric && type.back() >= '2' && type.back() <= '4';
}

/// The array length that a token gives, or 0 if the token is a name.
uint32_t lengthOf(std::string_view token) { return isWord(token) ? 0 : numberIn(token); }

class Respeller {
public:
  Respeller(std::string_view text, Tokens tokens) : rest_(text), tokens_(std::move(tokens)) {
    tokens_.insert(tokens_.end(), 2, ";");  // so that each real token has two after it
    constexpr std::string_view kPragma = "#pragma pack_matrix";
    for (size_t at = text.find(kPragma); at != std::string_view::npos; at = text.find(kPragma, at + 1))
      pragmas_.push_back(text.substr(at, text.find('\n', at) - at));
  }

  std::optional<Respelled> run(bool staysHlsl) && {
    int depth = 0;
    for (size_t at = 0; at + 2 < tokens_.size(); ++at) {
      const std::string_view token = tokens_[at];
      if (token == "{" && depth == 0) isGlobal_ = at > 0 && tokens_[at - 1] == "=";
      depth += token == "{" ? 1 : 0;
      depth -= token == "}" ? 1 : 0;
      isGlobal_ |= depth == 0;
      if (token == "struct") structs_.insert(tokens_[at + 1]);
      if (token == "const") noteConstants(at + 1);
      if (isIntegerType(token)) noteIntegers(at);
      if (token == "const" && staysHlsl && depth == 0) makeUniform(at);
      if (isWord(token)) stateMajorness(at);
      // glslang ignores [[vk::push_constant]] before a plain struct.
      if (at > 2 && tokens_[at - 3] == "push_constant" && structs_.contains(token))
        replace(at, at, "ConstantBuffer<" + std::string(token) + '>');
      if (tokens_[at + 2] == "[") nestInitializer(at);
      if (const auto planned = planned_.find(at); planned != planned_.end()) replace(at, at, planned->second);
      if (at > 1 && tokens_[at + 1] == "=" && contains("+-*/%", token)) expandAssignment(at);
      if (at > 1 && needsUnknownOne(at)) replace(at, at, " * " + std::string(kUnknownOne).append(" ").append(token));
      if (at == 0 || tokens_[at + 1] != "(") continue;
      if (tokens_[at - 1] == ":") {
        at = dropOffset(at);
      } else if (tokens_[at - 1] != "." && tokens_[at - 1] != "::") {
        redirectCall(at);
      }
    }
    result_.marksProducts = !ownFunctions_.contains("mul");
    if (!changed_ && result_.marksProducts && !result_.callsOutsideFunctions) return std::nullopt;
    for (const std::string_view factor : {kUnknownOne, kProductMark})
      result_.preamble.insert(0, "static int " + std::string(factor) + " = 1;\n");
    // glslang counts a call outside any function as a call from the last function before it. If that were the function
    // being called, it would look like recursion, so an empty function comes last.
    if (result_.callsOutsideFunctions) result_.preamble += "void renderscale_last() {}\n";
    result_.text += rest_;
    return std::move(result_);
  }

private:
  void replace(size_t first, size_t last, std::string_view replacement) {
    const auto begin = static_cast<size_t>(tokens_[first].data() - rest_.data());
    const auto end = static_cast<size_t>(tokens_[last].data() - rest_.data()) + tokens_[last].size();
    result_.text.append(rest_.substr(0, begin)).append(replacement);
    result_.text.append(static_cast<size_t>(std::ranges::count(rest_.substr(begin, end - begin), '\n')), '\n');
    rest_.remove_prefix(end);
    changed_ = true;
  }

  /// Remembers the names that `const float a = 1, b = 2;` declares.
  void noteConstants(size_t type) {
    if (tokens_[type] == "static") ++type;
    for (size_t at = type + 1; at + 1 < tokens_.size() && tokens_[at] != ";" && tokens_[at] != ")"; ++at) {
      const bool isName = at == type + 1 || tokens_[at - 1] == ",";
      if (isName && (tokens_[at + 1] == "=" || tokens_[at + 1] == "[")) constants_[tokens_[at]] = tokens_[type];
      if (isName && at + 3 < tokens_.size() && tokens_[at + 3] == ";") numbers_[tokens_[at]] = tokens_[at + 2];
      if (tokens_[at] == "(" || tokens_[at] == "{") at = closingBracket(tokens_, at);
    }
  }

  void noteIntegers(size_t type) {
    if (!isWord(tokens_[type + 1])) return;
    for (size_t at = type + 1; at < tokens_.size() && !contains(";){", tokens_[at]); ++at) {
      if (at == type + 1 || tokens_[at - 1] == ",") integers_.insert(tokens_[at]);
      if (tokens_[at] == "(") at = closingBracket(tokens_, at);
    }
  }

  /// For an integer x of 5, `x *= 0.5` gives 2. glslang would make an integer of the 0.5 first, and give 0.
  /// So this writes `x = x * (0.5)`, where x is simple enough to be said twice.
  void expandAssignment(size_t sign) {
    size_t begin = sign;
    bool isInteger = false;
    for (; begin > 0 && !contains(";{}(),:", tokens_[begin - 1]) && tokens_[begin - 1] != "else"; --begin) {
      const std::string_view token = tokens_[begin - 1];
      if (token.size() == 1 && contains("=?", token)) return;
      if ((token == "+" || token == "-") && tokens_[begin] == token) return;
      isInteger |= integers_.contains(token);
    }
    const Tokens target(tokens_.begin() + static_cast<ptrdiff_t>(begin),
                        tokens_.begin() + static_cast<ptrdiff_t>(sign));
    if (!isInteger || !isWord(target[0]) || target[0] == "return" || target[0] == "do" ||
        std::ranges::count(target, "[") != std::ranges::count(target, "]"))
      return;
    size_t end = sign + 2;
    for (; end < tokens_.size() && !contains(";,)]}", tokens_[end]); ++end)
      if (tokens_[end] == "(" || tokens_[end] == "[") end = closingBracket(tokens_, end);
    const bool isWholeNumber = end == sign + 3 && !isWord(tokens_[end - 1]) && !isFloatLiteral(tokens_[end - 1]);
    if (end + 2 >= tokens_.size() || isWholeNumber) return;
    std::string text = "=";
    for (const std::string_view token : target) text.append(" ").append(token);
    replace(sign, sign + 1, text.append(" ").append(tokens_[sign]).append(" ("));
    planned_[end] = ')' + (planned_.contains(end) ? planned_[end] : std::string(tokens_[end]));
  }

  /// Whether the token names nothing that varies: it is a sign, a number, a constant, a member or a function.
  [[nodiscard]] bool isFixed(size_t at) const {
    return !isWord(tokens_[at]) || constants_.contains(tokens_[at]) || tokens_[at - 1] == "." ||
           (at + 1 < tokens_.size() && tokens_[at + 1] == "(");
  }

  [[nodiscard]] bool allFixed(size_t begin, size_t end) const {
    while (begin < end && isFixed(begin)) ++begin;
    return begin == end;
  }

  /// The type of the named constant or the constructor that ends here, or nothing.
  [[nodiscard]] std::string_view typeEndingAt(size_t at) const {
    if (at > 2 && tokens_[at - 1] == ".")
      return tokens_[at].size() > 1 && !typeEndingAt(at - 2).empty() ? "float2" : "";
    if (const auto constant = constants_.find(tokens_[at]); constant != constants_.end()) return constant->second;
    if (tokens_[at] != ")") return {};
    for (int depth = 0; at > 1 && isFixed(at); --at) {
      depth += tokens_[at] == ")" ? 1 : 0;
      if (tokens_[at] == "(" && --depth == 0) return tokens_[at - 1];
    }
    return {};
  }

  /// Whether a float constant stands in the same expression. Remainders of integers must stay constant, since they may
  /// give an array its length, and glslang gets those right.
  [[nodiscard]] bool mayBeOfFloats(size_t sign) const {
    const auto decides = [&](std::string_view token) {
      return token == ";" || token == "=" || token == "{" || token == "}" || isFloat(token);
    };
    const auto here = tokens_.begin() + static_cast<ptrdiff_t>(sign);
    const auto after = std::find_if(here, tokens_.end(), decides);
    const auto before = std::find_if(std::reverse_iterator(here), tokens_.rend(), decides);
    // In `float weights[7 % 4]`, the type is no part of the expression.
    const bool isDeclared = before != tokens_.rend() && isWord(*before) && isWord(*(before - 1));
    return (after != tokens_.end() && isFloat(*after)) || (before != tokens_.rend() && isFloat(*before) && !isDeclared);
  }

  [[nodiscard]] bool isFloat(std::string_view token) const {
    const auto constant = constants_.find(token);
    return isFloatLiteral(token) || isFloatType(constant != constants_.end() ? constant->second : token);
  }

  /// Whether the operator at `at` needs the factor kUnknownOne, which keeps glslang from working it out. With constant
  /// operands, glslang gets these wrong: a remainder of floats, `*` of matrices, and a comparison of vectors.
  [[nodiscard]] bool needsUnknownOne(size_t at) const {
    const std::string_view sign = tokens_[at];
    const std::string_view next = tokens_[at + 1];
    if (sign == "%") return next != "=" && isFixed(at - 1) && isFixed(at + 1) && mayBeOfFloats(at);
    if (sign == "*") return next != "=" && isFixed(at + 1) && isMatrixType(typeEndingAt(at - 1));
    const bool compares =
        ((sign == "<" || sign == ">") && next != sign) || ((sign == "=" || sign == "!") && next == "=");
    return compares && isFixed(at + (next == "=" ? 2 : 1)) && isWideType(typeEndingAt(at - 1));
  }

  /// What the last `#pragma pack_matrix` before the token says, or nothing if the source has none.
  [[nodiscard]] std::string_view pragmaAt(size_t at) const {
    if (pragmas_.empty()) return {};
    const auto next = std::ranges::upper_bound(pragmas_, tokens_[at].data(), {}, &std::string_view::data);
    return next != pragmas_.begin() && contains(*std::prev(next), "row_major") ? "row_major" : "column_major";
  }

  /// A matrix is row_major or column_major, as a modifier, a typedef or `#pragma pack_matrix` says. glslang forgets
  /// what a typedef said, and applies a pragma to whole buffers. So this writes the modifier into each declaration.
  void stateMajorness(size_t at) {
    const auto named = majorness_.find(tokens_[at]);
    if (named == majorness_.end() && !isMatrixType(tokens_[at])) return;
    const size_t name = tokens_[at + 1] == "<" ? closingBracket(tokens_, at + 1) + 1 : at + 1;
    if (name >= tokens_.size() || !isWord(tokens_[name])) return;
    std::string_view stated;
    bool isTypedef = false;
    for (size_t before = at; before > 0 && isWord(tokens_[before - 1]); --before) {
      if (tokens_[before - 1].ends_with("_major")) stated = tokens_[before - 1];
      isTypedef |= tokens_[before - 1] == "typedef";
    }
    const std::string_view implied = named != majorness_.end() && !named->second.empty() ? named->second : pragmaAt(at);
    if (isTypedef) {
      // A typedef before the first pragma leaves the choice to the pragma at each use.
      const bool isOpen = named == majorness_.end() && (pragmas_.empty() || tokens_[at].data() < pragmas_[0].data());
      majorness_[tokens_[name]] = stated.empty() && !isOpen ? implied : stated;
    } else if (stated.empty() && !implied.empty()) {
      replace(at, at, std::string(implied).append(" ").append(tokens_[at]));
    }
  }

  /// To Direct3D, a global `const float gain = 2` that isn't static is a uniform with a default value. glslang makes it
  /// a constant, which would move the uniforms after it. One that gives an array its length has to stay a constant.
  void makeUniform(size_t at) {
    const bool isPlain = at == 0 || tokens_[at - 1] == ";" || tokens_[at - 1] == "}" || tokens_[at - 1] == "uniform";
    if (!isPlain || tokens_[at + 1] == "static" || at + 3 >= tokens_.size() || tokens_[at + 3] == "(") return;
    const std::array asLength{std::string_view("["), tokens_[at + 2]};
    if (std::search(tokens_.begin(), tokens_.end(), asLength.begin(), asLength.end()) == tokens_.end())
      replace(at, at, "");
  }

  /// HLSL fills `float2 a[2] = {1, 2, 3, 4}` number by number, and glslang would make each number an element. This
  /// plans the braces of {{1, 2}, {3, 4}}, for a list that is sure to hold only scalars.
  void nestInitializer(size_t type) {
    size_t open = type + 2;
    std::vector<uint32_t> sizes;  // of the array, of each of its elements, and so on inwards
    for (; open + 2 < tokens_.size() && tokens_[open] == "["; open = closingBracket(tokens_, open) + 1) {
      const auto constant = numbers_.find(tokens_[open + 1]);
      sizes.push_back(
          tokens_[open + 2] != "]" ? 0 : lengthOf(constant != numbers_.end() ? constant->second : tokens_[open + 1]));
    }
    if (open + 2 >= tokens_.size() || tokens_[open] != "=" || tokens_[++open] != "{") return;
    const std::string_view name = tokens_[type];
    if (structs_.contains(name) && !isWord(tokens_[open + 1]) && tokens_[open + 1] != "{" && tokens_[open + 1] != "(")
      throw std::runtime_error("put braces around each struct in the initializer of '" +
                               std::string(tokens_[type + 1]) + "'");
    if (isWideType(name) && isMatrixType(name)) sizes.push_back(numberIn(name.substr(name.size() - 3)));
    if (isWideType(name)) sizes.push_back(numberIn(name.substr(name.size() - 1)));
    if (sizes.size() < 2 || std::count(sizes.begin() + 1, sizes.end(), 0U) != 0) return;

    std::vector<size_t> ends{open};  // the opening brace, and what follows each value
    bool onlyNumbers = true;
    const size_t close = closingBracket(tokens_, open);
    for (size_t at = open + 1; at <= close && at < tokens_.size(); ++at) {
      if (tokens_[at] == "{") return;
      onlyNumbers &= !isWord(tokens_[at]);
      if (tokens_[at] == "(" && isWord(tokens_[at - 1])) at = closingBracket(tokens_, at);
      if (at >= tokens_.size()) return;
      if (tokens_[at] == "," || (at == close && tokens_[at - 1] != ",")) ends.push_back(at);
    }
    const size_t count = ends.size() - 1;
    const size_t perElement = std::accumulate(sizes.begin() + 1, sizes.end(), size_t{1}, std::multiplies());
    if (count == 0 || perElement == 0 ||
        (sizes[0] == 0 ? !onlyNumbers || count % perElement != 0 : count != sizes[0] * perElement))
      return;
    for (size_t i = 0; i <= count; ++i) {
      size_t depth = 0;
      for (size_t group = 1; depth + 1 < sizes.size() && i % (group *= sizes[sizes.size() - 1 - depth]) == 0;) ++depth;
      if (depth != 0)
        planned_[ends[i]] =
            std::string(i == 0 ? 0 : depth, '}').append(tokens_[ends[i]]).append(i == count ? 0 : depth, '{');
    }
  }

  /// glslang refuses or ignores offsets that GLSL wouldn't allow, so applyOffsets() puts them into the SPIR-V.
  /// Returns the last token that it has dealt with.
  size_t dropOffset(size_t at) {
    const size_t end = closingBracket(tokens_, at + 1);
    const bool isOffset = end < tokens_.size() && (tokens_[at] == "packoffset" || tokens_[at] == "register") &&
                          (tokens_[at + 2].starts_with('c') || tokens_[at + 2].starts_with('C'));
    if (!isOffset) {
      redirectCall(at);  // after the colon of ?:
      return at;
    }
    replace(at - 1, end, "");
    return end;
  }

  void redirectCall(size_t at) {
    const std::string_view name = tokens_[at];
    const auto* standIn = std::ranges::find(kStandIns, name, &StandIn::intrinsic);
    const std::string_view before = tokens_[at - 1];
    const bool isDeclared = isWord(before) && before != "return" && before != "else" && before != "do";
    if (isDeclared) ownFunctions_.insert(name);
    const bool isOwn = ownFunctions_.contains(name);
    const bool isFunction = isOwn || (standIn != kStandIns.end() && !standIn->definition.starts_with('#'));
    result_.callsOutsideFunctions |= isGlobal_ && isFunction && !isDeclared;
    if (isOwn) return;

    if (standIn != kStandIns.end()) {
      if (defined_.insert(name).second) result_.preamble += definitionOf(*standIn);
      replace(at, at, std::string(kStandInPrefix).append(name));
    } else if (std::ranges::count(kMisfolded, name) != 0 && allFixed(at + 1, closingBracket(tokens_, at + 1))) {
      replace(at + 1, at + 1, '(' + std::string(kUnknownOne) + " * ");
    }
  }

  std::string_view rest_;  ///< the text that is not yet in the result
  Tokens tokens_;
  std::map<std::string_view, std::string_view> constants_;  ///< with their types
  std::set<std::string_view> ownFunctions_;                 ///< the source's, which may have an intrinsic's name
  std::map<std::string_view, std::string_view> numbers_;    ///< the constants whose value is one token
  std::map<std::string_view, std::string_view> majorness_;  ///< of the types that typedef named
  std::map<size_t, std::string> planned_;                   ///< what some of the tokens ahead become
  std::set<std::string_view> defined_;
  std::set<std::string_view> integers_;  ///< the names that are declared as integers somewhere
  std::set<std::string_view> structs_;
  std::vector<std::string_view> pragmas_;
  Respelled result_;
  bool changed_ = false;
  bool isGlobal_ = true;  ///< outside any function, struct or buffer
};

}  // namespace

std::string withCharactersAsNumbers(std::string text) {
  for (size_t at = text.find('\''); at != std::string::npos && at + 2 < text.size(); at = text.find('\'', at + 1)) {
    if (text[at + 2] == '\'' && text[at + 1] > ' ' && text[at + 1] != '\\')
      text.replace(at, 3, std::to_string(static_cast<int>(text[at + 1])));
  }
  return text;
}

std::optional<Respelled> respell(std::string_view text, const Tokens& tokens, bool staysHlsl) {
  return Respeller(text, tokens).run(staysHlsl);
}

}  // namespace renderscale::translate

// The arithmetic of a graphic pack's rules.txt.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace renderscale::cli::cemu {

struct Value {
  double number = 0;
  bool isInteger = false;  ///< declared with ":int", which matters only where a shader uses it

  /// As Cemu writes it into a shader: "2" or "2.500000".
  [[nodiscard]] std::string text() const;
};
/// The values of variables, by names such as "$width".
using Values = std::map<std::string, Value, std::less<>>;

/// A variable's value is computed with real numbers. A preset's condition is computed with whole ones: each operand and
/// each result loses its fraction, so 3 / 2 == 1 holds.
enum class Arithmetic : bool { Real, Whole };

/// Throws if the text is no expression, or uses a variable that `known` lacks.
double evaluate(std::string_view expression, const Values& known, Arithmetic arithmetic);

}  // namespace renderscale::cli::cemu

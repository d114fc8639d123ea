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
/// By name, with the $.
using Values = std::map<std::string, Value, std::less<>>;

/// Values are computed with real numbers. Conditions drop the fraction of each number and each result.
enum class Arithmetic : bool { Real, Whole };

/// Throws if the text is no expression, or uses a variable that `known` lacks.
double evaluate(std::string_view expression, const Values& known, Arithmetic arithmetic);

}  // namespace renderscale::cli::cemu

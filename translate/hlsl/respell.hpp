// glslang misreads some HLSL in ways that leave no trace in the SPIR-V, so the source is reworded first.
#pragma once

#include <optional>
#include <string>

#include "translate/common/tokens.hpp"

namespace renderscale::translate {

/// Starts the name of each stand-in for an intrinsic.
inline constexpr std::string_view kStandInPrefix = "renderscale_";

/// Two variables that hold 1. The reworded text multiplies by them, and repairHlsl() takes those factors out again. The
/// first keeps glslang from working out an expression of constants by GLSL's rules.
inline constexpr std::string_view kUnknownOne = "renderscale_one";
inline constexpr std::string_view kProductMark = "renderscale_product";  ///< follows each mul()

struct Respelled {
  std::string preamble;       ///< defines the stand-ins that the text now calls
  std::string text;           ///< with every line where it was
  bool marksProducts = true;  ///< false if the source has a mul() of its own, so that no call of it is marked
  /// Whether a global's initializer calls a function. glslang doesn't count a call in such an initializer as a use, so
  /// it drops the function and then crashes.
  bool callsOutsideFunctions = false;
};

/// glslang's preprocessor drops the quotes of 'A', so this writes such a character as its number, 65.
std::string withCharactersAsNumbers(std::string text);

/// Takes preprocessed HLSL, and whether it will be written as HLSL again. None if glslang reads it right as it is.
std::optional<Respelled> respell(std::string_view text, const Tokens& tokens, bool staysHlsl);

}  // namespace renderscale::translate

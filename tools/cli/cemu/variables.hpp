// The $variables in the text of a pack's shader.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "expression.hpp"

namespace renderscale::cli::cemu {

/// Names, with the $.
using Names = std::set<std::string>;
/// What to write in place of each variable.
using Texts = std::map<std::string, std::string, std::less<>>;

/// The variables that the source uses outside of comments.
Names variablesIn(std::string_view source);
/// The variables that an #if tests, directly or through macros. They decide which code is compiled at all.
Names variablesTestedIn(std::string_view source);

/// Replaces each variable with its text. Comments, and variables that `texts` lacks, stay as they are.
std::string substitute(std::string_view source, const Texts& texts);

/// A compiler can't read $width, and would fold a number in its place into other constants. So this replaces each
/// variable with a stand-in whose value the compiler can't know: a specialization constant for Vulkan, or a uniform for
/// OpenGL. Constants that are computed from a stand-in lose their `const`.
std::string withStandIns(std::string_view source, const Values& variables, bool isForVulkan);
/// Takes GLSL that was translated from the result of withStandIns(), and declares each stand-in as a constant that
/// holds its variable: `const float rs_pack_width = $width;`.
std::string withoutStandIns(std::string glsl, const Values& variables);

struct Parts {
  std::string comments{};  ///< above the #version, such as the author's name
  std::string version{};   ///< that whole line, or nothing
  std::string body{};
};
Parts splitAtVersion(std::string_view source);

}  // namespace renderscale::cli::cemu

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

/// Those outside of comments.
Names variablesIn(std::string_view source);
/// Those that an #if tests, directly or through macros. They decide what is compiled at all.
Names variablesTestedIn(std::string_view source);

/// Leaves comments, and variables that `texts` lacks, as they are.
std::string substitute(std::string_view source, const Texts& texts);

/// To carry a variable through a compiler, a stand-in takes its place: a value that the compiler can't know.
/// Constants that are computed from one lose their `const`. Vulkan's stand-ins are specialization constants, and
/// OpenGL's are uniforms.
std::string withStandIns(std::string_view source, const Values& variables, bool isForVulkan);
/// In GLSL that was made from such a source, turns each stand-in into a constant whose value is the variable.
std::string withoutStandIns(std::string glsl, const Values& variables);

/// Where the line after the #version begins, or 0 if there is none.
size_t afterVersion(std::string_view source);

}  // namespace renderscale::cli::cemu

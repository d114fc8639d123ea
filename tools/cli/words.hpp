// A rough look at shader source, for what must be known before a compiler can run.
#pragma once

#include <string_view>
#include <vector>

namespace renderscale::cli {

/// Splits text into views of it: names and numbers, line ends, and single signs. A name may begin with $.
/// Comments, spaces and line ends that follow a backslash are left out.
std::vector<std::string_view> wordsOf(std::string_view source);

bool isNameCharacter(char c);

}  // namespace renderscale::cli

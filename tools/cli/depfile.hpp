#pragma once

#include <string>
#include <vector>

namespace renderscale::cli {

/// A rule that Make, Ninja and CMake can read. Throws on a name that none of them could.
std::string depfileText(const std::string& target, const std::vector<std::string>& prerequisites);

}  // namespace renderscale::cli

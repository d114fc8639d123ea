// Tables for a terminal.
#pragma once

#include <string>
#include <vector>

namespace renderscale::cli {

using Rows = std::vector<std::vector<std::string>>;

/// Replaces control characters with '?'. Names come from modules and other programs, and must not steer the terminal.
std::string printable(std::string text);

/// Lays the rows out in indented, aligned columns. There must be a row, and none may have more cells than the first.
std::string columns(const Rows& rows);

}  // namespace renderscale::cli

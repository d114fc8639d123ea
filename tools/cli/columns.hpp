// Tables for a terminal.
#pragma once

#include <string>
#include <vector>

namespace renderscale::cli {

using Rows = std::vector<std::vector<std::string>>;

/// Names come from modules and programs, and must not steer the terminal.
std::string printable(std::string text);

/// Indented and aligned. There is at least one row, and none is longer than the first.
std::string columns(const Rows& rows);

}  // namespace renderscale::cli

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command.hpp"

namespace renderscale::cli {

/// None if the arguments only asked for help or the version, which is then printed. Throws if they make no sense.
std::optional<Command> parseArguments(std::vector<std::string> arguments);

}  // namespace renderscale::cli

#pragma once

#include "../command.hpp"
#include "tools/verify/settings.hpp"

namespace renderscale::cli {

/// Reads the values of verify's own flags, and the PNG files that they name. Throws if they make no sense.
verify::Settings settingsOf(const Command& command);

/// The file in a value of --texture.
std::string fileOfTexture(const std::string& value);

}  // namespace renderscale::cli

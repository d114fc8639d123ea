#pragma once

#include "control/channel.hpp"

namespace renderscale::cli {

/// Becomes the program, with the layer switched on, so nothing stands between it and its streams, signals and exit
/// code. If it can't start, this returns a shell's code for that.
int launch(std::vector<std::string> command, const control::Request& settings, bool opengl);

}  // namespace renderscale::cli

#pragma once

#include "control/channel.hpp"

namespace renderscale::cli {

/// Replaces this process with the program, with the layer switched on. So the program has the streams, the signals and
/// the exit code to itself. If it can't start, this returns 126 or 127, as a shell would.
int launch(std::vector<std::string> command, const control::Request& settings, bool opengl);

}  // namespace renderscale::cli

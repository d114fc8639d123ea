// Talks to the user's programs that run under the layer: to `process`, or to all of them if that is 0. Each function
// returns the exit code.
#pragma once

#include "control/channel.hpp"

namespace renderscale::cli {

int changeSettings(pid_t process, const control::Request& changes);
int showStatus(pid_t process, bool json);

}  // namespace renderscale::cli

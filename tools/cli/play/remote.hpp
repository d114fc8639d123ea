// Talks to the user's running programs: to all of them, or to one process unless that is 0. Each returns the exit code.
#pragma once

#include "control/channel.hpp"

namespace renderscale::cli {

int changeSettings(pid_t process, const control::Request& changes);
int showStatus(pid_t process, bool json);

}  // namespace renderscale::cli

// Whether a device may be given a shader. Giving it one that it can't run is invalid Vulkan, and could do anything.
#pragma once

#include "tools/verify/device.hpp"
#include "tools/verify/interface.hpp"

namespace renderscale::verify {

/// Throws Unrunnable if the interface needs a capability that isn't switched on, or more than a limit allows.
void requireSupport(const Device& device, const Interface& interface);

}  // namespace renderscale::verify

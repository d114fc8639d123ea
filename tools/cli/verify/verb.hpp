// The command that runs shaders before and after patching. docs/verifying.md describes it.
#pragma once

#include "../command.hpp"

namespace renderscale::cli {

/// False if a shader fails or mismatches. Throws if the flags make no sense, or there is no Vulkan device.
bool verifyShaders(const Command& command);

}  // namespace renderscale::cli

#pragma once

#include "support/spirv.hpp"

namespace renderscale::test {

/// The module as Vulkan GLSL, or nothing if SPIRV-Cross can't write it so.
std::string decompile(const Words& words);

}  // namespace renderscale::test

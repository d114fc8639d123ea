// The least vertex shader that a fragment shader can be linked with.
#pragma once

#include <span>

#include "tools/verify/interface.hpp"

namespace renderscale::bench {

/// Writes these varyings. No two calls in a process return the same shader, so no driver finds one in a cache.
std::vector<uint32_t> makeVertexShader(std::span<const verify::Varying> varyings);

}  // namespace renderscale::bench

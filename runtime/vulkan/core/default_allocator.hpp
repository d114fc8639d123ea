// The allocator for callers that bring none.
#pragma once

#include "runtime/vulkan/core/gpu.hpp"

namespace renderscale::vulkan {

/// Small images share blocks of memory, since some drivers allow only 4096 allocations. Large ones and buffers get a
/// block of their own. It keeps a reference to `gpu`.
Allocator defaultAllocator(const Gpu& gpu);

}  // namespace renderscale::vulkan

// The allocator for hosts that bring none.
#pragma once

#include "runtime/vulkan/core/gpu.hpp"

namespace renderscale::vulkan {

/// One VkDeviceMemory for each resource, which suits render targets. It keeps a reference to `gpu`.
Allocator dedicatedAllocator(const Gpu& gpu);

}  // namespace renderscale::vulkan

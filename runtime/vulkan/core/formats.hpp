// What the library needs to know of a VkFormat.
#pragma once

#include <renderscale/policy.hpp>
#include <renderscale/vulkan/device.hpp>

namespace renderscale::vulkan {

/// Every format whose texels can't be taken one by one counts as compressed.
Texels texelsOf(VkFormat format);
VkImageAspectFlags aspectsOf(VkFormat format);
/// As a copy lays these aspects out in buffers; 0 for a compressed format.
uint32_t texelBytes(VkFormat format, VkImageAspectFlags aspects);

}  // namespace renderscale::vulkan

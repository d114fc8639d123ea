// What the library needs to know of a VkFormat.
#pragma once

#include <renderscale/policy.hpp>
#include <renderscale/vulkan/device.hpp>

namespace renderscale::vulkan {

inline constexpr std::array<VkImageAspectFlags, 3> kAspects{VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_ASPECT_DEPTH_BIT,
                                                            VK_IMAGE_ASPECT_STENCIL_BIT};

/// Every format whose texels can't be taken one by one counts as compressed.
Texels texelsOf(VkFormat format);
VkImageAspectFlags aspectsOf(VkFormat format);
/// As a copy lays these aspects out in buffers; 0 for a compressed format.
uint32_t texelBytes(VkFormat format, VkImageAspectFlags aspects);
/// With both aspects in one texel, depth comes first and stencil next, padded to a power of two, as in Direct3D.
uint32_t packedBytes(VkFormat format, VkImageAspectFlags aspects);

/// The texels that are stored together: one, unless the format is compressed.
struct Block {
  Extent size;
  uint32_t bytes = 0;

  friend bool operator==(Block, Block) = default;
};
Block blockOf(VkFormat format, VkImageAspectFlags aspects);
/// False for formats with several planes or shared chroma, and for any that is newer than this library.
bool isKnown(VkFormat format);

/// What a shader reads from a colour format.
enum class Numbers : uint8_t { Real, Signed, Unsigned };
Numbers numbersOf(VkFormat format);
/// 16 and 24 are normalized, and 32 is a float. 0 if there is no depth.
uint32_t depthBits(VkFormat format);
/// As a colour attachment, or as a depth and stencil one.
VkImageUsageFlags attachmentUsage(VkFormat format);
/// The one with texels of this size, if there is one.
VkFormat unsignedFormat(uint32_t bytes);

}  // namespace renderscale::vulkan

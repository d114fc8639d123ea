// What the library needs to know of a VkFormat.
#pragma once

#include <renderscale/policy.hpp>
#include <renderscale/vulkan/device.hpp>

namespace renderscale::vulkan {

inline constexpr std::array<VkImageAspectFlags, 3> kAspects{VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_ASPECT_DEPTH_BIT,
                                                            VK_IMAGE_ASPECT_STENCIL_BIT};

/// Every format whose texels can't be copied one by one counts as compressed.
Texels texelsOf(VkFormat format);
VkImageAspectFlags aspectsOf(VkFormat format);
/// The size of these aspects of a texel when they are copied to a buffer. It is 0 for a compressed format.
uint32_t texelBytes(VkFormat format, VkImageAspectFlags aspects);
/// The size of a texel that holds both aspects, as in Direct3D: depth first, then stencil, padded to a power of two.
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
/// The bits of the format's depth, or 0 if it has none. Depths of 16 and 24 bits are normalized, and 32 is a float.
uint32_t depthBits(VkFormat format);
/// The usage that makes an image of this format an attachment: colour, or depth and stencil.
VkImageUsageFlags attachmentUsage(VkFormat format);
/// The unsigned integer format with texels of this size, if there is one.
VkFormat unsignedFormat(uint32_t bytes);

}  // namespace renderscale::vulkan

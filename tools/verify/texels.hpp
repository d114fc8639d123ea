// Turns pictures into the words that go to the device, and back. The CPU handles only a few formats, and the device
// blits between those and the others.
#pragma once

#include "tools/verify/pass.hpp"

namespace renderscale::verify {

inline constexpr VkFormat kDepthFormat = VK_FORMAT_D32_SFLOAT;

/// The format that has four channels of 32 bits.
VkFormat widestFormat(Scalar scalar);

/// The format in which an image's texels go to and from the device. That is widestFormat(), except that depth and
/// B10G11R11 keep their own, because not every device can blit to them.
VkFormat transferFormat(const ImageType& type);
size_t wordsPerTexel(const ImageType& type);

/// Each layer gets the same picture. For an integer image, the values 0 to 1 become 0 to 255.
Words encode(const Picture& picture, const ImageType& type, uint32_t layers);
Picture decode(const Words& words, const ImageType& type, Extent size);

/// Encodes the value, without its sign, as a small float with 5 bits of exponent. It is rounded towards zero.
uint32_t smallFloatBits(float value, uint32_t mantissaBits);

}  // namespace renderscale::verify

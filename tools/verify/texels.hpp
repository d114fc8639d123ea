// Pictures as the words that go to the device and come back. It converts all other formats itself, by blits.
#pragma once

#include "tools/verify/pass.hpp"

namespace renderscale::verify {

inline constexpr VkFormat kDepthFormat = VK_FORMAT_D32_SFLOAT;

/// The format that has four channels of 32 bits.
VkFormat widestFormat(Scalar scalar);

/// The widest, except for those that not every device can blit to.
VkFormat transferFormat(const ImageType& type);
size_t wordsPerTexel(const ImageType& type);

/// Each layer gets the same picture. An integer image gets it as bytes, from 0 to 255.
Words encode(const Picture& picture, const ImageType& type, uint32_t layers);
Picture decode(const Words& words, const ImageType& type, Extent size);

/// The size of a float, with 5 bits of exponent. It is rounded towards zero.
uint32_t smallFloatBits(float value, uint32_t mantissaBits);

}  // namespace renderscale::verify

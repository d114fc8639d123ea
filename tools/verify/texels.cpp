#include "tools/verify/texels.hpp"

#include <bit>

namespace renderscale::verify {
namespace {

constexpr VkFormat kPackedFormat = VK_FORMAT_B10G11R11_UFLOAT_PACK32;
constexpr uint32_t kInfiniteExponent = 31;

float smallFloat(uint32_t bits, uint32_t mantissaBits) {
  const uint32_t exponent = bits >> mantissaBits & kInfiniteExponent;
  if (exponent == kInfiniteExponent) return INFINITY;
  const uint32_t mantissa = (bits & ((1U << mantissaBits) - 1)) | (exponent > 0 ? 1U << mantissaBits : 0);
  return std::ldexp(static_cast<float>(mantissa), static_cast<int>(std::max(exponent, 1U) - 15 - mantissaBits));
}

float numberIn(uint32_t bits, Scalar scalar) {
  if (scalar == Scalar::Float) return std::bit_cast<float>(bits);
  return scalar == Scalar::Int ? static_cast<float>(static_cast<int32_t>(bits)) : static_cast<float>(bits);
}

}  // namespace

VkFormat widestFormat(Scalar scalar) {
  constexpr std::array kFormats{VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_R32G32B32A32_SINT,
                                VK_FORMAT_R32G32B32A32_UINT};
  return kFormats.at(static_cast<size_t>(scalar));
}

VkFormat transferFormat(const ImageType& type) {
  return wordsPerTexel(type) == 1 ? type.format : widestFormat(type.scalar);
}

size_t wordsPerTexel(const ImageType& type) {
  return type.format == kDepthFormat || type.format == kPackedFormat ? 1 : 4;
}

uint32_t smallFloatBits(float value, uint32_t mantissaBits) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const int exponent = static_cast<int>(bits >> 23 & 0xFF) - 127 + 15;
  if (exponent <= 0) return 0;
  if (exponent >= static_cast<int>(kInfiniteExponent)) return kInfiniteExponent << mantissaBits;
  return static_cast<uint32_t>(exponent) << mantissaBits | (bits & 0x7FFFFF) >> (23 - mantissaBits);
}

Words encode(const Picture& picture, const ImageType& type, uint32_t layers) {
  const size_t stride = wordsPerTexel(type);
  Words words(picture.texels.size() * stride * layers);
  for (auto word = words.begin(); word != words.end();) {
    for (const Texel& texel : picture.texels) {
      if (type.format == kPackedFormat) {
        *word++ = smallFloatBits(texel[0], 6) | smallFloatBits(texel[1], 6) << 11 | smallFloatBits(texel[2], 5) << 22;
        continue;
      }
      for (const float value : std::span(texel).first(stride)) {
        *word++ = type.scalar == Scalar::Float ? std::bit_cast<uint32_t>(value)
                                               : static_cast<uint32_t>(std::lround(value * UINT8_MAX));
      }
    }
  }
  return words;
}

Picture decode(const Words& words, const ImageType& type, Extent size) {
  Picture picture(size);
  const size_t stride = wordsPerTexel(type);
  auto word = words.begin();
  for (Texel& texel : picture.texels) {
    if (type.format == kPackedFormat) {
      const uint32_t packed = *word++;
      texel = {smallFloat(packed, 6), smallFloat(packed >> 11, 6), smallFloat(packed >> 22, 5), 1};
    } else {
      for (float& value : std::span(texel).first(stride)) value = numberIn(*word++, type.scalar);
    }
  }
  return picture;
}

}  // namespace renderscale::verify

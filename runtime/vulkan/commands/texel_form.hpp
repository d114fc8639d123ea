// A texel as a copy sees it. A row of texels is a row of bytes, which the other end may divide in another way.
#pragma once

#include <renderscale/vulkan/recorder.hpp>

namespace renderscale::vulkan {

/// The bytes that one aspect has in a sample.
struct Plane {
  VkImageAspectFlags aspect = 0;
  uint32_t first = 0;
  uint32_t count = 0;
  uint32_t stored = 0;  ///< in a buffer; more than `count` for 24 bits of depth
};

struct TexelForm {
  uint32_t sampleBytes = 1;
  std::array<Plane, 2> planes{Plane{0, 0, 1, 1}};  ///< the second has no aspect, unless it is a stencil after a depth
  Extent grid{};                                   ///< the samples of a texel, across and down
  bool isClamped = false;                          ///< a float depth, which is given bits of another kind

  [[nodiscard]] std::span<const Plane> usedPlanes() const { return {planes.data(), planes[1].aspect != 0 ? 2U : 1U}; }
  /// Whether its bytes are just what a copy to a buffer gives.
  [[nodiscard]] bool isPlain() const { return planes[0].count == sampleBytes && !isClamped; }
};

/// One aspect, which keeps its meaning.
TexelForm plainForm(VkFormat format, VkImageAspectFlags aspect);

/// Whether it is a copy that Vulkan has no command for.
bool reinterprets(const Image& from, const Image& to, const VkImageCopy& region);

/// The two ends of such a copy.
struct Reinterpretation {
  Reinterpretation(const Image& source, const Image& target, const VkImageCopy& region, Samples samples);

  /// The target's texels that these of the source fill. None, unless they are whole.
  [[nodiscard]] std::optional<Extent> filledBy(Extent source) const;

  TexelForm from;
  TexelForm to;
};

}  // namespace renderscale::vulkan

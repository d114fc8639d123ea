// The layout of a texel's bytes, as a copy sees it. A row of texels is just a row of bytes, which the other end of the
// copy may divide into texels in another way.
#pragma once

#include <renderscale/vulkan/recorder.hpp>

namespace renderscale::vulkan {

/// Which bytes of a sample belong to one aspect.
struct Plane {
  VkImageAspectFlags aspect = 0;
  uint32_t first = 0;
  uint32_t count = 0;
  uint32_t stored = 0;  ///< its size in a buffer, which is more than `count` for 24 bits of depth
};

struct TexelForm {
  uint32_t sampleBytes = 1;
  std::array<Plane, 2> planes{Plane{0, 0, 1, 1}};  ///< the second is used only for a stencil after a depth
  Extent grid{};                                   ///< the samples of a texel, across and down
  /// It is a float depth that receives other bits, so they need clamping.
  bool isClamped = false;

  [[nodiscard]] std::span<const Plane> usedPlanes() const { return {planes.data(), planes[1].aspect != 0 ? 2U : 1U}; }
  /// Whether its bytes are exactly what a Vulkan copy to a buffer gives.
  [[nodiscard]] bool isPlain() const { return planes[0].count == sampleBytes && !isClamped; }
};

/// The form of one aspect that is copied as it is.
TexelForm plainForm(VkFormat format, VkImageAspectFlags aspect);

/// Whether the copy reinterprets its texels, so that Vulkan has no command for it.
bool reinterprets(const Image& from, const Image& to, const VkImageCopy& region);

/// The two ends of such a copy.
struct Reinterpretation {
  Reinterpretation(const Image& source, const Image& target, const VkImageCopy& region, Samples samples);

  /// How many of the target's texels this many of the source's fill. It is empty if they would fill only part of one.
  [[nodiscard]] std::optional<Extent> filledBy(Extent source) const;

  TexelForm from;
  TexelForm to;
};

}  // namespace renderscale::vulkan

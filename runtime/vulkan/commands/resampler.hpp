// Moves a rectangle of texels between two scales, bit for bit.
//
// A blit would round as the driver likes, convert values, and refuse many formats; a draw would need a pipeline for
// each format, and more usage flags. So texels go through the scratch buffer, a band of rows at a time, where a kernel
// gathers them as bytes. Multisampled images can't be copied to buffers, and are copied column by column and row by
// row.
#pragma once

#include "runtime/vulkan/core/core.hpp"

namespace renderscale::vulkan {

/// One end of a transfer: a slice of an image, or rows of native texels in a buffer.
struct Surface {
  Resolution resolution;  ///< of the level
  VkOffset3D offset{};    ///< native

  const Image* image = nullptr;
  VkImageSubresourceLayers subresource{};

  BufferSlice rows{};
  VkDeviceSize pitch = 0;

  [[nodiscard]] Rect hostRect(Extent size) const {
    return resolution.toHost({offset.x, offset.y, size.width, size.height});
  }
};

class Resampler {
public:
  explicit Resampler(const Core& core) : gpu_(core.gpu), scratch_(core.scratch) {}

  /// For one aspect of single-sampled texels.
  void gather(VkCommandBuffer commands, const Surface& from, const Surface& to, Extent size, uint32_t texelBytes);
  /// `between` is as wide as the destination and as high as the source.
  void copyInStrips(VkCommandBuffer commands, const Surface& from, const Surface& to, Extent size,
                    const Image& between);

private:
  enum class Direction : uint8_t { IntoScratch, OutOfScratch };

  void map(const Surface& from, const Surface& to, Rect target);
  void transfer(VkCommandBuffer commands, Direction direction, const Surface& surface, Rect rect, uint32_t texelBytes);

  const Gpu& gpu_;
  const Scratch& scratch_;
  std::vector<int32_t> map_;  ///< the source's host x for each column of the target, then its y for each row
  std::vector<VkBufferCopy> rowCopies_;
  std::vector<VkImageCopy> strips_;
};

}  // namespace renderscale::vulkan

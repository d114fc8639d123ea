// Moves a rectangle of texels between two scales or two forms, bit for bit.
//
// A blit can't do this: it rounds as the driver likes, converts values, and refuses many formats. A draw would need a
// pipeline for each format, and more usage flags. So texels are copied into the scratch buffer, a band of rows at a
// time. There a kernel rearranges them as plain bytes, and a second copy takes them out.
#pragma once

#include "runtime/vulkan/commands/axis_map.hpp"
#include "runtime/vulkan/core/core.hpp"

namespace renderscale::vulkan {

/// One end of a transfer: a slice of an image, or rows of native texels in a buffer.
struct Surface {
  Resolution resolution;  ///< the sizes of the mip level
  VkOffset3D offset{};    ///< in native texels
  TexelForm form{};

  const Image* image = nullptr;
  VkImageSubresourceLayers subresource{};
  const SampleBridge* bridge = nullptr;  ///< for gathering a multisampled one

  BufferSlice rows{};
  VkDeviceSize pitch = 0;

  [[nodiscard]] Rect hostRect(Extent size) const {
    return resolution.toHost({offset.x, offset.y, size.width, size.height});
  }
  [[nodiscard]] Side across() const { return {resolution.x(), offset.x, form.grid.width, form}; }
  [[nodiscard]] Side down() const { return {resolution.y(), offset.y, form.grid.height}; }
};

class Resampler {
public:
  explicit Resampler(const Core& core) : gpu_(core.gpu), scratch_(core.scratch) {}

  /// `size` counts the target's native texels. If Gpu::mayBeConditional, both forms must be plain and single-sampled.
  void gather(VkCommandBuffer commands, const Surface& from, const Surface& to, Extent size);
  /// Copies between multisampled images of one form: first column by column into `between`, then row by row out of it.
  /// `between` is as wide as the destination and as high as the source.
  void copyInStrips(VkCommandBuffer commands, const Surface& from, const Surface& to, Extent size,
                    const Image& between);

private:
  enum class Direction : uint8_t { IntoScratch, OutOfScratch };
  /// What stays the same while one plane of the target is written.
  struct Job {
    VkCommandBuffer commands;
    const Surface& from;
    const Surface& to;
    const Plane& plane;
    uint32_t pieceBytes;
  };
  /// The host texels that the scratch buffer holds at one time.
  struct Band {
    Rect source;
    Rect target;
    uint32_t firstRow = 0;  ///< in rows_
  };

  void mapRows(const Surface& from, const Surface& to, Rect target);
  void encodeMaps(const Surface& from, uint32_t pieceBytes);
  [[nodiscard]] Band bandAt(const Job& job, Rect target, uint32_t done, uint32_t height, TexelRange columns) const;
  [[nodiscard]] bool fits(const Job& job, const Band& band) const;
  void gatherColumns(const Job& job, Rect target);
  void pickByKernel(const Job& job, const Band& band) const;
  void pickByCopies(const Job& job, const Band& band);
  void transfer(VkCommandBuffer commands, Direction direction, const Surface& surface, const Plane& plane, Rect rect,
                uint32_t start);

  const Gpu& gpu_;
  const Scratch& scratch_;
  std::vector<Piece> columns_;
  std::vector<Piece> rows_;
  std::vector<uint32_t> words_;  ///< those two, as resample.comp reads them
  std::vector<VkBufferCopy> rowCopies_;
  std::vector<VkBufferImageCopy> runs_;
  std::vector<VkImageCopy> strips_;
};

}  // namespace renderscale::vulkan

#include "runtime/vulkan/commands/resampler.hpp"

namespace renderscale::vulkan {
namespace {

constexpr uint32_t kGroupBytes = 128 * 4;    // what one group of resample.comp writes
constexpr size_t kMaxUpdateWords = 1 << 14;  // for vkCmdUpdateBuffer

/// The source texel under this host texel's centre, kept among those that the same native texel owns, so that no value
/// strays into a neighbour at fractional scales. The source's native texels are `shift` further along.
int32_t sourceTexel(Axis from, Axis to, int64_t shift, int64_t texel) {
  const int64_t under = ((2 * texel + 1) * to.native + 2 * to.host * shift) * from.host / (2 * to.host * from.native);
  const int32_t first = from.edge(to.owner(texel) + shift);
  const int32_t end = from.edge(to.owner(texel) + shift + 1);
  return first < end ? std::clamp(static_cast<int32_t>(under), first, end - 1) : static_cast<int32_t>(under);
}

uint32_t spanOf(std::span<const int32_t> rising) { return static_cast<uint32_t>(rising.back() - rising.front() + 1); }

/// Visits each stretch in which the source's texels follow one another, as (index, source texel, length).
template <class Visit>
void forEachRun(std::span<const int32_t> map, Visit visit) {
  for (size_t first = 0, end = 1; first < map.size(); first = end++) {
    while (end < map.size() && map[end] == map[end - 1] + 1) ++end;
    visit(static_cast<int32_t>(first), map[first], static_cast<uint32_t>(end - first));
  }
}

}  // namespace

void Resampler::map(const Surface& from, const Surface& to, Rect target) {
  map_.clear();
  const auto along = [&](Axis source, Axis destination, int32_t shift, int64_t first, uint32_t count) {
    for (int64_t texel = first; texel < first + count; ++texel)
      map_.push_back(sourceTexel(source, destination, shift, texel));
  };
  along(from.resolution.x(), to.resolution.x(), from.offset.x - to.offset.x, target.x, target.width);
  along(from.resolution.y(), to.resolution.y(), from.offset.y - to.offset.y, target.y, target.height);
}

void Resampler::gather(VkCommandBuffer commands, const Surface& from, const Surface& to, Extent size,
                       uint32_t texelBytes) {
  const Rect target = to.hostRect(size);
  if (target.empty()) return;
  map(from, to, target);
  scratch_.waitForLastUse(commands);
  for (size_t first = 0; first < map_.size(); first += kMaxUpdateWords) {
    const size_t words = std::min(map_.size() - first, kMaxUpdateWords);
    gpu_.vk.vkCmdUpdateBuffer(commands, scratch_.buffer(), 4 * first, 4 * words, &map_[first]);
  }

  const auto columns = std::span(map_).first(target.width);
  const uint32_t maxSourceRows = Scratch::kBandBytes / (spanOf(columns) * texelBytes);
  const uint32_t maxTargetRows = Scratch::kBandBytes / (target.width * texelBytes);
  for (uint32_t done = 0; done < target.height;) {
    auto rows = std::span(map_).subspan(target.width + done, std::min(target.height - done, maxTargetRows));
    while (spanOf(rows) > maxSourceRows) rows = rows.first(rows.size() - 1);
    const Rect source{columns.front(), rows.front(), spanOf(columns), spanOf(rows)};
    const Rect band{target.x, target.y + static_cast<int32_t>(done), target.width, countOf(rows)};
    const uint32_t bytes = band.width * band.height * texelBytes;
    const std::array constants{Scratch::kSource / 4, Scratch::kTarget / 4, 0U,         target.width + done,
                               source.width,         band.width,           texelBytes, bytes};

    transfer(commands, Direction::IntoScratch, from, source, texelBytes);
    scratch_.run(commands, Scratch::Kernel::Resample, constants, (bytes + kGroupBytes - 1) / kGroupBytes);
    transfer(commands, Direction::OutOfScratch, to, band, texelBytes);
    done += band.height;
  }
}

void Resampler::transfer(VkCommandBuffer commands, Direction direction, const Surface& surface, Rect rect,
                         uint32_t texelBytes) {
  const Functions& vk = gpu_.vk;
  const bool inwards = direction == Direction::IntoScratch;
  const VkDeviceSize start = inwards ? Scratch::kSource : Scratch::kTarget;
  if (const Image* image = surface.image) {
    const VkBufferImageCopy region{
        start, 0, 0, surface.subresource, {rect.x, rect.y, surface.offset.z}, {rect.width, rect.height, 1}};
    if (inwards)
      return vk.vkCmdCopyImageToBuffer(commands, image->handle, image->layout, scratch_.buffer(), 1, &region);
    return vk.vkCmdCopyBufferToImage(commands, scratch_.buffer(), image->handle, image->layout, 1, &region);
  }

  // Padding between the host's rows is not ours to read or write.
  const VkDeviceSize rowBytes = VkDeviceSize{rect.width} * texelBytes;
  const uint32_t rowsAtOnce = rowBytes == surface.pitch ? rect.height : 1;
  rowCopies_.clear();
  for (uint32_t row = 0; row < rect.height; row += rowsAtOnce) {
    const VkDeviceSize inner = start + row * rowBytes;
    const VkDeviceSize outer = surface.rows.offset + (static_cast<uint32_t>(rect.y) + row) * surface.pitch +
                               static_cast<VkDeviceSize>(rect.x) * texelBytes;
    rowCopies_.push_back({inwards ? outer : inner, inwards ? inner : outer, rowsAtOnce * rowBytes});
  }
  vk.vkCmdCopyBuffer(commands, inwards ? surface.rows.buffer : scratch_.buffer(),
                     inwards ? scratch_.buffer() : surface.rows.buffer, countOf(rowCopies_), rowCopies_.data());
}

void Resampler::copyInStrips(VkCommandBuffer commands, const Surface& from, const Surface& to, Extent size,
                             const Image& between) {
  const Rect target = to.hostRect(size);
  if (target.empty()) return;
  map(from, to, target);
  const auto rows = std::span(map_).subspan(target.width);
  const VkImageSubresourceLayers middle{from.subresource.aspectMask, 0, 0, 1};
  const auto copyStrips = [&](const Image& source, const Image& destination) {
    gpu_.vk.vkCmdCopyImage(commands, source.handle, source.layout, destination.handle, destination.layout,
                           countOf(strips_), strips_.data());
  };

  gpu_.transition(commands, between.handle, between.format, VK_IMAGE_LAYOUT_UNDEFINED, between.layout);
  strips_.clear();
  forEachRun(std::span(map_).first(target.width), [&](int32_t x, int32_t sourceX, uint32_t width) {
    strips_.push_back(
        {from.subresource, {sourceX, rows.front(), 0}, middle, {x, rows.front(), 0}, {width, spanOf(rows), 1}});
  });
  copyStrips(*from.image, between);

  gpu_.barrier(commands, kTransferStage, kTransferStage);
  strips_.clear();
  forEachRun(rows, [&](int32_t y, int32_t sourceY, uint32_t height) {
    strips_.push_back(
        {middle, {0, sourceY, 0}, to.subresource, {target.x, target.y + y, 0}, {target.width, height, 1}});
  });
  copyStrips(between, *to.image);
}

}  // namespace renderscale::vulkan

#include "runtime/vulkan/commands/resampler.hpp"

#include <numeric>

#include "runtime/vulkan/core/formats.hpp"

namespace renderscale::vulkan {
namespace {

constexpr uint32_t kGroupBytes = 128 * 4;    // what one group of resample.comp writes
constexpr size_t kMaxUpdateWords = 1 << 14;  // for vkCmdUpdateBuffer
constexpr uint32_t kSecondPlane = Scratch::kBandBytes / 2;

uint32_t largestCommonPiece(const TexelForm& a, const TexelForm& b) {
  uint32_t bytes = std::gcd(a.sampleBytes, b.sampleBytes);
  for (const Plane& plane : {a.planes[0], a.planes[1], b.planes[0], b.planes[1]}) bytes = std::gcd(bytes, plane.count);
  return bytes;
}

uint32_t rowBytes(const Surface& surface, const Plane& plane, uint32_t width) {
  return width * surface.form.grid.width * plane.stored;
}

uint64_t bytesOf(const Surface& surface, const Plane& plane, Rect rect) {
  return uint64_t{rowBytes(surface, plane, rect.width)} * rect.height * surface.form.grid.height;
}

/// The largest allowed count, up to `most`. It assumes that 1 is allowed, and so is every count below an allowed one.
template <class IsAllowed>
uint32_t largestAllowed(uint32_t most, IsAllowed isAllowed) {
  uint32_t least = isAllowed(most) ? most : 1;
  while (least < most) {
    const uint32_t middle = (least + most + 1) / 2;
    if (isAllowed(middle)) {
      least = middle;
    } else {
      most = middle - 1;
    }
  }
  return least;
}

int32_t toSigned(uint32_t value) { return static_cast<int32_t>(value); }

}  // namespace

void Resampler::mapRows(const Surface& from, const Surface& to, Rect target) {
  mapAxis(rows_, from.down(), to.down(), TexelForm().planes[0], 1, {target.y, target.height});
}

void Resampler::encodeMaps(const Surface& from, uint32_t pieceBytes) {
  const int32_t first = rangeOf(columns_).first;
  words_.clear();
  for (const auto [texel, plane, index] : columns_) {
    const uint32_t start = rowBytes(from, from.form.planes[plane % 2], static_cast<uint32_t>(texel - first));
    words_.push_back(uint32_t{plane} << 30 | (start / pieceBytes + index));
  }
  for (const Piece row : rows_) words_.push_back(static_cast<uint32_t>(row.texel) * from.form.grid.height + row.index);
}

Resampler::Band Resampler::bandAt(const Job& job, Rect target, uint32_t done, uint32_t height,
                                  TexelRange columns) const {
  const uint32_t samples = job.to.form.grid.height;
  const TexelRange rows = rangeOf(std::span(rows_).subspan(size_t{done} * samples, size_t{height} * samples));
  return {{columns.first, rows.first, columns.count, rows.count},
          {target.x, target.y + toSigned(done), target.width, height},
          done * samples};
}

bool Resampler::fits(const Job& job, const Band& band) const {
  const uint32_t width = rowBytes(job.to, job.plane, band.target.width);
  const auto [sieveWidth, sieveHeight] = Scratch::kSieveSize;
  const bool fitsSieve = width / std::gcd(job.pieceBytes, 4U) <= sieveWidth && band.source.height <= sieveHeight;
  const size_t planes = job.from.form.usedPlanes().size();
  return (fitsSieve || !gpu_.mayBeConditional) && 4 * (width / job.pieceBytes + rows_.size()) <= Scratch::kMapBytes &&
         bytesOf(job.from, job.from.form.planes[0], band.source) <= Scratch::kBandBytes / planes &&
         bytesOf(job.to, job.plane, band.target) <= Scratch::kBandBytes;
}

void Resampler::gather(VkCommandBuffer commands, const Surface& from, const Surface& to, Extent size) {
  const Rect whole = to.hostRect(size);
  // The row map and the column map share one space, and the rows may take at most half of it.
  const uint32_t mostRows = Scratch::kMapBytes / 8 / to.form.grid.height;
  for (uint32_t y = 0; y < whole.height && whole.width != 0; y += mostRows) {
    const Rect target{whole.x, whole.y + toSigned(y), whole.width, std::min(mostRows, whole.height - y)};
    mapRows(from, to, target);
    for (const Plane& plane : to.form.usedPlanes())
      gatherColumns({commands, from, to, plane, largestCommonPiece(from.form, to.form)}, target);
  }
}

void Resampler::gatherColumns(const Job& job, Rect target) {
  mapAxis(columns_, job.from.across(), job.to.across(), job.plane, job.pieceBytes, {target.x, target.width});
  const TexelRange columns = rangeOf(columns_);
  for (uint32_t row = 0; row < target.height && target.width > 1; ++row) {
    if (fits(job, bandAt(job, target, row, 1, columns))) continue;
    const uint32_t half = target.width / 2;
    gatherColumns(job, {target.x, target.y, half, target.height});
    return gatherColumns(job, {target.x + toSigned(half), target.y, target.width - half, target.height});
  }

  encodeMaps(job.from, job.pieceBytes);
  scratch_.waitForLastUse(job.commands);
  for (size_t first = 0; first < words_.size() && !gpu_.mayBeConditional; first += kMaxUpdateWords) {
    const size_t count = std::min(words_.size() - first, kMaxUpdateWords);
    gpu_.vk.vkCmdUpdateBuffer(job.commands, scratch_.buffer(), 4 * first, 4 * count, &words_[first]);
  }
  for (uint32_t done = 0; done < target.height;) {
    const auto bandOf = [&](uint32_t height) { return bandAt(job, target, done, height, columns); };
    const Band band =
        bandOf(largestAllowed(target.height - done, [&](uint32_t height) { return fits(job, bandOf(height)); }));
    for (uint32_t start = Scratch::kSource; const Plane& plane : job.from.form.usedPlanes()) {
      transfer(job.commands, Direction::IntoScratch, job.from, plane, band.source, start);
      start += kSecondPlane;
    }
    gpu_.mayBeConditional ? pickByCopies(job, band) : pickByKernel(job, band);
    transfer(job.commands, Direction::OutOfScratch, job.to, job.plane, band.target, Scratch::kTarget);
    done += band.target.height;
  }
}

void Resampler::pickByKernel(const Job& job, const Band& band) const {
  const TexelForm& source = job.from.form;
  const auto bytes = static_cast<uint32_t>(bytesOf(job.to, job.plane, band.target));
  const std::array<uint32_t, 11> constants{Scratch::kSource,
                                           Scratch::kSource + kSecondPlane,
                                           rowBytes(job.from, source.planes[0], band.source.width) / job.pieceBytes,
                                           rowBytes(job.from, source.planes[1], band.source.width) / job.pieceBytes,
                                           Scratch::kTarget / 4,
                                           countOf(columns_) + band.firstRow,
                                           static_cast<uint32_t>(band.source.y) * source.grid.height,
                                           countOf(columns_),
                                           job.pieceBytes,
                                           bytes,
                                           job.to.form.isClamped && job.plane.aspect == VK_IMAGE_ASPECT_DEPTH_BIT};
  scratch_.run(job.commands, Scratch::Kernel::Resample, constants, (bytes + kGroupBytes - 1) / kGroupBytes);
}

/// Resamples with copy commands alone, which conditional rendering never skips. One set of copies picks the columns on
/// the way into a temporary image, and another picks the rows on the way out.
void Resampler::pickByCopies(const Job& job, const Band& band) {
  constexpr VkImageSubresourceLayers kAll{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
  const uint32_t texelBytes = std::gcd(job.pieceBytes, 4U);
  const uint32_t perPiece = job.pieceBytes / texelBytes;
  const VkImage sieve = scratch_.sieve(texelBytes);

  runs_.clear();
  const uint32_t sourceWidth = rowBytes(job.from, job.from.form.planes[0], band.source.width) / texelBytes;
  forEachRun(std::span(words_).first(columns_.size()), [&](uint32_t x, uint32_t sourceX, uint32_t width) {
    runs_.push_back({Scratch::kSource + sourceX * job.pieceBytes,
                     sourceWidth,
                     0,
                     kAll,
                     {toSigned(x * perPiece), 0, 0},
                     {width * perPiece, band.source.height, 1}});
  });
  gpu_.barrier(job.commands, kTransferStage, kTransferStage);
  gpu_.transition(job.commands, sieve, unsignedFormat(texelBytes), VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
  gpu_.vk.vkCmdCopyBufferToImage(job.commands, scratch_.buffer(), sieve, VK_IMAGE_LAYOUT_GENERAL, countOf(runs_),
                                 runs_.data());

  runs_.clear();
  const uint32_t width = countOf(columns_) * perPiece;
  const auto rows = std::span(words_).subspan(columns_.size() + band.firstRow, band.target.height);
  forEachRun(rows, [&](uint32_t y, uint32_t sourceY, uint32_t height) {
    runs_.push_back({Scratch::kTarget + y * width * texelBytes,
                     0,
                     0,
                     kAll,
                     {0, toSigned(sourceY) - band.source.y, 0},
                     {width, height, 1}});
  });
  gpu_.barrier(job.commands, kTransferStage, kTransferStage);
  gpu_.vk.vkCmdCopyImageToBuffer(job.commands, sieve, VK_IMAGE_LAYOUT_GENERAL, scratch_.buffer(), countOf(runs_),
                                 runs_.data());
  gpu_.barrier(job.commands, kTransferStage, kTransferStage);
}

void Resampler::transfer(VkCommandBuffer commands, Direction direction, const Surface& surface, const Plane& plane,
                         Rect rect, uint32_t start) {
  const Functions& vk = gpu_.vk;
  const bool inwards = direction == Direction::IntoScratch;
  if (const Image* image = surface.image) {
    VkImageSubresourceLayers part = surface.subresource;
    part.aspectMask = plane.aspect;
    if (surface.bridge != nullptr) {
      const SampleRect samples{*image, part, rect, surface.form.grid, start};
      return inwards ? surface.bridge->read(commands, samples) : surface.bridge->write(commands, samples);
    }
    const VkBufferImageCopy region{start, 0, 0, part, {rect.x, rect.y, surface.offset.z}, {rect.width, rect.height, 1}};
    if (inwards)
      return vk.vkCmdCopyImageToBuffer(commands, image->handle, image->layout, scratch_.buffer(), 1, &region);
    return vk.vkCmdCopyBufferToImage(commands, scratch_.buffer(), image->handle, image->layout, 1, &region);
  }

  // We must not read or write the padding between the rows of the caller's buffer.
  const VkDeviceSize bytes = rowBytes(surface, plane, rect.width);
  const uint32_t rowsAtOnce = bytes == surface.pitch ? rect.height : 1;
  rowCopies_.clear();
  for (uint32_t row = 0; row < rect.height; row += rowsAtOnce) {
    const VkDeviceSize inner = start + row * bytes;
    const VkDeviceSize outer = surface.rows.offset + (static_cast<uint32_t>(rect.y) + row) * surface.pitch +
                               static_cast<VkDeviceSize>(rect.x) * plane.stored;
    rowCopies_.push_back({inwards ? outer : inner, inwards ? inner : outer, rowsAtOnce * bytes});
  }
  vk.vkCmdCopyBuffer(commands, inwards ? surface.rows.buffer : scratch_.buffer(),
                     inwards ? scratch_.buffer() : surface.rows.buffer, countOf(rowCopies_), rowCopies_.data());
}

void Resampler::copyInStrips(VkCommandBuffer commands, const Surface& from, const Surface& to, Extent size,
                             const Image& between) {
  const Rect target = to.hostRect(size);
  if (target.empty()) return;
  mapRows(from, to, target);
  mapAxis(columns_, from.across(), to.across(), to.form.planes[0], 1, {target.x, target.width});
  encodeMaps(from, 1);
  const int32_t firstColumn = rangeOf(columns_).first;
  const TexelRange rows = rangeOf(rows_);
  const VkImageSubresourceLayers middle{from.subresource.aspectMask, 0, 0, 1};
  const auto copyStrips = [&](const Image& source, const Image& destination) {
    gpu_.vk.vkCmdCopyImage(commands, source.handle, source.layout, destination.handle, destination.layout,
                           countOf(strips_), strips_.data());
  };

  gpu_.transition(commands, between.handle, between.format, VK_IMAGE_LAYOUT_UNDEFINED, between.layout);
  strips_.clear();
  forEachRun(std::span(words_).first(target.width), [&](uint32_t x, uint32_t sourceX, uint32_t width) {
    strips_.push_back({from.subresource,
                       {firstColumn + toSigned(sourceX), rows.first, 0},
                       middle,
                       {toSigned(x), rows.first, 0},
                       {width, rows.count, 1}});
  });
  copyStrips(*from.image, between);

  gpu_.barrier(commands, kTransferStage, kTransferStage);
  strips_.clear();
  forEachRun(std::span(words_).subspan(target.width), [&](uint32_t y, uint32_t sourceY, uint32_t height) {
    strips_.push_back({middle,
                       {0, toSigned(sourceY), 0},
                       to.subresource,
                       {target.x, target.y + toSigned(y), 0},
                       {target.width, height, 1}});
  });
  copyStrips(between, *to.image);
}

}  // namespace renderscale::vulkan

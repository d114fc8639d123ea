#include "runtime/vulkan/commands/regions.hpp"

#include "runtime/vulkan/commands/texel_form.hpp"
#include "runtime/vulkan/core/formats.hpp"
#include "runtime/vulkan/core/sample_bridge.hpp"

namespace renderscale::vulkan {
namespace {

/// The texels at one end of a transfer.
struct Box {
  const Image& image;
  VkImageSubresourceLayers part;
  VkOffset3D offset;
  VkExtent3D extent;

  [[nodiscard]] Block block() const { return blockOf(image.format, part.aspectMask); }
  [[nodiscard]] Extent levelSize() const { return image.resolution.native.atLevel(part.mipLevel); }
  [[nodiscard]] uint32_t slices() const { return image.depth != 0 ? extent.depth : part.layerCount; }
};

bool isCompressed(const Image& image) { return texelsOf(image.format) == Texels::Compressed; }

Status checkBox(const Box& box) {
  const auto& [image, part, offset, extent] = box;
  const auto within = [](int64_t start, int64_t length, int64_t size) {
    return start >= 0 && length > 0 && start + length <= size;
  };
  const auto [native, host] = image.resolution;
  RENDERSCALE_TRY(require(isKnown(image.format), "an image's format has several planes, or is unknown"));
  RENDERSCALE_TRY(
      require(std::min({native.width, native.height, host.width, host.height}) > 0, "an image has no size"));
  RENDERSCALE_TRY(require(native == host || !isCompressed(image), "a compressed image can't be scaled"));
  RENDERSCALE_TRY(
      require(part.mipLevel < std::min(image.levels, 32U) && within(part.baseArrayLayer, part.layerCount, image.layers),
              "a region names a level or layer that its image lacks"));
  RENDERSCALE_TRY(require(part.aspectMask != 0 && (part.aspectMask & ~aspectsOf(image.format)) == 0,
                          "a region names an aspect that its image lacks"));
  const Extent size = box.levelSize();
  return require(within(offset.x, extent.width, size.width) && within(offset.y, extent.height, size.height) &&
                     within(offset.z, extent.depth, std::max(1U, image.depth >> part.mipLevel)),
                 "a region is empty, or reaches outside its image's native size");
}

Status checkWholeBlocks(const Box& box) {
  RENDERSCALE_TRY(checkBox(box));
  const auto isWhole = [](int64_t start, int64_t length, int64_t block, int64_t size) {
    return start % block == 0 && (length % block == 0 || start + length == size);
  };
  return require(isWhole(box.offset.x, box.extent.width, box.block().size.width, box.levelSize().width) &&
                     isWhole(box.offset.y, box.extent.height, box.block().size.height, box.levelSize().height),
                 "a region cuts through compressed blocks");
}

Status checkApart(const Box& a, const Box& b) {
  const auto meet = [](int64_t start, int64_t length, int64_t otherStart, int64_t otherLength) {
    return start < otherStart + otherLength && otherStart < start + length;
  };
  const bool isOneImage =
      &a.image == &b.image || (a.image.handle == b.image.handle && a.image.handle != VK_NULL_HANDLE);
  return require(!isOneImage || a.part.mipLevel != b.part.mipLevel || (a.part.aspectMask & b.part.aspectMask) == 0 ||
                     !meet(a.part.baseArrayLayer, a.part.layerCount, b.part.baseArrayLayer, b.part.layerCount) ||
                     !meet(a.offset.x, a.extent.width, b.offset.x, b.extent.width) ||
                     !meet(a.offset.y, a.extent.height, b.offset.y, b.extent.height) ||
                     !meet(a.offset.z, a.extent.depth, b.offset.z, b.extent.depth),
                 "a region's two ends overlap");
}

/// In a copy between a 3D image and an array, the extent's depth counts layers at the array's end.
Box endOf(const Image& image, const Image& other, VkImageSubresourceLayers part, VkOffset3D offset, VkExtent3D extent) {
  if (image.depth == 0 && other.depth != 0) extent.depth = 1;
  return {image, part, offset, extent};
}

Box cornersOf(const Image& image, const VkImageSubresourceLayers& part, std::span<const VkOffset3D, 2> corners) {
  const VkOffset3D a = corners[0];
  const VkOffset3D b = corners[1];
  const auto distance = [](int64_t from, int64_t to) { return static_cast<uint32_t>(std::abs(to - from)); };
  return {image,
          part,
          {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)},
          {distance(a.x, b.x), distance(a.y, b.y), distance(a.z, b.z)}};
}

Status checkTarget(const Box& source, const Box& target) {
  RENDERSCALE_TRY(checkWholeBlocks(target));
  RENDERSCALE_TRY(require(source.slices() == target.slices(), "a region's layer counts differ"));
  return checkApart(source, target);
}

/// Each block of the source becomes one block of the target. The target's edge may cut off its last block.
Status fitBlocks(const Box& source, Box& target) {
  const Extent from = source.block().size;
  const Extent to = target.block().size;
  RENDERSCALE_TRY(require(source.image.resolution.isNative() && target.image.resolution.isNative(),
                          "a copy of compressed blocks needs native images"));
  RENDERSCALE_TRY(require(from == to || from == Extent() || to == Extent(), "a copy's blocks differ in shape"));
  const auto fit = [](uint32_t& length, uint32_t fromSide, uint32_t toSide, int64_t room) {
    length = (length + fromSide - 1) / fromSide * toSide;
    if (room < length && length < room + toSide) length = static_cast<uint32_t>(room);
  };
  if (from == to) return {};
  fit(target.extent.width, from.width, to.width, int64_t{target.levelSize().width} - target.offset.x);
  fit(target.extent.height, from.height, to.height, int64_t{target.levelSize().height} - target.offset.y);
  return {};
}

Status fitBytes(const Gpu& gpu, const Reinterpretation& ends, const Box& source, Box& target) {
  RENDERSCALE_TRY(require(!isCompressed(source.image) && !isCompressed(target.image),
                          "compressed blocks can be copied only to and from colour texels of their size"));
  const std::optional<Extent> size = ends.filledBy({source.extent.width, source.extent.height});
  RENDERSCALE_TRY(require(size.has_value(), "a copy's bytes don't fill whole texels of its target"));
  target.extent = {size->width, size->height, target.extent.depth};
  bool needsShaders = !ends.from.isPlain() || !ends.to.isPlain();
  for (const Image* image : {&source.image, &target.image}) {
    if (image->samples == VK_SAMPLE_COUNT_1_BIT) continue;
    needsShaders = true;
    RENDERSCALE_TRY(require(SampleBridge::isPossible(gpu, *image), "the device can't read the bits of these samples"));
  }
  return require(!needsShaders || !gpu.mayBeConditional, kMayBeSkipped);
}

/// The image's tiling is not known here, so either tiling will do.
bool formatCan(const Gpu& gpu, VkFormat format, VkFormatFeatureFlags features) {
  const VkFormatProperties properties = gpu.formatProperties(format);
  return ((properties.optimalTilingFeatures | properties.linearTilingFeatures) & features) == features;
}

}  // namespace

Status checkRegion(const Gpu& gpu, const Image& from, const Image& to, const VkImageCopy& region, Samples samples) {
  const Box source = endOf(from, to, region.srcSubresource, region.srcOffset, region.extent);
  Box target = endOf(to, from, region.dstSubresource, region.dstOffset, region.extent);
  RENDERSCALE_TRY(checkWholeBlocks(source));
  RENDERSCALE_TRY(checkBox({to, target.part, target.offset, {1, 1, 1}}));
  if (reinterprets(from, to, region)) {
    RENDERSCALE_TRY(fitBytes(gpu, {from, to, region, samples}, source, target));
  } else if (isCompressed(from) || isCompressed(to)) {
    RENDERSCALE_TRY(fitBlocks(source, target));
  }
  return checkTarget(source, target);
}

Status checkRegion(const Gpu& gpu, const Image& from, const Image& to, const VkImageBlit& region, VkFilter filter) {
  RENDERSCALE_TRY(require(from.samples == VK_SAMPLE_COUNT_1_BIT && to.samples == VK_SAMPLE_COUNT_1_BIT,
                          "a blit can't take multisampled images"));
  const Box source = cornersOf(from, region.srcSubresource, region.srcOffsets);
  const Box target = cornersOf(to, region.dstSubresource, region.dstOffsets);
  RENDERSCALE_TRY(checkBox(source));
  RENDERSCALE_TRY(checkBox(target));
  RENDERSCALE_TRY(
      require(source.part.aspectMask == target.part.aspectMask && source.part.layerCount == target.part.layerCount,
              "a blit's aspects or layer counts differ"));
  RENDERSCALE_TRY(require(source.part.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT
                              ? numbersOf(from.format) == numbersOf(to.format)
                              : from.format == to.format && filter == VK_FILTER_NEAREST,
                          "a blit can't change the kind of an integer or the format of a depth, or filter a depth"));
  VkFormatFeatureFlags reading = VK_FORMAT_FEATURE_BLIT_SRC_BIT;
  if (filter == VK_FILTER_LINEAR) reading |= VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
  if (filter == VK_FILTER_CUBIC_EXT) reading |= VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_CUBIC_BIT_EXT;
  RENDERSCALE_TRY(
      require(formatCan(gpu, from.format, reading) && formatCan(gpu, to.format, VK_FORMAT_FEATURE_BLIT_DST_BIT),
              "the device can't blit these formats with this filter"));
  return checkApart(source, target);
}

Status checkRegion(const Gpu&, const Image& from, const Image& to, const VkImageResolve& region) {
  RENDERSCALE_TRY(require(from.samples != VK_SAMPLE_COUNT_1_BIT && to.samples == VK_SAMPLE_COUNT_1_BIT &&
                              from.format == to.format && aspectsOf(from.format) == VK_IMAGE_ASPECT_COLOR_BIT &&
                              to.depth == 0,
                          "a resolve goes from several samples to one, in 2D images of one colour format"));
  const Box source{from, region.srcSubresource, region.srcOffset, region.extent};
  RENDERSCALE_TRY(checkBox(source));
  return checkTarget(source, {to, region.dstSubresource, region.dstOffset, region.extent});
}

Status checkRegion(const Gpu&, const Image& image, VkBuffer buffer, const VkBufferImageCopy& region) {
  const Box box{image, region.imageSubresource, region.imageOffset, region.imageExtent};
  RENDERSCALE_TRY(require(buffer != VK_NULL_HANDLE, "a buffer is null"));
  RENDERSCALE_TRY(require(image.samples == VK_SAMPLE_COUNT_1_BIT && std::has_single_bit(box.part.aspectMask),
                          "a buffer holds one aspect of single-sampled texels"));
  RENDERSCALE_TRY(checkWholeBlocks(box));
  const Block block = box.block();
  const auto holds = [](uint32_t stride, uint32_t size, uint32_t step) {
    return stride == 0 || (stride >= size && stride % step == 0);
  };
  RENDERSCALE_TRY(require(holds(region.bufferRowLength, box.extent.width, block.size.width) &&
                              holds(region.bufferImageHeight, box.extent.height, block.size.height),
                          "a buffer's rows or slices are shorter than the region, or cut through blocks"));
  return require(region.bufferOffset % (box.part.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT ? block.bytes : 4) == 0,
                 "a buffer's offset is no multiple of its texel's size, or for depth and stencil of 4");
}

}  // namespace renderscale::vulkan

#include "runtime/vulkan/commands/regions.hpp"

#include "runtime/vulkan/core/formats.hpp"

namespace renderscale::vulkan {
namespace {

bool isCompressed(const Image& image) { return texelsOf(image.format) == Texels::Compressed; }

Status checkBox(const Image& image, const VkImageSubresourceLayers& part, VkOffset3D offset, VkExtent3D extent) {
  const auto within = [](int64_t start, int64_t length, int64_t size) {
    return start >= 0 && length > 0 && start + length <= size;
  };
  const auto [native, host] = image.resolution;
  RENDERSCALE_TRY(
      require(std::min({native.width, native.height, host.width, host.height}) > 0, "an image has no size"));
  RENDERSCALE_TRY(require(native == host || !isCompressed(image), "a compressed image can't be scaled"));
  RENDERSCALE_TRY(
      require(part.mipLevel < std::min(image.levels, 32U) && within(part.baseArrayLayer, part.layerCount, image.layers),
              "a region names a level or layer that its image lacks"));
  RENDERSCALE_TRY(
      require(isCompressed(image) || (part.aspectMask != 0 && (part.aspectMask & ~aspectsOf(image.format)) == 0),
              "a region names an aspect that its image lacks"));
  const Extent size = native.atLevel(part.mipLevel);
  // Between a 3D image and an array, the extent's depth counts the array's layers.
  const bool depthFits = image.depth == 0 ? offset.z == 0 && (extent.depth == 1 || extent.depth == part.layerCount)
                                          : within(offset.z, extent.depth, std::max(1U, image.depth >> part.mipLevel));
  return require(
      within(offset.x, extent.width, size.width) && within(offset.y, extent.height, size.height) && depthFits,
      "a region is empty, or reaches outside its image's native size");
}

Status checkCorners(const Image& image, const VkImageSubresourceLayers& part, std::span<const VkOffset3D, 2> corners) {
  const VkOffset3D a = corners[0];
  const VkOffset3D b = corners[1];
  const auto distance = [](int64_t from, int64_t to) { return static_cast<uint32_t>(std::abs(to - from)); };
  return checkBox(image, part, {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)},
                  {distance(a.x, b.x), distance(a.y, b.y), distance(a.z, b.z)});
}

template <class Region>
Status checkBothEnds(const Image& from, const Image& to, const Region& region, VkExtent3D written) {
  RENDERSCALE_TRY(checkBox(from, region.srcSubresource, region.srcOffset, region.extent));
  RENDERSCALE_TRY(checkBox(to, region.dstSubresource, region.dstOffset, written));
  const auto slices = [&](const Image& image, const VkImageSubresourceLayers& part) {
    return image.depth != 0 ? region.extent.depth : part.layerCount;
  };
  return require(slices(from, region.srcSubresource) == slices(to, region.dstSubresource),
                 "a region's layer counts differ");
}

}  // namespace

Status checkRegion(const Image& from, const Image& to, const VkImageCopy& region) {
  RENDERSCALE_TRY(require(from.samples == to.samples, "a copy's sample counts differ"));
  if (isCompressed(from) != isCompressed(to)) {
    RENDERSCALE_TRY(require(from.resolution.isNative() && to.resolution.isNative(),
                            "a copy of compressed blocks needs native images"));
    return checkBothEnds(from, to, region, {1, 1, region.extent.depth});  // the block size is not known here
  }
  RENDERSCALE_TRY(checkBothEnds(from, to, region, region.extent));
  return require(texelBytes(from.format, region.srcSubresource.aspectMask) ==
                     texelBytes(to.format, region.dstSubresource.aspectMask),
                 "a copy's texel sizes differ");
}

Status checkRegion(const Image& from, const Image& to, const VkImageBlit& region) {
  RENDERSCALE_TRY(require(from.samples == VK_SAMPLE_COUNT_1_BIT && to.samples == VK_SAMPLE_COUNT_1_BIT,
                          "a blit can't take multisampled images"));
  RENDERSCALE_TRY(checkCorners(from, region.srcSubresource, region.srcOffsets));
  return checkCorners(to, region.dstSubresource, region.dstOffsets);
}

Status checkRegion(const Image& from, const Image& to, const VkImageResolve& region) {
  RENDERSCALE_TRY(
      require(from.samples != VK_SAMPLE_COUNT_1_BIT && to.samples == VK_SAMPLE_COUNT_1_BIT && from.format == to.format,
              "a resolve goes from several samples to one, in one format"));
  return checkBothEnds(from, to, region, region.extent);
}

Status checkRegion(const Image& image, VkBuffer buffer, const VkBufferImageCopy& region) {
  const auto holds = [](uint32_t stride, uint32_t size) { return stride == 0 || stride >= size; };
  RENDERSCALE_TRY(require(buffer != VK_NULL_HANDLE, "a buffer is null"));
  RENDERSCALE_TRY(
      require(image.samples == VK_SAMPLE_COUNT_1_BIT && std::has_single_bit(region.imageSubresource.aspectMask),
              "a buffer holds one aspect of single-sampled texels"));
  RENDERSCALE_TRY(require(holds(region.bufferRowLength, region.imageExtent.width) &&
                              holds(region.bufferImageHeight, region.imageExtent.height),
                          "a buffer's rows or slices are shorter than the region"));
  return checkBox(image, region.imageSubresource, region.imageOffset, region.imageExtent);
}

}  // namespace renderscale::vulkan

#include "runtime/vulkan/textures/image_rules.hpp"

#include "runtime/vulkan/core/formats.hpp"
#include "runtime/vulkan/textures/info_chain.hpp"

namespace renderscale::vulkan {
namespace {

constexpr const char* kUnknownLink = "a pNext chain holds a structure that the library can't copy";
/// VK_IMAGE_CREATE_2D_VIEW_COMPATIBLE_BIT_EXT, which older headers lack.
constexpr VkImageCreateFlags kSingleSliceViews = 0x20000;

bool has(const VkImageCreateInfo& image, VkImageCreateFlags flags) { return (image.flags & flags) != 0; }

bool hasSoundShape(const VkImageCreateInfo& info) {
  const auto [width, height, depth] = info.extent;
  const bool isFlat = info.imageType == VK_IMAGE_TYPE_2D;
  const bool isCube = has(info, VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT);
  return (info.imageType == VK_IMAGE_TYPE_3D ? info.arrayLayers == 1 : depth == 1 && (isFlat || height == 1)) &&
         (!isCube || (isFlat && width == height && info.arrayLayers >= 6)) &&
         (info.samples == VK_SAMPLE_COUNT_1_BIT ||
          (std::has_single_bit<uint32_t>(info.samples) && info.mipLevels == 1));
}

bool suitsType(const VkImageCreateInfo& image, const VkImageViewCreateInfo& view) {
  const VkImageSubresourceRange& range = view.subresourceRange;
  const bool isCube = has(image, VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT);
  const auto hasLayers = [&](VkImageCreateFlags otherwise) {
    return image.imageType == VK_IMAGE_TYPE_2D ||
           (has(image, VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT | otherwise) && range.levelCount == 1 &&
            range.baseArrayLayer + range.layerCount <= std::max(1U, image.extent.depth >> range.baseMipLevel));
  };
  switch (view.viewType) {
    case VK_IMAGE_VIEW_TYPE_1D: return image.imageType == VK_IMAGE_TYPE_1D && range.layerCount == 1;
    case VK_IMAGE_VIEW_TYPE_1D_ARRAY: return image.imageType == VK_IMAGE_TYPE_1D;
    case VK_IMAGE_VIEW_TYPE_2D: return hasLayers(kSingleSliceViews) && range.layerCount == 1;
    case VK_IMAGE_VIEW_TYPE_2D_ARRAY: return hasLayers(0);
    case VK_IMAGE_VIEW_TYPE_3D: return image.imageType == VK_IMAGE_TYPE_3D && range.baseArrayLayer == 0;
    case VK_IMAGE_VIEW_TYPE_CUBE: return isCube && range.layerCount == 6;
    case VK_IMAGE_VIEW_TYPE_CUBE_ARRAY: return isCube && range.layerCount % 6 == 0;
    default: return false;
  }
}

bool suitsFormat(const VkImageCreateInfo& image, VkFormat format) {
  const auto* list =
      findInChain<VkImageFormatListCreateInfo>(image.pNext, VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO);
  if (list != nullptr && list->viewFormatCount != 0 &&
      std::ranges::count(std::span(list->pViewFormats, list->viewFormatCount), format) == 0) {
    return false;
  }
  if (format == image.format) return true;
  const Block stored = blockOf(image.format, VK_IMAGE_ASPECT_COLOR_BIT);
  const Block shown = blockOf(format, VK_IMAGE_ASPECT_COLOR_BIT);
  const bool showsBlocks = has(image, VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT) && shown.size == Extent();
  return has(image, VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT) && stored.bytes != 0 && stored.bytes == shown.bytes &&
         (stored.size == shown.size || showsBlocks);
}

}  // namespace

Status checkImage(const Gpu& gpu, const VkImageCreateInfo& info) {
  const auto [width, height, depth] = info.extent;
  RENDERSCALE_TRY(require(std::min({width, height, depth, info.mipLevels, info.arrayLayers}) != 0,
                          "an image has a size or count of 0"));
  RENDERSCALE_TRY(require(info.mipLevels <= static_cast<uint32_t>(std::bit_width(std::max({width, height, depth}))),
                          "an image has more levels than its size allows"));
  RENDERSCALE_TRY(require(hasSoundShape(info), "an image's size, layers or samples don't suit its type"));
  RENDERSCALE_TRY(require(isKnown(info.format), "an image's format has several planes, or is unknown"));
  RENDERSCALE_TRY(require(!has(info, VK_IMAGE_CREATE_SPARSE_BINDING_BIT | VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT |
                                         VK_IMAGE_CREATE_SPARSE_ALIASED_BIT | VK_IMAGE_CREATE_DISJOINT_BIT |
                                         VK_IMAGE_CREATE_PROTECTED_BIT) &&
                              info.tiling <= VK_IMAGE_TILING_LINEAR,
                          "a sparse, disjoint, protected or imported image needs memory that only you can bind"));
  RENDERSCALE_TRY(
      require((info.usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT) == 0, "a transient image can't be copied"));
  RENDERSCALE_TRY(require(InfoChain::isCopyable(info.pNext), kUnknownLink));

  VkImageCreateInfo asked = info;
  // Some drivers answer for the image's own format only, and ignore the formats that its views may have.
  asked.usage = (has(info, VK_IMAGE_CREATE_EXTENDED_USAGE_BIT) ? 0 : info.usage) | kTransferUsage;
  return require(gpu.supports(asked),
                 "the device has no image of this format, usage, size, or count of layers or samples");
}

Status checkView(const VkImageCreateInfo& image, const VkImageViewCreateInfo& view) {
  const VkImageAspectFlags aspects = view.subresourceRange.aspectMask;
  RENDERSCALE_TRY(require(aspects != 0 && (aspects & ~aspectsOf(image.format)) == 0,
                          "a view names an aspect that its image lacks"));
  RENDERSCALE_TRY(require(suitsType(image, view), "a view's type doesn't suit its image, or its levels and layers"));
  RENDERSCALE_TRY(require(suitsFormat(image, view.format), "a view has a format that its image doesn't allow"));
  return require(InfoChain::isCopyable(view.pNext), kUnknownLink);
}

}  // namespace renderscale::vulkan

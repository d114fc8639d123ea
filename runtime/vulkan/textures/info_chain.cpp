#include "runtime/vulkan/textures/info_chain.hpp"

#include "runtime/vulkan/core/gpu.hpp"

namespace renderscale::vulkan {
namespace {

/// It is 0 for a structure that we don't know, or that is valid for only one size of the image.
size_t sizeOf(VkStructureType type) {
  switch (type) {
    case VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO: return sizeof(VkExternalMemoryImageCreateInfo);
    case VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO: return sizeof(VkImageFormatListCreateInfo);
    case VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO: return sizeof(VkImageStencilUsageCreateInfo);
    case VK_STRUCTURE_TYPE_IMAGE_VIEW_ASTC_DECODE_MODE_EXT: return sizeof(VkImageViewASTCDecodeModeEXT);
    case VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO: return sizeof(VkImageViewUsageCreateInfo);
    case VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO: return sizeof(VkSamplerYcbcrConversionInfo);
#ifdef VK_EXT_image_compression_control
    case VK_STRUCTURE_TYPE_IMAGE_COMPRESSION_CONTROL_EXT: return sizeof(VkImageCompressionControlEXT);
#endif
#ifdef VK_EXT_image_sliced_view_of_3d
    case VK_STRUCTURE_TYPE_IMAGE_VIEW_SLICED_CREATE_INFO_EXT: return sizeof(VkImageViewSlicedCreateInfoEXT);
#endif
#ifdef VK_EXT_image_view_min_lod
    case VK_STRUCTURE_TYPE_IMAGE_VIEW_MIN_LOD_CREATE_INFO_EXT: return sizeof(VkImageViewMinLodCreateInfoEXT);
#endif
    default: return 0;
  }
}

}  // namespace

bool InfoChain::isCopyable(const void* chain) {
  const auto* link = static_cast<const VkBaseInStructure*>(chain);
  return link == nullptr || (sizeOf(link->sType) != 0 && isCopyable(link->pNext));
}

void* InfoChain::copyBytes(const void* bytes, size_t count) {
  const auto* first = static_cast<const std::byte*>(bytes);
  return parts_.emplace_back(first, first + count).data();
}

template <class T>
void InfoChain::copyArray(T*& items, uint32_t count) {
  if (items != nullptr) items = static_cast<T*>(copyBytes(items, count * sizeof(T)));
}

InfoChain::InfoChain(VkImageCreateInfo& info) {
  if (info.sharingMode == VK_SHARING_MODE_CONCURRENT) copyArray(info.pQueueFamilyIndices, info.queueFamilyIndexCount);
  copyLinks(info.pNext);
}

void InfoChain::copyLinks(const void*& chain) {
  if (chain == nullptr) return;
  const VkStructureType type = static_cast<const VkBaseInStructure*>(chain)->sType;
  void* copy = copyBytes(chain, sizeOf(type));
  chain = copy;
  if (type == VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO) {
    auto& list = *static_cast<VkImageFormatListCreateInfo*>(copy);
    copyArray(list.pViewFormats, list.viewFormatCount);
  }
  if (type == VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO)
    static_cast<VkImageStencilUsageCreateInfo*>(copy)->stencilUsage |= kTransferUsage;
#ifdef VK_EXT_image_compression_control
  if (type == VK_STRUCTURE_TYPE_IMAGE_COMPRESSION_CONTROL_EXT) {
    auto& control = *static_cast<VkImageCompressionControlEXT*>(copy);
    copyArray(control.pFixedRateFlags, control.compressionControlPlaneCount);
  }
#endif
  auto& link = *static_cast<VkBaseInStructure*>(copy);
  const void* rest = link.pNext;
  copyLinks(rest);
  link.pNext = static_cast<const VkBaseInStructure*>(rest);
}

}  // namespace renderscale::vulkan

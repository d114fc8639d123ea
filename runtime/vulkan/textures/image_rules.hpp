// Which images and views Textures can make. They are made later, and again and again, so a bad one is refused at once.
#pragma once

#include "runtime/vulkan/core/gpu.hpp"

namespace renderscale::vulkan {

Status checkImage(const Gpu& gpu, const VkImageCreateInfo& info);
/// The view's range counts within the image.
Status checkView(const VkImageCreateInfo& image, const VkImageViewCreateInfo& view);

/// Whether the view's layers are slices of a 3D image.
inline bool showsSlices(const VkImageCreateInfo& image, const VkImageViewCreateInfo& view) {
  return image.imageType == VK_IMAGE_TYPE_3D && view.viewType != VK_IMAGE_VIEW_TYPE_3D;
}

}  // namespace renderscale::vulkan

// Checks whether Textures can make an image or a view. It makes them later, and again at each change of scale, so it
// must refuse a bad one at once.
#pragma once

#include "runtime/vulkan/core/gpu.hpp"

namespace renderscale::vulkan {

Status checkImage(const Gpu& gpu, const VkImageCreateInfo& info);
/// The view's range must count from the image's first level and layer.
Status checkView(const VkImageCreateInfo& image, const VkImageViewCreateInfo& view);

/// Whether the view's layers are slices of a 3D image.
inline bool showsSlices(const VkImageCreateInfo& image, const VkImageViewCreateInfo& view) {
  return image.imageType == VK_IMAGE_TYPE_3D && view.viewType != VK_IMAGE_VIEW_TYPE_3D;
}

}  // namespace renderscale::vulkan

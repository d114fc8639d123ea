#include "runtime/vulkan/core/temporary_images.hpp"

#include "runtime/vulkan/core/formats.hpp"

namespace renderscale::vulkan {

Expected<Image> TemporaryImages::get(VkFormat format, Resolution resolution, VkSampleCountFlagBits samples) {
  const std::scoped_lock lock(mutex_);
  for (Entry& entry : entries_) {
    if (entry.image.format != format || entry.image.resolution != resolution || entry.image.samples != samples)
      continue;
    entry.lastUsed = timeline_.current();
    return entry.image;
  }
  // Without a usage as an attachment, a device need not support any sample count.
  const VkImageUsageFlags attachment = texelsOf(format) == Texels::DepthStencil
                                           ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                           : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  Resource<VkImage> resource;
  RENDERSCALE_TRY(gpu_.createImage(
      resource, {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                 .imageType = VK_IMAGE_TYPE_2D,
                 .format = format,
                 .extent = {resolution.host.width, resolution.host.height, 1},
                 .mipLevels = 1,
                 .arrayLayers = 1,
                 .samples = samples,
                 .usage = attachment | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT}));
  const Image image{.handle = *resource.handle, .format = format, .resolution = resolution, .samples = samples};
  entries_.push_back({std::move(resource), image, timeline_.current()});
  return image;
}

void TemporaryImages::dropUnused() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_, [&](const Entry& entry) { return timeline_.hasFinished(entry.lastUsed + 1); });
}

}  // namespace renderscale::vulkan

#include "runtime/vulkan/core/temporary_images.hpp"

#include "runtime/vulkan/core/formats.hpp"

namespace renderscale::vulkan {

Expected<TemporaryImages::Temporary> TemporaryImages::get(VkFormat format, Resolution resolution,
                                                          VkSampleCountFlagBits samples, VkImageUsageFlags usage,
                                                          uint32_t layers) {
  const std::scoped_lock lock(mutex_);
  auto found =
      std::ranges::find(entries_, std::tuple(format, resolution, samples, usage, layers), [](const Entry& entry) {
        return std::tuple(entry.image.format, entry.image.resolution, entry.image.samples, entry.usage,
                          entry.image.layers);
      });
  if (found == entries_.end()) {
    // A device need not support multisampling for an image that has no attachment usage.
    VkImageCreateInfo info =
        flatImage(format, resolution.host, samples != VK_SAMPLE_COUNT_1_BIT ? attachmentUsage(format) : usage, samples);
    info.arrayLayers = layers;
    Entry made{.usage = usage};
    RENDERSCALE_TRY(gpu_.createImage(made.resource, info, "renderscale temporary"));
    const VkImage handle = *made.resource.handle;
    if ((usage & ~kTransferUsage) != 0) {
      RENDERSCALE_TRY(gpu_.createView(made.view, handle, format, aspectsOf(format), layers));
    }
    made.image = {.handle = handle, .format = format, .resolution = resolution, .layers = layers, .samples = samples};
    found = entries_.insert(found, std::move(made));
  }
  found->lastUsed = timeline_.current();
  return Temporary{found->image, *found->view};
}

void TemporaryImages::dropUnused() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_, [&](const Entry& entry) { return timeline_.hasFinished(entry.lastUsed + 1); });
}

}  // namespace renderscale::vulkan

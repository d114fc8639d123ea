#include "layer/replay/converter.hpp"

namespace renderscale::layer {

void Converter::makeNative(const Image& image) {
  const Attachment target{image.texture};
  const Report* shader = &kNativeShader;
  decide([&]() -> auto& { return gpu_.policy.prepare({{&target, 1}, {&shader, 1}}); });
}

void Converter::transition(const Image& image, VkImage handle, std::span<const Layouts> from,
                           std::span<const Layouts> to) {
  barriers_.clear();
  const auto add = [&](VkImageLayout before, VkImageLayout after, const VkImageSubresourceRange& range) {
    if (after == VK_IMAGE_LAYOUT_UNDEFINED) return;
    barriers_.push_back(typed(VkImageMemoryBarrier{{},
                                                   nullptr,
                                                   VK_ACCESS_MEMORY_WRITE_BIT,
                                                   VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                                   before,
                                                   after,
                                                   VK_QUEUE_FAMILY_IGNORED,
                                                   VK_QUEUE_FAMILY_IGNORED,
                                                   handle,
                                                   range}));
  };
  for (uint32_t index = 0; index < image.layouts.size(); ++index) {
    const Layouts before = from[index % from.size()];
    const Layouts after = to[index % to.size()];
    const uint32_t level = index / image.info.arrayLayers;
    const uint32_t layer = index % image.info.arrayLayers;
    if (before.depth == before.stencil && after.depth == after.stencil) {
      add(before.depth, after.depth, {image.aspects(), level, 1, layer, 1});
    } else {
      add(before.depth, after.depth, {VK_IMAGE_ASPECT_DEPTH_BIT, level, 1, layer, 1});
      add(before.stencil, after.stencil, {VK_IMAGE_ASPECT_STENCIL_BIT, level, 1, layer, 1});
    }
  }
  if (barriers_.empty()) return;
  gpu_.vk.vkCmdPipelineBarrier(recorder.commands(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                               VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, countOf(barriers_),
                               barriers_.data());
}

bool Converter::convertOrRefuse(std::span<const Conversion> conversions) {
  newTwins_.clear();
  for (const Conversion& conversion : conversions) {
    const Image& image = images_.of(conversion.texture);
    const bool isAtHand = conversion.to == conversion.native || (image.spare && image.spare->size == conversion.to);
    if (newTwins_.emplace_back(isAtHand ? nullptr : images_.makeTwin(image, conversion.to)) || isAtHand) continue;
    images_.dropSpares(0);
    // If the policy has no lower scale to try, hold this image native, which needs no new memory.
    if (!gpu_.policy.refuse()) gpu_.policy.overrideScale(image.texture, Scale());
    newTwins_.clear();
    return false;
  }
  for (size_t i = 0; i < conversions.size(); ++i) convert(conversions[i], std::move(newTwins_[i]));
  return true;
}

void Converter::convert(const Conversion& conversion, std::unique_ptr<Twin> twin) {
  constexpr auto kSource = allIn(VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  constexpr auto kTarget = allIn(VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
  Image& image = images_.of(conversion.texture);
  const bool isStillRight = conversion.unchanged && !twin && image.left == conversion.to;
  if (!twin && conversion.to != conversion.native) twin = std::move(image.spare);
  const vulkan::Image from = image.inUse(kSource[0].depth);
  images_.replaceTwin(image, std::move(twin), conversion.temporary || conversion.to == conversion.native);
  const vulkan::Image to = image.inUse(kTarget[0].depth);
  image.left.reset();
  // All of the image's layouts are still undefined, so there is no content to carry over.
  if (std::ranges::count(image.layouts, Layouts()) == std::ssize(image.layouts)) return;

  transition(image, from.handle, image.layouts, kSource);
  if (!isStillRight) {
    transition(image, to.handle, allIn(VK_IMAGE_LAYOUT_UNDEFINED), kTarget);
    transfer([&] { resample(image, from, to, conversion.filtered); });
  }
  transition(image, to.handle, isStillRight ? kSource : kTarget, image.layouts);
  image.left = conversion.from;
  image.lastConverted = gpu_.submission;
  hasConverted = true;
}

void Converter::resample(const Image& image, const vulkan::Image& from, const vulkan::Image& to, bool filters) {
  constexpr VkFormatFeatureFlags kFiltering = VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT |
                                              VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
  VkFormatProperties format{};
  if (filters && from.samples == VK_SAMPLE_COUNT_1_BIT && image.aspects() == VK_IMAGE_ASPECT_COLOR_BIT)
    gpu_.instanceVk.vkGetPhysicalDeviceFormatProperties(gpu_.physical, from.format, &format);
  vulkan::Status status;
  if ((format.optimalTilingFeatures & kFiltering) != kFiltering) {
    status = recorder.convert(from, to);
  } else {
    for (uint32_t level = 0; status && level < from.levels; ++level) {
      const VkImageSubresourceLayers part{VK_IMAGE_ASPECT_COLOR_BIT, level, 0, from.layers};
      const Extent size = image.size().atLevel(level);
      const VkOffset3D end{static_cast<int32_t>(size.width), static_cast<int32_t>(size.height), 1};
      status = recorder.blit(from, to, VkImageBlit{part, {{}, end}, part, {{}, end}}, VK_FILTER_LINEAR);
    }
  }
  if (!status) control::say(std::string("an image lost its content as its scale changed: ") + status.message);
}

}  // namespace renderscale::layer

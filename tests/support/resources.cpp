#include "support/resources.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace renderscale::test {
namespace {

VkImageAspectFlags aspects(VkFormat format) {
  switch (format) {
    case VK_FORMAT_D16_UNORM:
    case VK_FORMAT_X8_D24_UNORM_PACK32:
    case VK_FORMAT_D32_SFLOAT: return VK_IMAGE_ASPECT_DEPTH_BIT;
    case VK_FORMAT_D16_UNORM_S8_UINT:
    case VK_FORMAT_D24_UNORM_S8_UINT:
    case VK_FORMAT_D32_SFLOAT_S8_UINT: return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    default: return VK_IMAGE_ASPECT_COLOR_BIT;
  }
}

/// Views that shaders read, and copies, take one aspect only.
VkImageAspectFlags mainAspect(VkFormat format) {
  return aspects(format) & ~VkImageAspectFlags{VK_IMAGE_ASPECT_STENCIL_BIT};
}

VkImageSubresourceRange everything(VkImageAspectFlags aspect) {
  return {aspect, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};
}

void copy(Device& device, const Buffer& from, const Buffer& to, const VkBufferCopy& region) {
  device.submit([&](VkCommandBuffer commands) { vkCmdCopyBuffer(commands, from.handle(), to.handle(), 1, &region); });
}

}  // namespace

VkImageUsageFlags everyUsage(const Device& device, VkFormat format) {
  VkFormatProperties properties;
  vkGetPhysicalDeviceFormatProperties(device.physical(), format, &properties);
  const auto given = [&](VkFormatFeatureFlags feature, VkImageUsageFlags usage) {
    return (properties.optimalTilingFeatures & feature) != 0 ? usage : 0;
  };
  return VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
         given(VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT, VK_IMAGE_USAGE_SAMPLED_BIT) |
         given(VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT, VK_IMAGE_USAGE_STORAGE_BIT) |
         given(VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) |
         given(VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
}

Buffer::Buffer(Device& device, const Bytes& content, Memory memory) : device_(&device), size_(content.size()) {
  buffer_ = device.create(vkCreateBuffer, vkDestroyBuffer,
                          {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                           .size = size_,
                           .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                    VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                    VK_BUFFER_USAGE_TRANSFER_DST_BIT});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device.handle(), handle(), &needs);
  memory_ = device.allocate(needs, memory == Memory::Device
                                       ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
                                       : VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  check(vkBindBufferMemory(device.handle(), handle(), memory_.get(), 0));
  if (memory == Memory::Mappable) {
    void* address = nullptr;
    check(vkMapMemory(device.handle(), memory_.get(), 0, VK_WHOLE_SIZE, 0, &address));
    mapped_ = static_cast<std::byte*>(address);
  }
  write(content);
}

void Buffer::write(const Bytes& content, size_t offset) const {
  if (offset + content.size() > size_) throw std::runtime_error("a write past the end of a buffer");
  if (mapped_ != nullptr) {
    std::ranges::copy(content, mapped_ + offset);
  } else {
    copy(*device_, Buffer(*device_, content, Memory::Mappable), *this, {0, offset, content.size()});
  }
}

Bytes Buffer::read() const {
  if (mapped_ != nullptr) return {mapped_, mapped_ + size_};
  const Buffer staging(*device_, Bytes(size_), Memory::Mappable);
  copy(*device_, *this, staging, {0, 0, size_});
  return staging.read();
}

Size Size::atLevel(uint32_t level) const { return {std::max(1U, width >> level), std::max(1U, height >> level)}; }

Size Size::scaled(double scale) const {
  const auto times = [scale](uint32_t n) { return std::max(1U, static_cast<uint32_t>(std::lround(n * scale))); };
  return {times(width), times(height)};
}

Image::Image(Device& device, const ImageInfo& info) : device_(&device), info_(info) {
  image_ = device.create(vkCreateImage, vkDestroyImage,
                         {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                          .imageType = VK_IMAGE_TYPE_2D,
                          .format = info.format,
                          .extent = {size().width, size().height, 1},
                          .mipLevels = info.levels,
                          .arrayLayers = info.layers,
                          .samples = info.samples,
                          .usage = everyUsage(device, info.format)});
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device.handle(), handle(), &needs);
  memory_ = device.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  check(vkBindImageMemory(device.handle(), handle(), memory_.get(), 0));
  view_ = device.create(vkCreateImageView, vkDestroyImageView,
                        {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                         .image = handle(),
                         .viewType = info.layers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
                         .format = info.format,
                         .subresourceRange = everything(mainAspect(info.format))});
  const VkImageMemoryBarrier toGeneral{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
                                       .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .image = handle(),
                                       .subresourceRange = everything(aspects(info.format))};
  device.submit([&](VkCommandBuffer commands) {
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr,
                         0, nullptr, 1, &toGeneral);
  });
}

void Image::clear(const VkClearColorValue& color) const {
  const VkImageSubresourceRange range = everything(VK_IMAGE_ASPECT_COLOR_BIT);
  device_->submit([&](VkCommandBuffer commands) {
    vkCmdClearColorImage(commands, handle(), VK_IMAGE_LAYOUT_GENERAL, &color, 1, &range);
  });
}

VkBufferImageCopy Image::region(Subresource where) const {
  const Size extent = size().atLevel(where.level);
  return {.imageSubresource = {mainAspect(info_.format), where.level, where.layer, 1},
          .imageExtent = {extent.width, extent.height, 1}};
}

void Image::write(const Bytes& texels, Subresource where) const {
  const Buffer staging(*device_, texels, Memory::Mappable);
  const VkBufferImageCopy all = region(where);
  device_->submit([&](VkCommandBuffer commands) {
    vkCmdCopyBufferToImage(commands, staging.handle(), handle(), VK_IMAGE_LAYOUT_GENERAL, 1, &all);
  });
}

Bytes Image::read(size_t bytesPerTexel, Subresource where) const {
  const Buffer staging(*device_, Bytes(size().atLevel(where.level).area() * bytesPerTexel), Memory::Mappable);
  const VkBufferImageCopy all = region(where);
  device_->submit([&](VkCommandBuffer commands) {
    vkCmdCopyImageToBuffer(commands, handle(), VK_IMAGE_LAYOUT_GENERAL, staging.handle(), 1, &all);
  });
  return staging.read();
}

Sampler makeSampler(const Device& device, const SamplerInfo& info) {
  return device.create(vkCreateSampler, vkDestroySampler,
                       {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                        .magFilter = info.filter,
                        .minFilter = info.filter,
                        .addressModeU = info.addressMode,
                        .addressModeV = info.addressMode,
                        .addressModeW = info.addressMode,
                        .compareEnable = info.compare ? VK_TRUE : VK_FALSE,
                        .compareOp = VK_COMPARE_OP_LESS,
                        .maxLod = info.unnormalized ? 0 : info.maxLod,
                        .unnormalizedCoordinates = info.unnormalized ? VK_TRUE : VK_FALSE});
}

}  // namespace renderscale::test

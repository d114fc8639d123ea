#include "tools/verify/memory.hpp"

#include <cstring>

#include "tools/verify/obstacle.hpp"

namespace renderscale::verify {
namespace {

constexpr VkImageLayout kGeneral = VK_IMAGE_LAYOUT_GENERAL;
constexpr VkSampleCountFlagBits kSamples = VK_SAMPLE_COUNT_4_BIT;

bool isDepth(const ImageShape& shape) { return shape.type.format == kDepthFormat; }

VkImageAspectFlags aspectOf(const ImageShape& shape) {
  return isDepth(shape) ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

VkImageSubresourceRange wholeOf(const ImageShape& shape) {
  return {aspectOf(shape), 0, shape.levels, 0, shape.layers()};
}

VkBufferImageCopy copyOf(const ImageShape& shape, uint32_t level) {
  const Extent size = shape.size.atLevel(level);
  return {.imageSubresource = {aspectOf(shape), level, 0, shape.layers()}, .imageExtent = {size.width, size.height, 1}};
}

VkImageType dimensionsOf(VkImageViewType view) {
  if (view == VK_IMAGE_VIEW_TYPE_1D || view == VK_IMAGE_VIEW_TYPE_1D_ARRAY) return VK_IMAGE_TYPE_1D;
  return view == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
}

}  // namespace

Words Buffer::words() const {
  Words words(mapped.size() / sizeof(uint32_t));
  std::memcpy(words.data(), mapped.data(), std::span(words).size_bytes());
  return words;
}

uint32_t ImageShape::layers() const {
  return type.view == VK_IMAGE_VIEW_TYPE_CUBE || type.view == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY ? 6 : 1;
}

VkRenderPass renderPassOf(Objects& objects, std::span<const VkAttachmentDescription> attachments,
                          const VkSubpassDescription& subpass) {
  return objects.create(objects.device.vkCreateRenderPass, objects.device.vkDestroyRenderPass,
                        {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                         .attachmentCount = static_cast<uint32_t>(attachments.size()),
                         .pAttachments = attachments.data(),
                         .subpassCount = 1,
                         .pSubpasses = &subpass});
}

Commands::Commands(Device& device) : objects(device), device_(device) {
  const VkCommandBufferAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool =
          objects.create(device.vkCreateCommandPool, device.vkDestroyCommandPool,
                         {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = device.queueFamily}),
      .commandBufferCount = 1};
  device.check(device.vkAllocateCommandBuffers(device.handle, &allocation, &handle));
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  device.check(device.vkBeginCommandBuffer(handle, &begin));
}

VkDeviceMemory Commands::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) {
  return objects.create(device_.vkAllocateMemory, device_.vkFreeMemory,
                        {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                         .allocationSize = needs.size,
                         .memoryTypeIndex = device_.memoryType(needs.memoryTypeBits, flags)});
}

Buffer Commands::buffer(std::span<const std::byte> bytes, VkBufferUsageFlags usage) {
  VkBuffer buffer =
      objects.create(device_.vkCreateBuffer, device_.vkDestroyBuffer,
                     {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes.size(), .usage = usage});
  VkMemoryRequirements needs;
  device_.vkGetBufferMemoryRequirements(device_.handle, buffer, &needs);
  VkDeviceMemory memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  device_.check(device_.vkBindBufferMemory(device_.handle, buffer, memory, 0));
  void* mapped = nullptr;
  device_.check(device_.vkMapMemory(device_.handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  std::memcpy(mapped, bytes.data(), bytes.size());
  return {buffer, {static_cast<std::byte*>(mapped), bytes.size()}};
}

Image Commands::emptyImage(const ImageShape& shape) {
  const VkPhysicalDeviceLimits& limits = device_.properties.limits;
  const uint32_t longest =
      shape.type.view == VK_IMAGE_VIEW_TYPE_3D
          ? limits.maxImageDimension3D
          : std::min({limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight});
  if (std::max(shape.size.width, shape.size.height) > longest)
    throw Unrunnable("the device allows no image of more than " + std::to_string(longest) + " pixels; see --size");
  const bool isPainted = shape.type.multisampled;
  const VkImageUsageFlags filling = isPainted ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                              : VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  if (isPainted) device_.requireSamples(shape.type.format, shape.usage | filling, kSamples);
  Image image{shape};
  image.handle =
      objects.create(device_.vkCreateImage, device_.vkDestroyImage,
                     {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                      .flags = shape.layers() > 1 ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
                      .imageType = dimensionsOf(shape.type.view),
                      .format = shape.type.format,
                      .extent = {shape.size.width, shape.size.height, 1},
                      .mipLevels = shape.levels,
                      .arrayLayers = shape.layers(),
                      .samples = isPainted ? kSamples : VK_SAMPLE_COUNT_1_BIT,
                      .usage = shape.usage | filling});
  VkMemoryRequirements needs;
  device_.vkGetImageMemoryRequirements(device_.handle, image.handle, &needs);
  device_.check(device_.vkBindImageMemory(device_.handle, image.handle, allocate(needs, 0), 0));
  const VkImageMemoryBarrier toGeneral{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                       .newLayout = kGeneral,
                                       .image = image.handle,
                                       .subresourceRange = wholeOf(shape)};
  device_.vkCmdPipelineBarrier(handle, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                               nullptr, 0, nullptr, 1, &toGeneral);
  return image;
}

Image Commands::widened(const Image& image) {
  if (transferFormat(image.shape.type) == image.shape.type.format) return image;
  device_.requireFormat(image.shape.type.format, VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT);
  ImageShape shape = image.shape;
  shape.type.format = transferFormat(shape.type);
  shape.usage = 0;
  return emptyImage(shape);
}

void Commands::blit(const Image& from, const Image& to) const {
  if (from.handle == to.handle) return;
  barrier();
  for (uint32_t level = 0; level < from.shape.levels; ++level) {
    const VkBufferImageCopy all = copyOf(from.shape, level);
    const VkOffset3D end{static_cast<int32_t>(all.imageExtent.width), static_cast<int32_t>(all.imageExtent.height), 1};
    const VkImageBlit region{all.imageSubresource, {{}, end}, all.imageSubresource, {{}, end}};
    device_.vkCmdBlitImage(handle, from.handle, kGeneral, to.handle, kGeneral, 1, &region, VK_FILTER_NEAREST);
  }
}

void Commands::paintSamples(const Image& image, const Picture& picture) {
  const VkAttachmentDescription attachment{
      .format = image.shape.type.format, .samples = kSamples, .initialLayout = kGeneral, .finalLayout = kGeneral};
  const VkAttachmentReference color{0, kGeneral};
  const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &color};
  beginRenderPass(renderPassOf(objects, {&attachment, 1}, subpass), {&image.view, 1}, picture.size);
  const Words words = encode(picture, {.scalar = image.shape.type.scalar}, 1);
  const auto sameRows = [&](int a, int b) {
    return std::equal(&picture.at(0, a), &picture.at(0, a) + picture.width(), &picture.at(0, b));
  };
  for (int top = 0, bottom = 0; top < picture.height(); top = bottom) {
    while (bottom < picture.height() && sameRows(top, bottom)) ++bottom;
    for (int left = 0, right = 0; left < picture.width(); left = right) {
      while (right < picture.width() && picture.at(right, top) == picture.at(left, top)) ++right;
      VkClearAttachment clear{VK_IMAGE_ASPECT_COLOR_BIT};
      std::memcpy(&clear.clearValue, &words[picture.indexOf(left, top) * 4], sizeof(Texel));
      const VkClearRect area{
          {{left, top}, {static_cast<uint32_t>(right - left), static_cast<uint32_t>(bottom - top)}}, 0, 1};
      device_.vkCmdClearAttachments(handle, 1, &clear, 1, &area);
    }
  }
  device_.vkCmdEndRenderPass(handle);
}

void Commands::beginRenderPass(VkRenderPass pass, std::span<const VkImageView> views, Extent size) {
  const VkRenderPassBeginInfo begin{
      .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
      .renderPass = pass,
      .framebuffer = objects.create(device_.vkCreateFramebuffer, device_.vkDestroyFramebuffer,
                                    {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                     .renderPass = pass,
                                     .attachmentCount = static_cast<uint32_t>(views.size()),
                                     .pAttachments = views.data(),
                                     .width = size.width,
                                     .height = size.height,
                                     .layers = 1}),
      .renderArea = {{}, {size.width, size.height}}};
  const VkViewport viewport{0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0, 1};
  device_.vkCmdBeginRenderPass(handle, &begin, VK_SUBPASS_CONTENTS_INLINE);
  device_.vkCmdSetViewport(handle, 0, 1, &viewport);
  device_.vkCmdSetScissor(handle, 0, 1, &begin.renderArea);
}

Image Commands::image(const ImageShape& shape, std::span<const Picture> levels) {
  Image image = emptyImage(shape);
  image.view = objects.create(device_.vkCreateImageView, device_.vkDestroyImageView,
                              {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                               .image = image.handle,
                               .viewType = shape.type.view,
                               .format = shape.type.format,
                               .subresourceRange = wholeOf(shape)});
  if (levels.empty()) {
    const VkImageSubresourceRange all = wholeOf(shape);
    const VkClearValue zero{};
    isDepth(shape) ? device_.vkCmdClearDepthStencilImage(handle, image.handle, kGeneral, &zero.depthStencil, 1, &all)
                   : device_.vkCmdClearColorImage(handle, image.handle, kGeneral, &zero.color, 1, &all);
    return image;
  }
  if (shape.type.multisampled) {
    paintSamples(image, levels[0]);
    return image;
  }
  const Image wide = widened(image);
  for (uint32_t level = 0; level < shape.levels; ++level) {
    const Words words = encode(levels[level], shape.type, shape.layers());
    const Buffer staged = buffer(std::as_bytes(std::span(words)), VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    const VkBufferImageCopy region = copyOf(shape, level);
    device_.vkCmdCopyBufferToImage(handle, staged.handle, wide.handle, kGeneral, 1, &region);
  }
  blit(wide, image);
  return image;
}

Buffer Commands::readBack(const Image& image) {
  const ImageShape& shape = image.shape;
  const Image wide = widened(image);
  blit(image, wide);
  barrier();
  const size_t texels = size_t{shape.size.width} * shape.size.height * shape.layers();
  const Buffer copy =
      buffer(Bytes(texels * wordsPerTexel(shape.type) * sizeof(uint32_t)), VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  const VkBufferImageCopy region = copyOf(shape, 0);
  device_.vkCmdCopyImageToBuffer(handle, wide.handle, kGeneral, copy.handle, 1, &region);
  return copy;
}

void Commands::barrier() const {
  const VkMemoryBarrier all{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                            .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                            .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  device_.vkCmdPipelineBarrier(handle, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                               VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, nullptr,
                               0, nullptr);
}

void Commands::submitAndWait() {
  barrier();
  device_.check(device_.vkEndCommandBuffer(handle));
  const VkSubmitInfo submission{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &handle};
  device_.check(device_.vkQueueSubmit(device_.queue, 1, &submission, VK_NULL_HANDLE));
  device_.check(device_.vkQueueWaitIdle(device_.queue));
}

}  // namespace renderscale::verify

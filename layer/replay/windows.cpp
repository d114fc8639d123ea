#include "layer/replay/windows.hpp"

namespace renderscale::layer {
namespace {

constexpr VkImageUsageFlags kWindowUsage = kTransferUsage | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;

/// Whether the output filter has to treat a window's values as sRGB-encoded. A UNORM window holds such values, although
/// its format doesn't say so. Reading an sRGB or float format already gives linear light.
bool holdsEncodedValues(VkFormat format) {
  constexpr std::array kFormats{VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_A2R10G10B10_UNORM_PACK32,
                                VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_FORMAT_R5G6B5_UNORM_PACK16};
  return std::ranges::count(kFormats, format) != 0;
}

/// Returns the sRGB format that matches a UNORM one, or else `format` itself. Through an sRGB view the sampler does the
/// decoding, which is several times as fast as a shader.
VkFormat decodingFormat(VkFormat format) {
  if (format == VK_FORMAT_B8G8R8A8_UNORM) return VK_FORMAT_B8G8R8A8_SRGB;
  return format == VK_FORMAT_R8G8B8A8_UNORM ? VK_FORMAT_R8G8B8A8_SRGB : format;
}

/// The format through which the output filter reads a twin.
VkFormat readingFormat(const VkImageCreateInfo& twin) {
  const auto* list = findIn<VkImageFormatListCreateInfo>(twin.pNext);
  const VkFormat decoding = decodingFormat(twin.format);
  const bool isAllowed =
      list != nullptr && std::ranges::count(std::span(list->pViewFormats, list->viewFormatCount), decoding) != 0;
  return isAllowed ? decoding : twin.format;
}

}  // namespace

bool Windows::canScale(const VkSwapchainCreateInfoKHR& info) const {
  VkSurfaceCapabilitiesKHR surface{};
  gpu_.instanceVk.vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu_.physical, info.surface, &surface);
  VkImageFormatProperties most;
  return (surface.supportedUsageFlags & kWindowUsage) == kWindowUsage && info.imageArrayLayers == 1 &&
         (info.flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR) == 0 &&
         gpu_.instanceVk.vkGetPhysicalDeviceImageFormatProperties(
             gpu_.physical, info.imageFormat, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL,
             kWindowUsage | VK_IMAGE_USAGE_SAMPLED_BIT, 0, &most) == VK_SUCCESS;
}

void Windows::prepare(VkSwapchainCreateInfoKHR& info) const {
  if (canScale(info)) info.imageUsage |= kWindowUsage;
}

void Windows::add(VkSwapchainKHR handle, const VkSwapchainCreateInfoKHR& info) {
  const bool isScalable = canScale(info);
  if (!isScalable) control::say("a window stays native, since its images can't be both drawn to and copied");
  const bool isMutable = (info.flags & VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR) != 0;
  auto twin = typed(VkImageCreateInfo{
      .pNext = info.pNext,
      .flags =
          isMutable ? VkImageCreateFlags{VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT} : 0,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = info.imageFormat,
      .extent = {info.imageExtent.width, info.imageExtent.height, 1},
      .mipLevels = 1,
      .arrayLayers = info.imageArrayLayers,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = info.imageUsage | VK_IMAGE_USAGE_SAMPLED_BIT});
  // The output filter reads the twin through an sRGB view, which needs a mutable format. Without a list of the two
  // formats, some drivers would stop compressing such an image.
  const std::array formats{info.imageFormat, decodingFormat(info.imageFormat)};
  const auto list = typed(VkImageFormatListCreateInfo{.viewFormatCount = 2, .pViewFormats = formats.data()});
  if (!isMutable && formats[0] != formats[1] && gpu_.hasFormatLists) {
    twin.pNext = &list;
    twin.flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
  }
  std::vector<Frame>& frames = *(windows_[handle] = std::make_shared<std::vector<Frame>>());
  for (VkImage image : listOf<VkImage>(gpu_.vk.vkGetSwapchainImagesKHR, gpu_.device, handle)) {
    images_.add(image, twin, isScalable).isWindow = true;
    frames.push_back({images_.images.share(image)});
  }
  if (holdsNative_) holdNative(true);
}

void Windows::remove(VkSwapchainKHR handle) {
  const std::shared_ptr frames = windows_.take(handle);
  if (!frames) return;
  for (const Frame& frame : *frames) {
    // A driver may reuse the VkImage in the next swapchain. The handle's record then belongs to that swapchain, and
    // must stay.
    if (images_.images.share(frame.image->handle) == frame.image) images_.remove(frame.image->handle);
  }
}

void Windows::holdNative(bool holds) {
  holdsNative_ = holds;
  for (const auto& [handle, frames] : windows_) {
    for (const Frame& frame : *frames)
      gpu_.policy.overrideScale(frame.image->texture, holds ? std::optional(Scale()) : std::nullopt);
  }
}

Image* Windows::imageOf(VkSwapchainKHR handle, uint32_t index) const {
  const std::vector<Frame>* frames = windows_.get(handle);
  return frames != nullptr && index < frames->size() ? (*frames)[index].image.get() : nullptr;
}

Windows::Output* Windows::outputFor(VkFormat format) {
  Output& output = outputs_[format];
  if (output.filter) return &output;
  const VkAttachmentDescription attachment{.format = format,
                                           .samples = VK_SAMPLE_COUNT_1_BIT,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                           .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                           .initialLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                           .finalLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkAttachmentReference color{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &color};
  const VkRenderPassCreateInfo info{
      .attachmentCount = 1, .pAttachments = &attachment, .subpassCount = 1, .pSubpasses = &subpass};
  if (gpu_.create(output.pass, gpu_.vk.vkCreateRenderPass, gpu_.vk.vkDestroyRenderPass, info) != VK_SUCCESS)
    return nullptr;
  auto filter = vulkan::OutputFilter::create(gpu_.context, {.renderPass = *output.pass});
  if (!filter) return nullptr;
  output.filter = *std::move(filter);
  return &output;
}

bool Windows::complete(Frame& frame, const Output& output) {
  const DeviceFunctions& vk = gpu_.vk;
  const Image& image = *frame.image;
  const auto makeView = [&](Owned<VkImageView>& view, VkImage of, VkFormat format, VkImageUsageFlags usage) {
    const auto only = typed(VkImageViewUsageCreateInfo{.usage = usage});
    const VkImageViewCreateInfo info{.pNext = &only,
                                     .image = of,
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                     .format = format,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    return gpu_.create(view, vk.vkCreateImageView, vk.vkDestroyImageView, info) == VK_SUCCESS;
  };
  if (frame.twin != image.twin->id &&
      !makeView(frame.ofTwin, *image.twin->handle, readingFormat(image.info), VK_IMAGE_USAGE_SAMPLED_BIT))
    return false;
  frame.twin = image.twin->id;
  if (frame.framebuffer) return true;
  const VkFramebufferCreateInfo framebuffer{.renderPass = *output.pass,
                                            .attachmentCount = 1,
                                            .pAttachments = &*frame.view,
                                            .width = image.size().width,
                                            .height = image.size().height,
                                            .layers = 1};
  return makeView(frame.view, image.handle, image.info.format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) &&
         gpu_.create(frame.framebuffer, vk.vkCreateFramebuffer, vk.vkDestroyFramebuffer, framebuffer) == VK_SUCCESS;
}

VkSemaphore Windows::filter(VkSwapchainKHR handle, uint32_t index) {
  constexpr auto kRead = allIn(VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
  constexpr auto kDrawn = allIn(VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
  Frame& frame = (*windows_.get(handle))[index];
  Image& image = *frame.image;
  if (!frame.filtered)
    gpu_.create(frame.filtered, gpu_.vk.vkCreateSemaphore, gpu_.vk.vkDestroySemaphore, VkSemaphoreCreateInfo{});
  if (!image.twin) return *frame.filtered;
  Output* output = outputFor(image.info.format);
  if (output == nullptr || !complete(frame, *output)) {
    converter_.makeNative(image);
    return *frame.filtered;
  }

  const VkRect2D area{{}, {image.size().width, image.size().height}};
  const auto begin =
      typed(VkRenderPassBeginInfo{.renderPass = *output->pass, .framebuffer = *frame.framebuffer, .renderArea = area});
  const control::Settings& settings = gpu_.settings;
  VkCommandBuffer commands = converter_.recorder.commands();
  converter_.transition(image, *image.twin->handle, image.layouts, kRead);
  converter_.transition(image, image.handle, allIn(VK_IMAGE_LAYOUT_UNDEFINED), kDrawn);
  gpu_.vk.vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  const vulkan::Picture picture{.view = *frame.ofTwin,
                                .resolution = {image.size(), image.twin->size},
                                .layout = kRead[0].depth,
                                .format = readingFormat(image.info)};
  static_cast<void>(output->filter->draw(converter_.recorder, picture, area,
                                         {settings.filter, settings.sharpness, holdsEncodedValues(image.info.format)}));
  gpu_.vk.vkCmdEndRenderPass(commands);
  converter_.transition(image, image.handle, kDrawn, allIn(VK_IMAGE_LAYOUT_PRESENT_SRC_KHR));
  converter_.transition(image, *image.twin->handle, kRead, image.layouts);
  image.left.reset();
  image.lastConverted = gpu_.submission;
  return *frame.filtered;
}

}  // namespace renderscale::layer

#include "runtime/vulkan/present/surface.hpp"

#include <algorithm>
#include <vector>

#include "runtime/vulkan/present/present_wait.hpp"

namespace renderscale::vulkan {
namespace {

template <class Item>
VkResult list(VkResult(VKAPI_PTR* get)(VkPhysicalDevice, VkSurfaceKHR, uint32_t*, Item*), VkPhysicalDevice physical,
              VkSurfaceKHR surface, std::vector<Item>& items) {
  uint32_t count = 0;
  if (const VkResult result = get(physical, surface, &count, nullptr); result < VK_SUCCESS) return result;
  items.resize(count);
  const VkResult result = get(physical, surface, &count, items.data());
  items.resize(count);
  return result;
}

VkSurfaceFormatKHR chooseFormat(const std::vector<VkSurfaceFormatKHR>& offered, VkSurfaceFormatKHR wish) {
  // The nearest substitute is the same format with its channels in the other order. A change to or from sRGB would
  // change the picture.
  const auto inBgraOrder = [](VkFormat format) {
    if (format == VK_FORMAT_R8G8B8A8_UNORM) return VK_FORMAT_B8G8R8A8_UNORM;
    if (format == VK_FORMAT_R8G8B8A8_SRGB) return VK_FORMAT_B8G8R8A8_SRGB;
    return format == VK_FORMAT_A2B10G10R10_UNORM_PACK32 ? VK_FORMAT_A2R10G10B10_UNORM_PACK32 : format;
  };
  return *std::ranges::max_element(offered, {}, [&](VkSurfaceFormatKHR each) {
    if (each.colorSpace != wish.colorSpace) return each.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR ? 1 : 0;
    if (each.format == wish.format) return 4;
    return inBgraOrder(each.format) == inBgraOrder(wish.format) ? 3 : 2;
  });
}

VkPresentModeKHR choosePresentMode(const std::vector<VkPresentModeKHR>& offered, VkPresentModeKHR wish) {
  const auto has = [&](VkPresentModeKHR mode) { return std::ranges::find(offered, mode) != offered.end(); };
  if (has(wish)) return wish;
  for (const VkPresentModeKHR mode : {VK_PRESENT_MODE_MAILBOX_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR}) {
    if (!queuesForRefresh(wish) && has(mode)) return mode;
  }
  return VK_PRESENT_MODE_FIFO_KHR;  // every surface has it
}

VkExtent2D chooseSize(const VkSurfaceCapabilitiesKHR& limits, VkExtent2D wish) {
  const bool surfaceDecides = limits.currentExtent.width != UINT32_MAX;
  const VkExtent2D size = surfaceDecides ? limits.currentExtent : wish;
  if (size.width == 0 || size.height == 0) return {};
  if (surfaceDecides) return size;
  return {std::clamp(size.width, limits.minImageExtent.width, limits.maxImageExtent.width),
          std::clamp(size.height, limits.minImageExtent.height, limits.maxImageExtent.height)};
}

uint32_t chooseImageCount(const VkSurfaceCapabilitiesKHR& limits, uint32_t wish) {
  const uint32_t count = std::max(wish, limits.minImageCount);
  return limits.maxImageCount == 0 ? count : std::min(count, limits.maxImageCount);
}

}  // namespace

Expected<Grant> negotiate(const Queue& queue, VkSurfaceKHR surface, const SwapchainOptions& options) {
  const Functions& vk = queue.vk;
  VkPhysicalDevice physical = queue.device.physical;
  VkSurfaceCapabilitiesKHR limits{};
  std::vector<VkSurfaceFormatKHR> formats;
  std::vector<VkPresentModeKHR> modes;
  for (const VkResult result : {vk.vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical, surface, &limits),
                                list(vk.vkGetPhysicalDeviceSurfaceFormatsKHR, physical, surface, formats),
                                list(vk.vkGetPhysicalDeviceSurfacePresentModesKHR, physical, surface, modes)}) {
    if (result < VK_SUCCESS) return Status{result, "the surface could not be queried"};
  }
  if (formats.empty()) return Status{VK_ERROR_FORMAT_NOT_SUPPORTED, "the device can't present to the surface"};
  if ((options.usage & ~limits.supportedUsageFlags) != 0) {
    return Status{VK_ERROR_FEATURE_NOT_PRESENT, "the surface doesn't allow SwapchainOptions::usage"};
  }

  const VkSurfaceFormatKHR format = chooseFormat(formats, options.format);
  const bool upright = (limits.supportedTransforms & VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR) != 0;
  const VkCompositeAlphaFlagsKHR alphas = limits.supportedCompositeAlpha;
  // A surface with no size of its own is Wayland's. There, FIFO waits inside vkQueuePresentKHR, which has no timeout,
  // until the compositor asks for a frame. A compositor never asks a hidden window.
  const VkPresentModeKHR mode = choosePresentMode(modes, options.presentMode);
  const bool imitatesFifo = queuesForRefresh(mode) && limits.currentExtent.width == UINT32_MAX &&
                            std::ranges::count(modes, VK_PRESENT_MODE_MAILBOX_KHR) > 0;
  const VkSwapchainCreateFlagsKHR flags = presentWait2Flags(queue, surface);
  const VkSwapchainCreateInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
      .flags = flags,
      .surface = surface,
      .minImageCount = chooseImageCount(limits, options.images),
      .imageFormat = format.format,
      .imageColorSpace = format.colorSpace,
      .imageExtent = chooseSize(limits, options.size),
      .imageArrayLayers = 1,
      .imageUsage = options.usage | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
      .preTransform = upright ? VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR : limits.currentTransform,
      .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(alphas & (~alphas + 1)),  // opaque is the lowest bit
      .presentMode = imitatesFifo ? VK_PRESENT_MODE_MAILBOX_KHR : mode,
      .clipped = VK_TRUE};
  return Grant{info, {.presentWait2 = flags != 0, .imitatesFifo = imitatesFifo}};
}

}  // namespace renderscale::vulkan

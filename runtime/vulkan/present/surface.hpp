// Fits the host's wishes to what a surface allows.
#pragma once

#include <renderscale/vulkan/swapchain.hpp>

#include "runtime/vulkan/functions.hpp"

namespace renderscale::vulkan {

inline constexpr Status kNoSwapchainExtension{VK_ERROR_EXTENSION_NOT_PRESENT,
                                              "presenting needs VK_KHR_surface and VK_KHR_swapchain"};

constexpr bool queuesForRefresh(VkPresentModeKHR mode) {
  return mode == VK_PRESENT_MODE_FIFO_KHR || mode == VK_PRESENT_MODE_FIFO_RELAXED_KHR;
}

/// The extent is 0 by 0, which no swapchain may have, while the window is minimized.
Expected<VkSwapchainCreateInfoKHR> negotiate(const Functions& vk, VkPhysicalDevice physical, VkSurfaceKHR surface,
                                             const SwapchainOptions& options);

}  // namespace renderscale::vulkan

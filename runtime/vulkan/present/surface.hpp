// Fits the caller's options to what a surface allows.
#pragma once

#include <renderscale/vulkan/swapchain.hpp>

#include "runtime/vulkan/present/queue.hpp"

namespace renderscale::vulkan {

inline constexpr Status kNoSwapchainExtension{VK_ERROR_EXTENSION_NOT_PRESENT,
                                              "presenting needs VK_KHR_surface and VK_KHR_swapchain"};

constexpr bool queuesForRefresh(VkPresentModeKHR mode) {
  return mode == VK_PRESENT_MODE_FIFO_KHR || mode == VK_PRESENT_MODE_FIFO_RELAXED_KHR;
}

struct Grant {
  /// The extent is 0 by 0, which no swapchain may have, while the window is minimized.
  VkSwapchainCreateInfoKHR info;
  SwapchainTraits traits;
};
Expected<Grant> negotiate(const Queue& queue, VkSurfaceKHR surface, const SwapchainOptions& options);

}  // namespace renderscale::vulkan

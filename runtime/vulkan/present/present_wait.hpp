// One interface for VK_KHR_present_wait2 ("the second") and the deprecated VK_KHR_present_wait ("the first").
#pragma once

#include <optional>
#include <span>

#include "runtime/vulkan/present/queue.hpp"

namespace renderscale::vulkan {

/// The flags that a swapchain needs for the second extension. They are 0 if the headers, the device or the surface lack
/// it.
VkSwapchainCreateFlagsKHR presentWait2Flags(const Queue& queue, VkSurfaceKHR surface);

/// Waits for the presents of one swapchain, through the second extension if it can.
class PresentWait {
public:
  PresentWait() = default;
  PresentWait(const Queue& queue, VkSwapchainKHR swapchain, bool createdForSecond);

  [[nodiscard]] bool works() const { return first_ != nullptr || second_ != nullptr; }
  /// The id that the caller gave to the swapchain at this index. It is empty if the info has no ids at all, and 0 if it
  /// has none for this swapchain that can be waited for.
  [[nodiscard]] std::optional<uint64_t> hostsId(const VkPresentInfoKHR& info, size_t index) const;
  /// The structure to chain to a present in order to give it these ids.
  [[nodiscard]] VkPresentIdKHR link(std::span<const uint64_t> ids, const void* next) const;
  [[nodiscard]] VkResult wait(uint64_t id, Duration timeout) const;

private:
  [[nodiscard]] VkStructureType idType() const;

  VkDevice device_ = VK_NULL_HANDLE;
  VkSwapchainKHR swapchain_ = VK_NULL_HANDLE;
  PFN_vkWaitForPresentKHR first_ = nullptr;
  PFN_vkVoidFunction second_ = nullptr;
};

}  // namespace renderscale::vulkan

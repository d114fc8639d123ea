// VK_KHR_present_wait2, and the deprecated VK_KHR_present_wait, behind one face.
#pragma once

#include <optional>
#include <span>

#include "runtime/vulkan/present/queue.hpp"

namespace renderscale::vulkan {

/// What a swapchain must be created with to have the second. 0 if the headers, the device or the surface lack it.
VkSwapchainCreateFlagsKHR presentWait2Flags(const Queue& queue, VkSurfaceKHR surface);

/// Of one swapchain. The second is preferred.
class PresentWait {
public:
  PresentWait() = default;
  PresentWait(const Queue& queue, VkSwapchainKHR swapchain, bool createdForSecond);

  [[nodiscard]] bool works() const { return first_ != nullptr || second_ != nullptr; }
  /// Empty if the info has no ids. 0 if it has none for the swapchain at this index that can be waited for.
  [[nodiscard]] std::optional<uint64_t> hostsId(const VkPresentInfoKHR& info, size_t index) const;
  /// What gives a present these ids.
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

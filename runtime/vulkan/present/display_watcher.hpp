// Tells the pacer when the display shows each frame, by VK_KHR_present_wait.
#pragma once

#include "runtime/vulkan/present/queue.hpp"
#include "runtime/vulkan/present/watcher.hpp"

namespace renderscale::vulkan {

class DisplayWatcher {
public:
  DisplayWatcher(const Queue& queue, Pacer& pacer);

  void watch(FrameId frame, VkSwapchainKHR swapchain, uint64_t presentId);
  /// Once this returns, no swapchain is being waited on.
  void stop() { watcher_.clear(); }

private:
  struct Pending {
    FrameId frame;
    VkSwapchainKHR swapchain;
    uint64_t presentId;
    Time giveUp;
  };

  bool attempt(const Pending& pending, const std::optional<Pending>& next);
  [[nodiscard]] VkResult wait(const Pending& pending, Duration timeout) const;

  const Queue& queue_;
  Pacer& pacer_;
  Watcher<Pending> watcher_;
};

}  // namespace renderscale::vulkan

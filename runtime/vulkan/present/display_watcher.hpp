// Tells the pacer when the display shows each frame, by present wait.
#pragma once

#include "runtime/vulkan/present/present_wait.hpp"
#include "runtime/vulkan/present/watcher.hpp"

namespace renderscale::vulkan {

class DisplayWatcher {
public:
  explicit DisplayWatcher(Pacer& pacer);

  void watch(FrameId frame, const PresentWait& swapchain, uint64_t presentId);
  /// Waits until all frames are shown, but only briefly.
  void catchUp() { watcher_.waitUntilEmpty(kDisplayTimeout); }
  /// Once this returns, no swapchain is being waited on.
  void stop() { watcher_.clear(); }

private:
  struct Pending {
    FrameId frame;
    PresentWait swapchain;
    uint64_t presentId;
    Time giveUp;

    [[nodiscard]] VkResult wait(Duration timeout) const { return swapchain.wait(presentId, timeout); }
  };

  bool attempt(const Pending& pending, const std::optional<Pending>& next);

  Pacer& pacer_;
  Watcher<Pending> watcher_;
};

}  // namespace renderscale::vulkan

// Paces the presents of one device.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include <renderscale/vulkan/presenter.hpp>

#include "layer/pacing/latency_extensions.hpp"
#include "layer/pacing/offers.hpp"

namespace renderscale::layer {

/// If a program has several windows, only one is paced, for as long as that window goes on presenting. Each function
/// may be called from whichever threads Vulkan allows for the call that it hooks.
class PacedDevice {
public:
  /// `vk` holds the next layer's functions.
  PacedDevice(const vulkan::Device& device, const DeviceFunctions& vk, PacingFeatures features);

  [[nodiscard]] const PacingFeatures& features() const { return features_; }
  [[nodiscard]] FrameStarts& starts() { return starts_; }
  /// Call this only if features().lowLatency is set.
  [[nodiscard]] LowLatency& lowLatency() { return *lowLatency_; }
  [[nodiscard]] PacerStatus status() const { return pacer_.status(); }
  /// Returns the latency of a recent frame, or nothing if it isn't known when the program reads input.
  [[nodiscard]] std::optional<Duration> latency() const;

  /// Stops pacing info.oldSwapchain, and returns the create info to give to the driver.
  VkSwapchainCreateInfoKHR beforeSwapchain(VkSwapchainCreateInfoKHR info, Arena& arena);
  void addSwapchain(VkSwapchainKHR swapchain, const VkSwapchainCreateInfoKHR& info);
  /// Call it before the swapchain is destroyed.
  void removeSwapchain(VkSwapchainKHR swapchain);

  /// Call this when an acquire returns. `since` is when it was called, so that the pacer knows how long it blocked.
  void acquired(VkSwapchainKHR swapchain, Time since);
  /// Call this after each of the program's submits.
  void submitted(VkQueue queue);
  /// Presents, and also returns whether the present was paced. If it was, call awaitNextFrame() next.
  std::pair<VkResult, bool> present(VkQueue queue, VkPresentInfoKHR info);
  /// May sleep, so the caller must hold no lock.
  void awaitNextFrame();

private:
  struct Window {
    VkSwapchainKHR swapchain = VK_NULL_HANDLE;
    VkQueue queue = VK_NULL_HANDLE;
    VkPresentModeKHR mode = VK_PRESENT_MODE_FIFO_KHR;
    bool presentWait2 = false;

    friend bool operator==(const Window&, const Window&) = default;
  };

  [[nodiscard]] Window paced() const;
  /// Returns the window to pace among those of this present, if any.
  std::optional<Window> choose(VkQueue queue, const VkPresentInfoKHR& info);
  void pace(const Window& window);
  VkResult presentFrame(VkQueue queue, const VkPresentInfoKHR& info);

  const vulkan::Device device_;
  const PFN_vkQueuePresentKHR present_;
  const PacingFeatures features_;
  Pacer pacer_;
  FrameStarts starts_{pacer_};
  std::optional<LowLatency> lowLatency_;

  /// Guards the presenters. It is held throughout a present, which may block, so submitted() and present() only try to
  /// take it, and go on without pacing if they can't.
  std::mutex presenterMutex_;
  /// Presenters are kept until the device is destroyed. Their destructor waits for the queue to be idle, which isn't
  /// safe while the program may be using that queue.
  std::map<VkQueue, vulkan::Expected<vulkan::Presenter>> presenters_;
  vulkan::Presenter* presenter_ = nullptr;

  mutable std::mutex windowsMutex_;
  std::map<VkSwapchainKHR, Window> windows_;
  Window paced_;
  Time lastPaced_{};
};

}  // namespace renderscale::layer

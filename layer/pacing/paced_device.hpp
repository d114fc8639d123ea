// Paces the presents of one device.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include <renderscale/vulkan/presenter.hpp>

#include "layer/pacing/latency_extensions.hpp"
#include "layer/pacing/offers.hpp"

namespace renderscale::layer {

/// Of several windows it paces one, for as long as that goes on presenting. The calls follow Vulkan's rules on threads.
class PacedDevice {
public:
  /// The functions are the next layer's.
  PacedDevice(const vulkan::Device& device, const DeviceFunctions& vk, PacingFeatures features);

  [[nodiscard]] const PacingFeatures& features() const { return features_; }
  [[nodiscard]] FrameStarts& starts() { return starts_; }
  /// If the program has enabled it.
  [[nodiscard]] LowLatency& lowLatency() { return *lowLatency_; }
  [[nodiscard]] PacerStatus status() const { return pacer_.status(); }
  /// Of a recent frame. Empty if it isn't known when input was read.
  [[nodiscard]] std::optional<Duration> latency() const;

  /// Returns what the driver is to create the swapchain from.
  VkSwapchainCreateInfoKHR beforeSwapchain(VkSwapchainCreateInfoKHR info, Arena& arena);
  void addSwapchain(VkSwapchainKHR swapchain, const VkSwapchainCreateInfoKHR& info);
  /// Call it before the swapchain is destroyed.
  void removeSwapchain(VkSwapchainKHR swapchain);

  /// An acquire that began then has returned.
  void acquired(VkSwapchainKHR swapchain, Time since);
  /// Work was submitted.
  void submitted(VkQueue queue);
  /// Also returns whether it was paced. If so, follow it with awaitNextFrame().
  std::pair<VkResult, bool> present(VkQueue queue, VkPresentInfoKHR info);
  /// May sleep, so hold no lock.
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
  /// The window of this present that is to be paced, if any.
  std::optional<Window> choose(VkQueue queue, const VkPresentInfoKHR& info);
  void pace(const Window& window);
  VkResult presentFrame(VkQueue queue, const VkPresentInfoKHR& info);

  const vulkan::Device device_;
  const PFN_vkQueuePresentKHR present_;
  const PacingFeatures features_;
  Pacer pacer_;
  FrameStarts starts_{pacer_};
  std::optional<LowLatency> lowLatency_;

  /// It is held through a present, which may block, so those who can do without it never wait for it.
  std::mutex presenterMutex_;
  /// One ends by waiting for its queue, which is safe only when the device ends.
  std::map<VkQueue, vulkan::Expected<vulkan::Presenter>> presenters_;
  vulkan::Presenter* presenter_ = nullptr;

  mutable std::mutex windowsMutex_;
  std::map<VkSwapchainKHR, Window> windows_;
  Window paced_;
  Time lastPaced_{};
};

}  // namespace renderscale::layer

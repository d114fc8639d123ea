// A surface that exists only in this process, over a real device. It owns the swapchains, presents on a refresh clock
// in a thread of its own, offers present wait, misbehaves on request, and notes each rule of Vulkan that is broken.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <renderscale/vulkan/device.hpp>

#include "support/device.hpp"

namespace renderscale::test {

/// All of it may change at any time.
struct DisplayBehaviour {
  double refreshRate = 500;
  VkExtent2D size{64, 48};  ///< swapchains of another size are out of date
  std::vector<VkPresentModeKHR> modes{VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_MAILBOX_KHR,
                                      VK_PRESENT_MODE_IMMEDIATE_KHR};

  bool hidden = false;         ///< shows nothing, and so releases nothing
  bool gpuStalled = false;     ///< no work seems to finish
  bool acquireBlocks = true;   ///< if not, it hands out an image that is still in use, and signals the fence later
  bool releasesShown = false;  ///< as a compositor does that copies the image
  bool holdsFences = false;    ///< signals no acquire fence before the next change(), even if the swapchain is gone
  bool sizeless = false;       ///< as on Wayland: it takes any size, and its FIFO mustn't be presented to while hidden
  bool offersPresentWait2 = true;
  bool dropsCompletions = false;
  bool completesAtOnce = false;
  bool alwaysSuboptimal = false;
  // Each of these is used up from the front.
  std::deque<uint32_t> acquireOrder{};
  std::deque<VkResult> acquireResults{};
  std::deque<VkResult> presentResults{};
  std::deque<VkResult> createResults{};
};

struct DisplayRecord {
  std::vector<std::string> violations{};
  size_t presents = 0;
  size_t shown = 0;
  size_t longestQueue = 0;
  size_t swapchainsCreated = 0;
  size_t swapchainsAlive = 0;
  size_t fencesPending = 0;    ///< of acquires and presents, that the host has yet to reset or destroy
  size_t secondWaits = 0;      ///< calls of vkWaitForPresent2KHR
  size_t waitsInProgress = 0;  ///< calls of vkWaitForPresentKHR
  size_t idleWaits = 0;        ///< calls of vkQueueWaitIdle
  size_t blockingCalls = 0;    ///< acquires, and waits for their fences, with a timeout above 0
};

class PresentationEngine;

class VirtualDisplay {
public:
  explicit VirtualDisplay(Device& device, DisplayBehaviour behaviour = {});
  ~VirtualDisplay();

  /// The device, with a vkGetInstanceProcAddr that leads to the virtual displays. Acquiring takes no semaphore.
  [[nodiscard]] vulkan::Device device() const;
  [[nodiscard]] VkSurfaceKHR surface() const;

  void change(const std::function<void(DisplayBehaviour&)>& apply);
  [[nodiscard]] DisplayRecord record() const;

private:
  Device& device_;
  std::unique_ptr<PresentationEngine> engine_;
};

}  // namespace renderscale::test

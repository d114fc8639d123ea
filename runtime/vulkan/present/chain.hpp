// One VkSwapchainKHR, and the objects that live and die with it.
#pragma once

#include <deque>
#include <vector>

#include <renderscale/vulkan/swapchain.hpp>

#include "runtime/vulkan/present/queue.hpp"

namespace renderscale::vulkan {

/// Images are acquired with a fence, and not with a semaphore. A submission that waited on a semaphore would stop the
/// whole queue for as long as the window is hidden, including other windows' work. The wait would also count as GPU
/// time.
///
/// Each image has its own semaphore for presenting. Without present fences, the only proof that a present is over, and
/// its semaphore free, is that the image has been acquired again.
class Chain {
public:
  explicit Chain(const Queue& queue) : queue_(queue) {}
  Chain(const Chain&) = delete;
  Chain& operator=(const Chain&) = delete;
  /// The queue must be done with the chain.
  ~Chain();

  Status create(const VkSwapchainCreateInfoKHR& info);

  /// Returns VK_SUCCESS once image() is available. After VK_TIMEOUT, the next call goes on waiting for the same image.
  VkResult acquire(Duration timeout);
  /// The first half of acquire(): asks for an image, and doesn't wait for the display to release it.
  VkResult request(Duration timeout);
  /// Gives up the image, and returns the info with which to present it. That is valid until the next call.
  VkPresentInfoKHR release();
  /// Takes note of the result of that present.
  void notePresent(VkResult result);

  /// Ends the chain's use. It must not be awaiting an image.
  void retire();
  /// Waits until the queue is done with a retired chain, and the display too if that can be known. False on a timeout.
  [[nodiscard]] bool drains(Duration timeout) const;

  [[nodiscard]] const SwapchainImage* image() const { return stage_ == Stage::Ready ? &images_[index_] : nullptr; }
  [[nodiscard]] bool holdsImage() const { return stage_ != Stage::Idle; }
  [[nodiscard]] bool awaitsImage(Duration timeout = {}) const;
  [[nodiscard]] VkSwapchainKHR handle() const { return handle_; }
  [[nodiscard]] VkFence acquireFence() const { return fence_; }
  [[nodiscard]] uint32_t imageCount() const { return static_cast<uint32_t>(images_.size()); }

  /// Whether an image that was presented has been acquired again. Presents keep their order, so all presents of older
  /// chains are then over too.
  [[nodiscard]] bool hasCycled() const { return cycled_; }
  [[nodiscard]] bool isOutOfDate() const { return outOfDate_; }
  [[nodiscard]] bool isSuboptimal() const { return suboptimal_; }
  /// Whether the chain matched the surface for at least one whole frame. If it never did, an identical new one won't
  /// either.
  [[nodiscard]] bool wasOptimal() const { return wasOptimal_; }

private:
  enum class Stage : uint8_t { Idle, Fenced, Ready, Retired };

  Status createImages(const VkSwapchainCreateInfoKHR& info);
  void note(VkResult result);
  /// It is null if the device has no present fences, or if none could be created.
  VkFence nextPresentFence();
  [[nodiscard]] bool presentsEnd(Duration timeout) const;

  const Queue& queue_;
  VkSwapchainKHR handle_ = VK_NULL_HANDLE;
  VkFence fence_ = VK_NULL_HANDLE;
  std::vector<SwapchainImage> images_;
  std::vector<bool> presented_;
  std::deque<VkFence> presentFences_;      ///< in the order of their presents, which is that of their signals
  VkFence presentFence_ = VK_NULL_HANDLE;  ///< of the present that is being made
#ifdef VK_EXT_swapchain_maintenance1
  VkSwapchainPresentFenceInfoEXT fenceInfo_{VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_FENCE_INFO_EXT, nullptr, 1,
                                            &presentFence_};
#endif
  Stage stage_ = Stage::Idle;
  uint32_t index_ = 0;
  bool cycled_ = false;
  bool outOfDate_ = false;
  bool suboptimal_ = false;
  bool wasOptimal_ = false;
};

}  // namespace renderscale::vulkan

// One VkSwapchainKHR, and the objects that live and die with it.
#pragma once

#include <optional>
#include <vector>

#include <renderscale/vulkan/swapchain.hpp>

#include "runtime/vulkan/present/queue.hpp"

namespace renderscale::vulkan {

/// Images are acquired with a fence and no semaphore. A submission that waited on a semaphore would stop the whole
/// queue for as long as the window is hidden, other windows too, and the wait would count as the GPU's work.
///
/// Each image has its own semaphore for presenting. Only getting the image back shows that its last present is over.
class Chain {
public:
  explicit Chain(const Queue& queue) : queue_(queue) {}
  Chain(const Chain&) = delete;
  Chain& operator=(const Chain&) = delete;
  /// The queue must be done with it.
  ~Chain();

  Status create(const VkSwapchainCreateInfoKHR& info);

  /// VK_SUCCESS once image() is there. After VK_TIMEOUT, the next call carries on with the same image.
  VkResult acquire(Duration timeout);
  /// The first half of acquire(): asks for an image, and doesn't wait for the display to release it.
  VkResult request(Duration timeout);
  /// Gives up the image. The result is good until the next call.
  VkPresentInfoKHR release();
  /// Takes note of a result of acquiring or presenting.
  void note(VkResult result);

  /// Ends its use. It must not be awaiting an image.
  void retire();
  /// Whether the queue is done with a retired chain.
  [[nodiscard]] bool drains(Duration timeout) const;

  [[nodiscard]] const SwapchainImage* image() const { return stage_ == Stage::Ready ? &images_[index_] : nullptr; }
  [[nodiscard]] bool holdsImage() const { return stage_ != Stage::Idle; }
  [[nodiscard]] bool awaitsImage(Duration timeout = {}) const;
  [[nodiscard]] VkSwapchainKHR handle() const { return handle_; }
  [[nodiscard]] VkFence acquireFence() const { return fence_; }
  [[nodiscard]] uint32_t imageCount() const { return static_cast<uint32_t>(images_.size()); }

  /// Whether a present has come full circle. Presents keep their order, so then all of older chains' are over too.
  [[nodiscard]] bool hasCycled() const { return cycled_; }
  [[nodiscard]] bool isOutOfDate() const { return outOfDate_; }
  [[nodiscard]] bool isSuboptimal() const { return suboptimal_; }
  /// Whether it matched the surface for a whole frame. If not, a new one just like it won't either.
  [[nodiscard]] bool wasOptimal() const { return wasOptimal_; }

private:
  enum class Stage : uint8_t { Idle, Fenced, Ready, Retired };

  Status createImages(const VkSwapchainCreateInfoKHR& info);

  const Queue& queue_;
  VkSwapchainKHR handle_ = VK_NULL_HANDLE;
  VkFence fence_ = VK_NULL_HANDLE;
  std::vector<SwapchainImage> images_;
  std::vector<bool> presented_;
  Stage stage_ = Stage::Idle;
  uint32_t index_ = 0;
  bool cycled_ = false;
  bool outOfDate_ = false;
  bool suboptimal_ = false;
  bool wasOptimal_ = false;
};

}  // namespace renderscale::vulkan

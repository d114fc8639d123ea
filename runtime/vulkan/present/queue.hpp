// The caller's device and queue, with the functions that presenting needs.
#pragma once

#include <mutex>
#include <utility>

#include <renderscale/vulkan/presenter.hpp>

#include "runtime/vulkan/functions.hpp"

namespace renderscale::vulkan {

/// Each use of the queue takes the caller's lock.
class Queue {
public:
  static Expected<Queue> load(const Device& device, PresentQueue queue) {
    if (queue.handle == VK_NULL_HANDLE) return Status{kMisuse, "PresentQueue::handle is null"};
    if (!queue.lock != !queue.unlock) return Status{kMisuse, "PresentQueue needs both lock and unlock, or neither"};
    const Expected<Functions> vk = Functions::load(device);
    if (!vk) return vk.error();
    return Queue(*vk, device, std::move(queue));
  }

  [[nodiscard]] bool hasPresentWait() const { return queue_.presentWait && vk.vkWaitForPresentKHR != nullptr; }
  [[nodiscard]] bool hasPresentWait2() const { return queue_.presentWait2; }
  [[nodiscard]] bool hasPresentFences() const { return queue_.presentFences; }

  /// The fence is signalled once all that was submitted before has finished.
  [[nodiscard]] VkResult signal(VkFence fence) const {
    const std::lock_guard guard(*this);
    return vk.vkQueueSubmit(queue_.handle, 0, nullptr, fence);
  }
  [[nodiscard]] VkResult present(const VkPresentInfoKHR& info) const {
    const std::lock_guard guard(*this);
    return vk.vkQueuePresentKHR(queue_.handle, &info);
  }
  /// This fails only if the device is lost, which is as good as idle.
  void waitIdle() const {
    const std::lock_guard guard(*this);
    vk.vkQueueWaitIdle(queue_.handle);
  }

  [[nodiscard]] VkResult createFence(VkFence& fence) const {
    const VkFenceCreateInfo info{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return vk.vkCreateFence(device.handle, &info, nullptr, &fence);
  }
  [[nodiscard]] VkResult reset(VkFence fence) const { return vk.vkResetFences(device.handle, 1, &fence); }
  [[nodiscard]] VkResult wait(VkFence fence, Duration timeout) const {
    return vk.vkWaitForFences(device.handle, 1, &fence, VK_TRUE, static_cast<uint64_t>(timeout.count()));
  }

  void lock() const {
    if (queue_.lock) queue_.lock();
  }
  void unlock() const {
    if (queue_.unlock) queue_.unlock();
  }

  Functions vk;
  Device device;

private:
  Queue(const Functions& functions, const Device& host, PresentQueue queue)
      : vk(functions), device(host), queue_(std::move(queue)) {}

  PresentQueue queue_;
};

}  // namespace renderscale::vulkan

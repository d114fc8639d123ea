// The driver's command buffers, and which of our submissions it has finished.
#pragma once

#include <condition_variable>

#include "layer/objects/gpu.hpp"

namespace renderscale::layer {

/// Every function needs the lock.
class Submissions {
public:
  explicit Submissions(Gpu& gpu) : gpu_(gpu) {}

  /// A command buffer of the next submission, ready for commands. Null if memory has run out.
  VkCommandBuffer begin();
  /// Calls send(fence) with the lock released. Our fence goes with it if the program has none. Otherwise it takes a
  /// submission of its own, which comes only now and then, unless someone may want to wait for this one.
  template <class Send>
  VkResult submit(std::unique_lock<std::mutex>& lock, VkQueue queue, VkFence programs, bool mayBeAwaited, Send send) {
    constexpr uint32_t kMostUnfenced = 4;
    if (!next_) {
      lock.unlock();
      return send(programs);
    }
    VkFence ours = *next_->fence;
    const bool isFenced = programs == VK_NULL_HANDLE || mayBeAwaited || unfenced_ >= kMostUnfenced;
    lock.unlock();
    const VkResult result = send(programs != VK_NULL_HANDLE ? programs : ours);
    VkResult fenced = result;
    if (result == VK_SUCCESS && programs != VK_NULL_HANDLE && isFenced)
      fenced = gpu_.vk.vkQueueSubmit(queue, 0, nullptr, ours);
    lock.lock();
    finish(isFenced && fenced == VK_SUCCESS);
    return result;
  }
  /// Gives up after a while, since that submission may itself be waiting for the caller's thread. If
  /// another thread is still sending it, the lock is released until that is done.
  void await(std::unique_lock<std::mutex>& lock, uint64_t submission);
  /// Frees what the GPU has finished with.
  void collect();

private:
  struct Slot {
    Owned<VkCommandPool> pool;
    Owned<VkFence> fence;
    std::vector<VkCommandBuffer> buffers;
    size_t used = 0;
    uint64_t number = 0;
    bool isFenced = false;
  };

  bool open();
  void finish(bool isFenced);

  Gpu& gpu_;
  std::optional<Slot> next_;
  std::vector<Slot> running_;  ///< the oldest first
  std::vector<Slot> idle_;
  uint32_t unfenced_ = 0;
  std::condition_variable sent_;
};

}  // namespace renderscale::layer

// Provides the real command buffers for replays, and tracks which of the layer's submissions the GPU has finished.
#pragma once

#include <condition_variable>

#include "layer/objects/gpu.hpp"

namespace renderscale::layer {

/// The caller must hold Gpu::mutex for every function.
class Submissions {
public:
  explicit Submissions(Gpu& gpu) : gpu_(gpu) {}

  /// Returns a command buffer for the next submission, ready for commands. Null if memory has run out.
  VkCommandBuffer begin();
  /// Calls send(fence) with the lock released. A submit takes only one fence: `programs` if the program gave one, or
  /// else the layer's. After a submit with the program's fence, the layer's fence needs an extra, empty submit. That is
  /// made only for every fifth such submit in a row, or if `mayBeAwaited` says that await() may be called for this one.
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
  /// Waits until the GPU has finished a submission. Gives up after a few seconds, since the submission may itself be
  /// waiting for the caller's thread. If another thread is still sending the submission, the lock is released until it
  /// is sent.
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

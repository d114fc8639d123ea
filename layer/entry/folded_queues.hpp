// The policy needs work to run in the order in which it is submitted, which is true only on a single queue. So a
// program that asks for other queues gets stand-ins, and all their work is "folded" onto one real queue.
//
// On one queue, a batch that waits for the signal of a later batch would wait for ever. So such a batch is held back,
// with all later batches of its stand-in, until every signal that it waits for has been sent to the real queue or has
// happened. Vulkan allows a wait to be submitted before its signal only for timeline semaphores.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>

#include "layer/objects/gpu.hpp"

namespace renderscale::layer {

struct Device;

/// Gives batches to the real queue. `family` is that of the queue which the program named.
template <class Batch>
using Send = VkResult (*)(Device&, VkQueue real, uint32_t family, std::span<const Batch>, VkFence);

class FoldedQueues {
public:
  FoldedQueues(Device& owner, VkDevice device, const DeviceFunctions& vk);

  VkQueue standIn(uint32_t family, uint32_t index);
  /// For VkSubmitInfo, VkSubmitInfo2 and VkBindSparseInfo.
  template <class Batch>
  VkResult submit(VkQueue standIn, std::span<const Batch> batches, VkFence fence, Send<Batch> send);

  // The borrow functions return the lock of the real queue, which the caller may use while it holds that lock. Those
  // that take a stand-in in `queue` replace it by the real queue.
  std::unique_lock<std::mutex> borrowToPresent(VkQueue& queue);
  /// Waits until the stand-in holds no batches back. Also returns whether the stand-in has presented since the last
  /// borrowEmpty().
  std::pair<std::unique_lock<std::mutex>, bool> borrowEmpty(VkQueue& queue);
  /// Waits until no stand-in holds any batches back.
  std::unique_lock<std::mutex> borrowAllEmpty();

  /// Starts tracking a timeline semaphore. The layer must see all of its signals, or a batch could be held for ever.
  /// Waits for a semaphore that isn't tracked never hold a batch back.
  void watch(VkSemaphore semaphore);
  void forget(VkSemaphore semaphore);
  /// Call this after the program has signalled a semaphore from the CPU. It sends the batches held for that signal.
  VkResult signalled();

  uint64_t& privateData(uint64_t standIn, VkPrivateDataSlot slot);

private:
  using Values = std::vector<std::pair<VkSemaphore, uint64_t>>;

  struct Held {
    Values waits;
    Values signals;
    Arena copy;
    std::function<VkResult()> send;
  };
  struct Queue {
    void* loaderData = nullptr;  ///< the loader expects this first in every dispatchable object
    uint32_t family = 0;
    bool hasPresented = false;
    std::deque<Held> held;
  };

  static Queue& of(VkQueue standIn) { return *reinterpret_cast<Queue*>(standIn); }
  bool areOnTheWay(const Values& waits);
  void noteSignals(const Values& signals);
  /// Sends every held batch whose waits now have their signals on the way.
  VkResult release();

  Device& owner_;
  VkDevice device_;
  const DeviceFunctions& vk_;
  VkQueue real_ = VK_NULL_HANDLE;

  std::mutex mutex_;  ///< guards the real queue, and the next three members
  std::condition_variable released_;
  std::map<std::pair<uint32_t, uint32_t>, Queue> queues_;
  Values scratch_;

  /// Guards the members below. It is separate from mutex_, which is held throughout a present and so can block for
  /// long.
  std::mutex notesMutex_;
  std::unordered_map<VkSemaphore, uint64_t> highestSignals_;
  std::map<std::pair<uint64_t, VkPrivateDataSlot>, uint64_t> privateData_;
};

}  // namespace renderscale::layer

// Only on one queue is the order of submission that of execution, which the policy counts on. So a program that asks
// for other queues gets stand-ins, and all their work goes to one real queue.
//
// There, a batch that waits for a later one's signal would wait for ever. So it is held, with those behind it, until
// each of its waits has a signal on the way. Only a timeline semaphore may be waited for that early.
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

  // These replace a stand-in by the real queue, which is the caller's while it has the lock.
  std::unique_lock<std::mutex> borrowToPresent(VkQueue& queue);
  /// Waits until it holds nothing. Also returns whether it has presented since the last time.
  std::pair<std::unique_lock<std::mutex>, bool> borrowEmpty(VkQueue& queue);
  /// Waits until no queue holds anything.
  std::unique_lock<std::mutex> borrowAllEmpty();

  /// For a timeline semaphore whose every signal we will see. Nothing is held for any other.
  void watch(VkSemaphore semaphore);
  void forget(VkSemaphore semaphore);
  /// After the program has signalled a semaphore from the CPU.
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
  /// Sends all that need no longer be held.
  VkResult release();

  Device& owner_;
  VkDevice device_;
  const DeviceFunctions& vk_;
  VkQueue real_ = VK_NULL_HANDLE;

  std::mutex mutex_;  ///< for the real queue, and what follows
  std::condition_variable released_;
  std::map<std::pair<uint32_t, uint32_t>, Queue> queues_;
  Values scratch_;

  std::mutex notesMutex_;  ///< for what follows, which must not wait for a present
  std::unordered_map<VkSemaphore, uint64_t> highestSignals_;
  std::map<std::pair<uint64_t, VkPrivateDataSlot>, uint64_t> privateData_;
};

}  // namespace renderscale::layer

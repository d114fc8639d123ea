#include "layer/entry/folded_queues.hpp"

#include "layer/vulkan/command_list.hpp"

namespace renderscale::layer {
namespace {

enum class Side : uint8_t { Waits, Signals };

/// Fills `out` with the semaphores that a batch waits for or signals, each with its value. Binary semaphores have no
/// meaningful value, and may be missing from the list.
template <class Batch, class Values>
const Values& listValues(const Batch& batch, Side side, Values& out) {
  out.clear();
  const bool waits = side == Side::Waits;
  if constexpr (std::is_same_v<Batch, VkSubmitInfo2>) {
    for (const VkSemaphoreSubmitInfo& each :
         waits ? std::span(batch.pWaitSemaphoreInfos, batch.waitSemaphoreInfoCount)
               : std::span(batch.pSignalSemaphoreInfos, batch.signalSemaphoreInfoCount))
      out.emplace_back(each.semaphore, each.value);
  } else if (const auto* timeline = findIn<VkTimelineSemaphoreSubmitInfo>(batch.pNext)) {
    const VkSemaphore* semaphores = waits ? batch.pWaitSemaphores : batch.pSignalSemaphores;
    const uint64_t* values = waits ? timeline->pWaitSemaphoreValues : timeline->pSignalSemaphoreValues;
    const uint32_t count = waits ? std::min(batch.waitSemaphoreCount, timeline->waitSemaphoreValueCount)
                                 : std::min(batch.signalSemaphoreCount, timeline->signalSemaphoreValueCount);
    for (uint32_t i = 0; values != nullptr && i < count; ++i) out.emplace_back(semaphores[i], values[i]);
  }
  return out;
}

}  // namespace

FoldedQueues::FoldedQueues(Device& owner, VkDevice device, const DeviceFunctions& vk)
    : owner_(owner), device_(device), vk_(vk) {
  vk.vkGetDeviceQueue(device, kQueueFamily, 0, &real_);
  // The loader puts its dispatch pointer only into queues that the program gets. The layers beneath us need that
  // pointer in this queue too.
  *reinterpret_cast<void**>(real_) = *reinterpret_cast<void**>(device);
}

VkQueue FoldedQueues::standIn(uint32_t family, uint32_t index) {
  const std::scoped_lock lock(mutex_);
  const auto known = queues_.try_emplace({family, index}, Queue{*reinterpret_cast<void**>(device_), family}).first;
  return reinterpret_cast<VkQueue>(&known->second);
}

bool FoldedQueues::areOnTheWay(const Values& waits) {
  const std::scoped_lock lock(notesMutex_);
  return std::ranges::all_of(waits, [&](const auto& wait) {
    const auto highest = highestSignals_.find(wait.first);
    if (highest == highestSignals_.end() || highest->second >= wait.second) return true;
    uint64_t now = 0;
    // A lost device signals nothing any more. The batch is then let through, so that its submit reports the loss.
    return vk_.vkGetSemaphoreCounterValue(device_, wait.first, &now) != VK_SUCCESS || now >= wait.second;
  });
}

void FoldedQueues::noteSignals(const Values& signals) {
  const std::scoped_lock lock(notesMutex_);
  for (const auto& [semaphore, value] : signals) {
    const auto highest = highestSignals_.find(semaphore);
    if (highest != highestSignals_.end()) highest->second = std::max(highest->second, value);
  }
}

VkResult FoldedQueues::release() {
  VkResult result = VK_SUCCESS;
  for (bool hasSent = true; std::exchange(hasSent, false);) {
    for (auto& [place, queue] : queues_) {
      for (; !queue.held.empty() && areOnTheWay(queue.held.front().waits); queue.held.pop_front()) {
        noteSignals(queue.held.front().signals);
        result = std::min(result, queue.held.front().send());
        hasSent = true;
      }
    }
    if (hasSent) released_.notify_all();
  }
  return result;
}

template <class Batch>
VkResult FoldedQueues::submit(VkQueue standIn, std::span<const Batch> batches, VkFence fence, Send<Batch> send) {
  const std::scoped_lock lock(mutex_);
  // Another thread may have signalled a semaphore from the CPU, and still be waiting for the lock in signalled().
  if (const VkResult result = release(); result != VK_SUCCESS) return result;
  Queue& queue = of(standIn);
  size_t ready = 0;
  while (queue.held.empty() && ready < batches.size() && areOnTheWay(listValues(batches[ready], Side::Waits, scratch_)))
    noteSignals(listValues(batches[ready++], Side::Signals, scratch_));
  const bool isAllReady = queue.held.empty() && ready == batches.size();
  if (isAllReady || ready != 0) {
    const VkResult result =
        send(owner_, real_, queue.family, batches.first(ready), isAllReady ? fence : VK_NULL_HANDLE);
    if (result != VK_SUCCESS) return result;
  }

  const auto hold = [&](std::span<const Batch> some, VkFence itsFence) {
    Held& held = queue.held.emplace_back();
    for (const Batch& batch : some) {
      listValues(batch, Side::Waits, held.waits);
      listValues(batch, Side::Signals, held.signals);
    }
    const std::span<const Batch> copy(deepCopy(held.copy, some.data(), some.size()), some.size());
    held.send = [=, this, family = queue.family] { return send(owner_, real_, family, copy, itsFence); };
  };
  // Each batch is held separately. The second may wait for work on another queue, which in turn waits for the first.
  for (size_t i = ready; i < batches.size(); ++i)
    hold(batches.subspan(i, 1), i + 1 == batches.size() ? fence : VK_NULL_HANDLE);
  if (batches.empty() && !isAllReady) hold({}, fence);
  return release();
}

template VkResult FoldedQueues::submit(VkQueue, std::span<const VkSubmitInfo>, VkFence, Send<VkSubmitInfo>);
template VkResult FoldedQueues::submit(VkQueue, std::span<const VkSubmitInfo2>, VkFence, Send<VkSubmitInfo2>);
template VkResult FoldedQueues::submit(VkQueue, std::span<const VkBindSparseInfo>, VkFence, Send<VkBindSparseInfo>);

std::unique_lock<std::mutex> FoldedQueues::borrowToPresent(VkQueue& queue) {
  std::unique_lock lock(mutex_);
  release();
  of(std::exchange(queue, real_)).hasPresented = true;
  return lock;
}

std::pair<std::unique_lock<std::mutex>, bool> FoldedQueues::borrowEmpty(VkQueue& queue) {
  std::unique_lock lock(mutex_);
  Queue& standIn = of(std::exchange(queue, real_));
  released_.wait(lock, [&] { return standIn.held.empty(); });
  return {std::move(lock), std::exchange(standIn.hasPresented, false)};
}

std::unique_lock<std::mutex> FoldedQueues::borrowAllEmpty() {
  std::unique_lock lock(mutex_);
  released_.wait(
      lock, [&] { return std::ranges::all_of(queues_, [](const auto& each) { return each.second.held.empty(); }); });
  return lock;
}

void FoldedQueues::watch(VkSemaphore semaphore) {
  const std::scoped_lock lock(notesMutex_);
  highestSignals_[semaphore] = 0;
}

void FoldedQueues::forget(VkSemaphore semaphore) {
  const std::scoped_lock lock(notesMutex_);
  highestSignals_.erase(semaphore);
}

VkResult FoldedQueues::signalled() {
  const std::scoped_lock lock(mutex_);
  return release();
}

uint64_t& FoldedQueues::privateData(uint64_t standIn, VkPrivateDataSlot slot) {
  const std::scoped_lock lock(notesMutex_);
  return privateData_[{standIn, slot}];
}

}  // namespace renderscale::layer

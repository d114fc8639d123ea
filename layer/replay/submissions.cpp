#include "layer/replay/submissions.hpp"

namespace renderscale::layer {

bool Submissions::open() {
  const DeviceFunctions& vk = gpu_.vk;
  collect();
  Slot slot;
  if (!idle_.empty()) {
    slot = std::move(idle_.back());
    idle_.pop_back();
    if (slot.isFenced) vk.vkResetFences(gpu_.device, 1, &*slot.fence);
    slot.used = 0;
    if (vk.vkResetCommandPool(gpu_.device, *slot.pool, 0) != VK_SUCCESS) return false;
  } else {
    const VkCommandPoolCreateInfo pool{.flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, .queueFamilyIndex = kQueueFamily};
    if (gpu_.create(slot.pool, vk.vkCreateCommandPool, vk.vkDestroyCommandPool, pool) != VK_SUCCESS ||
        gpu_.create(slot.fence, vk.vkCreateFence, vk.vkDestroyFence, VkFenceCreateInfo{}) != VK_SUCCESS) {
      return false;
    }
  }
  next_ = std::move(slot);
  return true;
}

VkCommandBuffer Submissions::begin() {
  if (!next_ && !open()) return VK_NULL_HANDLE;
  if (next_->used == next_->buffers.size()) {
    const auto info = typed(VkCommandBufferAllocateInfo{.commandPool = *next_->pool, .commandBufferCount = 1});
    VkCommandBuffer commands = VK_NULL_HANDLE;
    if (gpu_.vk.vkAllocateCommandBuffers(gpu_.device, &info, &commands) != VK_SUCCESS) return VK_NULL_HANDLE;
    // The loader puts its dispatch pointer only into command buffers that the program allocates. The layers beneath us
    // need that pointer in this one too.
    *reinterpret_cast<void**>(commands) = *reinterpret_cast<void**>(gpu_.device);
    next_->buffers.push_back(commands);
  }
  VkCommandBuffer commands = next_->buffers[next_->used++];
  const auto info = typed(VkCommandBufferBeginInfo{.flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT});
  return gpu_.vk.vkBeginCommandBuffer(commands, &info) == VK_SUCCESS ? commands : VK_NULL_HANDLE;
}

void Submissions::finish(bool isFenced) {
  next_->number = gpu_.submission++;
  next_->isFenced = isFenced;
  unfenced_ = isFenced ? 0 : unfenced_ + 1;
  running_.push_back(std::move(*next_));
  next_.reset();
  sent_.notify_all();
  static_cast<void>(gpu_.context.advance(gpu_.submission, gpu_.firstUnfinished));
}

void Submissions::collect() {
  auto end = running_.begin();
  for (auto slot = running_.begin(); slot != running_.end(); ++slot) {
    if (!slot->isFenced) continue;
    if (gpu_.vk.vkGetFenceStatus(gpu_.device, *slot->fence) != VK_SUCCESS) break;
    gpu_.firstUnfinished = slot->number + 1;
    end = slot + 1;
  }
  std::move(running_.begin(), end, std::back_inserter(idle_));
  running_.erase(running_.begin(), end);
  static_cast<void>(gpu_.context.advance(gpu_.submission, gpu_.firstUnfinished));
}

void Submissions::await(std::unique_lock<std::mutex>& lock, uint64_t submission) {
  constexpr uint64_t kMostNanoseconds = 2'000'000'000;
  if (gpu_.hasFinished(submission)) return;
  sent_.wait_for(lock, std::chrono::nanoseconds(kMostNanoseconds), [&] { return submission < gpu_.submission; });
  const auto slot =
      std::ranges::find_if(running_, [&](const Slot& each) { return each.isFenced && each.number >= submission; });
  if (slot != running_.end()) gpu_.vk.vkWaitForFences(gpu_.device, 1, &*slot->fence, VK_TRUE, kMostNanoseconds);
  collect();
}

}  // namespace renderscale::layer

#include "runtime/vulkan/present/gpu_watcher.hpp"

namespace renderscale::vulkan {

GpuWatcher::GpuWatcher(const Queue& queue, Pacer& pacer)
    : queue_(queue), pacer_(pacer), watcher_([this](const Pending& pending, auto&) { return attempt(pending); }) {}

GpuWatcher::~GpuWatcher() {
  queue_.waitIdle();
  for (const Pending& pending : watcher_.clear()) attempt(pending);
  for (VkFence fence : spareFences_) queue_.vk.vkDestroyFence(queue_.device.handle, fence, nullptr);
}

Status GpuWatcher::watch(FrameId frame, Work work) {
  VkFence fence = VK_NULL_HANDLE;
  VkResult result = takeFence(fence);
  if (result == VK_SUCCESS) result = queue_.signal(fence);
  if (result == VK_SUCCESS) {
    watcher_.add({frame, work, fence});
    return {};
  }
  queue_.vk.vkDestroyFence(queue_.device.handle, fence, nullptr);
  report(frame, work);  // or the pacer would wait in vain
  return {result, "the frame's fence could not be submitted"};
}

bool GpuWatcher::attempt(const Pending& pending) {
  // An error also ends the wait. The caller will hear of it from its own next submission.
  if (queue_.wait(pending.fence, kDisplayTimeout) == VK_TIMEOUT) return false;
  report(pending.frame, pending.work);
  giveBack(pending.fence);
  return true;
}

void GpuWatcher::report(FrameId frame, Work work) {
  if (work == Work::Frame) {
    pacer_.gpuFinished(frame);
  } else {
    pacer_.partFinished(frame);
  }
}

VkResult GpuWatcher::takeFence(VkFence& fence) {
  const std::lock_guard lock(mutex_);
  if (spareFences_.empty()) {
    // Reserve the room here, since the watcher's thread could not report that the heap has run out.
    spareFences_.reserve(++fencesMade_);
    return queue_.createFence(fence);
  }
  fence = spareFences_.back();
  spareFences_.pop_back();
  return queue_.reset(fence);
}

void GpuWatcher::giveBack(VkFence fence) {
  const std::lock_guard lock(mutex_);
  spareFences_.push_back(fence);
}

}  // namespace renderscale::vulkan

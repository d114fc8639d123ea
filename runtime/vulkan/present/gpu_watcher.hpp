// Tells the pacer when the GPU finishes each frame.
#pragma once

#include <mutex>
#include <vector>

#include "runtime/vulkan/present/queue.hpp"
#include "runtime/vulkan/present/watcher.hpp"

namespace renderscale::vulkan {

class GpuWatcher {
public:
  GpuWatcher(const Queue& queue, Pacer& pacer);
  ~GpuWatcher();

  enum class Work : uint8_t { Frame, Part };
  /// Reports to the pacer once everything that the queue has been given so far has finished.
  Status watch(FrameId frame, Work work);

private:
  struct Pending {
    FrameId frame;
    Work work;
    VkFence fence;
  };

  bool attempt(const Pending& pending);
  void report(FrameId frame, Work work);
  VkResult takeFence(VkFence& fence);
  void giveBack(VkFence fence);

  const Queue& queue_;
  Pacer& pacer_;
  std::mutex mutex_;
  std::vector<VkFence> spareFences_;
  size_t fencesMade_ = 0;
  Watcher<Pending> watcher_;
};

}  // namespace renderscale::vulkan

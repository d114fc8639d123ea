// Keeps a real GPU busy for as long as it is told.
#pragma once

#include <vector>

#include <renderscale/pacing.hpp>

#include "support/pass.hpp"

namespace renderscale::bench {

class GpuLoad {
public:
  /// The frames that it can have under way. They are all that holds back a loop with no pacing.
  static constexpr size_t kSlots = 6;

  explicit GpuLoad(test::Device& device);
  ~GpuLoad();

  /// Finds how fast the GPU is, on work of about this length. It keeps the GPU busy, so that its clock is up.
  void calibrate(Duration work);
  /// Waits until submit() can go ahead.
  void waitForSlot();
  /// The semaphore may be null.
  void submit(Duration work, VkSemaphore signal);
  /// Waits for all work. Returns how long each submission since the last call took, by the GPU's timestamps.
  std::vector<Duration> finish();

private:
  struct Slot {
    test::Buffer steps;
    test::Pipeline pipeline;
    test::Owned<VkQueryPool> timestamps;
    test::Buffer ticks;
    test::Owned<VkFence> fence;
    VkCommandBuffer commands = VK_NULL_HANDLE;
  };

  Slot makeSlot(const test::Shader& shader);
  void collectOldest();

  test::Device& device_;
  test::Owned<VkCommandPool> pool_;
  std::vector<Slot> slots_;
  double stepsPerMs_ = 10;
  size_t submitted_ = 0;
  std::vector<Duration> measured_;
};

}  // namespace renderscale::bench

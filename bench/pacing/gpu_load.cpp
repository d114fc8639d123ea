#include "bench/pacing/gpu_load.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "support/pacing/load.hpp"

namespace renderscale::bench {
namespace {

using namespace test;

// Many groups, because llvmpipe ends any loop after 65,535 steps.
constexpr uint32_t kGroups = 512;
constexpr const char* kShader = R"(#version 450
  layout(local_size_x = 64) in;
  layout(binding = 0) buffer Work { uint steps; uint sink; };
  void main() {
    uint x = gl_GlobalInvocationID.x;
    for (uint i = 0, n = steps; i < n; ++i) x = (x ^ (x >> 7)) * 2654435761u + i;
    if (x == 1) sink = x;
  })";

}  // namespace

GpuLoad::GpuLoad(Device& device) : device_(device), pool_(device.commandPool()) {
  const Shader shader{Stage::Compute, compile(Stage::Compute, kShader)};
  for (size_t i = 0; i < kSlots; ++i) slots_.push_back(makeSlot(shader));
}

GpuLoad::~GpuLoad() { vkQueueWaitIdle(device_.queue()); }

GpuLoad::Slot GpuLoad::makeSlot(const Shader& shader) {
  const Buffer steps(device_, Bytes(8), Memory::Mappable);
  Slot slot{
      steps,
      Pipeline(device_, {.shaders = {shader}, .descriptors = {storageBuffer(0, steps)}, .groups = {kGroups, 1, 1}}),
      device_.timestampPool(), Buffer(device_, Bytes(2 * sizeof(uint64_t)), Memory::Mappable),
      device_.create(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO})};
  slot.commands = device_.recordIn(pool_.get(), [&](VkCommandBuffer commands) {
    recordTimed(commands, slot.timestamps.get(), [&](VkCommandBuffer) { slot.pipeline.record(commands); });
    // Not vkGetQueryPoolResults, in which lavapipe waits for all frames.
    vkCmdCopyQueryPoolResults(commands, slot.timestamps.get(), 0, 2, slot.ticks.handle(), 0, sizeof(uint64_t),
                              VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
  });
  return slot;
}

void GpuLoad::calibrate(Duration work) {
  constexpr int kRounds = 8;
  constexpr double kMostGrowth = 30;
  for (int round = 0; round < kRounds; ++round) {
    for (size_t i = 0; i < kSlots; ++i) submit(work, VK_NULL_HANDLE);
    std::vector<Duration> times = finish();
    std::ranges::sort(times);
    stepsPerMs_ *= std::min(toMs(work) / toMs(times[kSlots / 2]), kMostGrowth);
  }
}

void GpuLoad::waitForSlot() {
  if (submitted_ - measured_.size() == kSlots) collectOldest();
}

void GpuLoad::submit(Duration work, VkSemaphore signal) {
  waitForSlot();
  const Slot& slot = slots_[submitted_++ % kSlots];
  slot.steps.write(toBytes(std::array{static_cast<uint32_t>(toMs(work) * stepsPerMs_)}));
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &slot.commands,
                          .signalSemaphoreCount = signal != VK_NULL_HANDLE ? 1U : 0U,
                          .pSignalSemaphores = &signal};
  check(vkQueueSubmit(device_.queue(), 1, &info, slot.fence.get()));
}

std::vector<Duration> GpuLoad::finish() {
  while (measured_.size() < submitted_) collectOldest();
  submitted_ = 0;
  return std::exchange(measured_, {});
}

void GpuLoad::collectOldest() {
  const Slot& slot = slots_[measured_.size() % kSlots];
  VkFence fence = slot.fence.get();
  check(vkWaitForFences(device_.handle(), 1, &fence, VK_TRUE, UINT64_MAX));
  check(vkResetFences(device_.handle(), 1, &fence));
  const auto ticks = fromBytes<uint64_t>(slot.ticks.read());
  const double msPerTick = 1e-6 * device_.properties().limits.timestampPeriod;
  measured_.push_back(fromMs(static_cast<double>(ticks[1] - ticks[0]) * msPerTick));
}

}  // namespace renderscale::bench

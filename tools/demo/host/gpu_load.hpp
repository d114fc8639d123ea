// Keeps the GPU busy for a given time each frame, as a heavier game would. It finds the amount of work by timestamps,
// since devices differ by a factor of thousands.
#pragma once

#include "host/queries.hpp"

namespace renderscale::demo {

class GpuLoad {
public:
  explicit GpuLoad(Gpu& gpu);

  /// At most once for each of the GPU's frames, outside a render pass.
  void record(float milliseconds);
  /// What the latest load that has finished really took.
  [[nodiscard]] double measuredMilliseconds() const { return measured_; }

private:
  struct Run {
    Queries timestamps;
    uint32_t groups = 0;
  };

  void learnFrom(const Run& run);

  Gpu& gpu_;
  MappedBuffer sink_;
  Owned<VkDescriptorSetLayout> setLayout_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkPipeline> pipeline_;
  std::array<Run, Gpu::kQueueLength> runs_;
  size_t turn_ = 0;
  double groupsPerMillisecond_ = 1;
  double measured_ = 0;
};

}  // namespace renderscale::demo

#include "host/gpu_load.hpp"

#include "host/pipelines.hpp"
#include "spirv.hpp"

namespace renderscale::demo {
namespace {

constexpr VkDescriptorSetLayoutBinding kSink{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT};
constexpr uint32_t kLongestRow = 4096;  // of groups
/// One bad timestamp must not make a frame that takes minutes.
constexpr double kFastestGrowth = 4;

}  // namespace

GpuLoad::GpuLoad(Gpu& gpu)
    : gpu_(gpu),
      sink_(gpu.createBuffer(sizeof(uint32_t), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)),
      setLayout_(createSetLayout(gpu, {&kSink, 1})),
      layout_(createLayout(gpu, std::array{setLayout_.get()})),
      pipeline_(createKernel(gpu, layout_.get(), spirv::load_comp)) {
  for (Run& run : runs_) run.timestamps = Queries(gpu, VK_QUERY_TYPE_TIMESTAMP, 2);
}

void GpuLoad::learnFrom(const Run& run) {
  measured_ = 0;
  if (run.groups == 0) return;
  const std::array ticks{run.timestamps.result(0), run.timestamps.result(1)};
  if (ticks[1] <= ticks[0]) return;  // the counter has wrapped
  measured_ = static_cast<double>(ticks[1] - ticks[0]) * gpu_.properties().limits.timestampPeriod / 1e6;
  groupsPerMillisecond_ = std::min(run.groups / measured_, groupsPerMillisecond_ * kFastestGrowth);
}

void GpuLoad::record(float milliseconds) {
  turn_ = (turn_ + 1) % runs_.size();
  Run& run = runs_[turn_];
  learnFrom(run);
  run.groups = static_cast<uint32_t>(std::ceil(milliseconds * groupsPerMillisecond_));
  if (run.groups == 0) return;

  VkDescriptorSet set = gpu_.allocateSet(setLayout_.get());
  const VkDescriptorBufferInfo sink{sink_.handle.get(), 0, VK_WHOLE_SIZE};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set,
                                   .descriptorCount = 1,
                                   .descriptorType = kSink.descriptorType,
                                   .pBufferInfo = &sink};
  vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);

  VkCommandBuffer commands = gpu_.commands();
  run.timestamps.reset(commands);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.get());
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_.get(), 0, 1, &set, 0, nullptr);
  vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, run.timestamps.pool(), 0);
  fullBarrier(commands);  // or the timestamp may be taken after the work, which would then seem free
  const uint32_t rows = (run.groups + kLongestRow - 1) / kLongestRow;
  vkCmdDispatch(commands, run.groups / rows, rows, 1);
  vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, run.timestamps.pool(), 1);
  fullBarrier(commands);
  run.timestamps.copyOut(commands);
}

}  // namespace renderscale::demo

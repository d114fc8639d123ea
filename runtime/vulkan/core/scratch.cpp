#include "runtime/vulkan/core/scratch.hpp"

#include "runtime/vulkan/core/formats.hpp"

namespace renderscale::vulkan {
namespace {

constexpr uint32_t kResample[]{
#include "runtime/vulkan/shaders/spirv/resample.comp.inc"
};
constexpr uint32_t kScaleGroups[]{
#include "runtime/vulkan/shaders/spirv/scale_groups.comp.inc"
};
constexpr uint32_t kScaleCounts[]{
#include "runtime/vulkan/shaders/spirv/scale_counts.comp.inc"
};
constexpr uint32_t kConstantBytes = 64;

}  // namespace

Status Scratch::create() {
  constexpr VkBufferUsageFlags kScratchUsage =
      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  RENDERSCALE_TRY(
      gpu_.createBuffer(buffer_, kTarget + kBandBytes, kScratchUsage, /*mapped=*/false, "renderscale scratch"));
  RENDERSCALE_TRY(
      gpu_.createSetLayout(setLayout_, {{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT}}));
  RENDERSCALE_TRY(gpu_.createSet(set_, setLayout_));
  const VkDescriptorBufferInfo whole{buffer(), 0, VK_WHOLE_SIZE};
  gpu_.writeDescriptor(set_, setLayout_.bindings[0], &whole);
  RENDERSCALE_TRY(gpu_.createPipelineLayout(layout_, setLayout_, {VK_SHADER_STAGE_COMPUTE_BIT, 0, kConstantBytes}));
  for (uint32_t bytes = 1; bytes <= 4 && gpu_.mayBeConditional; bytes *= 2) {
    RENDERSCALE_TRY(
        gpu_.createImage(sieves_[bytes / 2], flatImage(unsignedFormat(bytes), kSieveSize), "renderscale sieve"));
  }
  RENDERSCALE_TRY(createKernel(Kernel::Resample, kResample, "renderscale resample"));
  RENDERSCALE_TRY(createKernel(Kernel::ScaleCounts, kScaleCounts, "renderscale occlusion counts"));
  return createKernel(Kernel::ScaleGroups, kScaleGroups, "renderscale indirect groups");
}

Status Scratch::createKernel(Kernel kernel, std::span<const uint32_t> words, const char* purpose) {
  return gpu_.createKernel(kernels_[static_cast<size_t>(kernel)], words, *layout_, purpose);
}

void Scratch::waitForLastUse(VkCommandBuffer commands) const {
  gpu_.barrier(commands, kTransferStage | kComputeStage, kTransferStage);
}

void Scratch::run(VkCommandBuffer commands, Kernel kernel, std::span<const uint32_t> constants, uint32_t groups) const {
  const Functions& vk = gpu_.vk;
  gpu_.barrier(commands, kTransferStage | kComputeStage, kComputeStage);
  vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, *kernels_[static_cast<size_t>(kernel)]);
  vk.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, *layout_, 0, 1, &set_.handle, 0, nullptr);
  vk.vkCmdPushConstants(commands, *layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, 4 * countOf(constants), constants.data());
  vk.vkCmdDispatch(commands, groups, 1, 1);
  gpu_.barrier(commands, kComputeStage, kTransferStage);
}

}  // namespace renderscale::vulkan

// The pipelines of a shader's versions, which share one layout and one render pass.
#pragma once

#include "tools/verify/memory.hpp"

namespace renderscale::verify {

/// One image of the render pass.
struct Attachment {
  std::string name;
  ImageShape shape;       ///< without a size
  uint32_t channels = 0;  ///< a bit for each channel that the shader declares; none for an input attachment
  Place place{};          ///< an input attachment's descriptor
};

class Pipelines {
public:
  /// The arguments must outlive this object. Throws Unrunnable if the device can't run such a shader.
  Pipelines(Device& device, const Interface& shared, std::span<const Specialization> specialization);

  VkPipeline compile(const Words& words);

  Objects objects;
  const Interface& interface;
  std::vector<VkDescriptorSetLayout> setLayouts;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkRenderPass renderPass = VK_NULL_HANDLE;  ///< none for a kernel
  std::vector<Attachment> attachments;

private:
  void createLayout();
  void createRenderPass();
  VkPipelineShaderStageCreateInfo stageOf(const Words& words, VkShaderStageFlagBits stage, const char* entryPoint);
  VkPipeline compileGraphics(const VkPipelineShaderStageCreateInfo& fragment);

  Device& device_;
  std::span<const Specialization> specialization_;
  uint32_t colorCount_ = 0;
};

}  // namespace renderscale::verify

// Vulkan's pipelines and their layouts, from the little that varies.
#pragma once

#include "game/console.hpp"
#include "host/gpu.hpp"

namespace renderscale::demo {

VkFormat vulkanFormat(std::optional<console::Format> format);

Owned<VkDescriptorSetLayout> createSetLayout(const Gpu& gpu, std::span<const VkDescriptorSetLayoutBinding> bindings);
/// With the console's constants, for all stages.
Owned<VkPipelineLayout> createLayout(const Gpu& gpu, std::span<const VkDescriptorSetLayout> sets);

/// For dynamic rendering, with a dynamic viewport and scissor.
Owned<VkPipeline> createPipeline(const Gpu& gpu, VkPipelineLayout layout, const console::DrawProgram& program);
Owned<VkPipeline> createKernel(const Gpu& gpu, VkPipelineLayout layout, console::Spirv code);

}  // namespace renderscale::demo

#include "host/pipelines.hpp"

#include <vector>

namespace renderscale::demo {
namespace {

/// The stages of one pipeline, and the modules that they point to.
struct Stages {
  void add(const Gpu& gpu, VkShaderStageFlagBits stage, console::Spirv code) {
    if (code.empty()) return;
    modules.push_back(gpu.create(vkCreateShaderModule, vkDestroyShaderModule,
                                 {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, {}, 0, code.size_bytes(), code.data()}));
    infos.push_back({VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, {}, 0, stage, modules.back().get(), "main"});
  }

  std::vector<Owned<VkShaderModule>> modules;
  std::vector<VkPipelineShaderStageCreateInfo> infos;
};

Owned<VkPipeline> compile(const Gpu& gpu, auto createPipelines, const auto& info) {
  VkPipeline pipeline = VK_NULL_HANDLE;
  must(createPipelines(gpu.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  return gpu.own(pipeline, vkDestroyPipeline);
}

}  // namespace

VkFormat vulkanFormat(std::optional<console::Format> format) {
  if (!format) return VK_FORMAT_UNDEFINED;
  switch (*format) {
    case console::Format::Color:
    case console::Format::Sprites: return VK_FORMAT_R8G8B8A8_UNORM;
    case console::Format::Hdr: return VK_FORMAT_R16G16B16A16_SFLOAT;
    case console::Format::Float: return VK_FORMAT_R32_SFLOAT;
    case console::Format::Depth: return VK_FORMAT_D32_SFLOAT;
    case console::Format::Shadow: return VK_FORMAT_D16_UNORM;
  }
  return VK_FORMAT_UNDEFINED;
}

Owned<VkDescriptorSetLayout> createSetLayout(const Gpu& gpu, std::span<const VkDescriptorSetLayoutBinding> bindings) {
  const auto count = static_cast<uint32_t>(bindings.size());
  return gpu.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                    {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, count, bindings.data()});
}

Owned<VkPipelineLayout> createLayout(const Gpu& gpu, std::span<const VkDescriptorSetLayout> sets) {
  const VkPushConstantRange constants{VK_SHADER_STAGE_ALL, 0, console::kMaxConstantBytes};
  return gpu.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                    {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, static_cast<uint32_t>(sets.size()),
                     sets.data(), 1, &constants});
}

Owned<VkPipeline> createPipeline(const Gpu& gpu, VkPipelineLayout layout, const console::DrawProgram& program) {
  Stages stages;
  stages.add(gpu, VK_SHADER_STAGE_VERTEX_BIT, program.vertex);
  stages.add(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, program.fragment);
  const uint32_t colors = program.color ? 1 : 0;
  const VkFormat colorFormat = vulkanFormat(program.color);
  const VkPipelineRenderingCreateInfo targets{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                              .colorAttachmentCount = colors,
                                              .pColorAttachmentFormats = &colorFormat,
                                              .depthAttachmentFormat = vulkanFormat(program.depth)};
  const VkPipelineVertexInputStateCreateInfo noVertices{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo shapes{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = program.points ? VK_PRIMITIVE_TOPOLOGY_POINT_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo oneViewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo filled{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo oneSample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo depth{.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                    .depthTestEnable = program.depth.has_value(),
                                                    .depthWriteEnable = !program.adds,
                                                    .depthCompareOp = VK_COMPARE_OP_LESS};
  const VkPipelineColorBlendAttachmentState adding{.blendEnable = program.adds,
                                                   .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                   .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                   .colorWriteMask = 0xF};
  const VkPipelineColorBlendStateCreateInfo blending{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                     .attachmentCount = colors,
                                                     .pAttachments = &adding};
  const std::array states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                 .dynamicStateCount = states.size(),
                                                 .pDynamicStates = states.data()};
  return compile(gpu, vkCreateGraphicsPipelines,
                 VkGraphicsPipelineCreateInfo{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, &targets, 0,
                                              static_cast<uint32_t>(stages.infos.size()), stages.infos.data(),
                                              &noVertices, &shapes, nullptr, &oneViewport, &filled, &oneSample, &depth,
                                              &blending, &dynamic, layout});
}

Owned<VkPipeline> createKernel(const Gpu& gpu, VkPipelineLayout layout, console::Spirv code) {
  Stages stages;
  stages.add(gpu, VK_SHADER_STAGE_COMPUTE_BIT, code);
  return compile(
      gpu, vkCreateComputePipelines,
      VkComputePipelineCreateInfo{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0, stages.infos[0], layout});
}

}  // namespace renderscale::demo

#include "runtime/vulkan/core/screen_pipeline.hpp"

namespace renderscale::vulkan {
namespace {

constexpr uint32_t kVertexShader[]{
#include "runtime/vulkan/shaders/spirv/screen.vert.inc"
};

}  // namespace

Status createScreenPipeline(const Gpu& gpu, Owned<VkPipeline>& out, const ScreenPipeline& wanted) {
  Owned<VkShaderModule> vertex;
  Owned<VkShaderModule> fragment;
  RENDERSCALE_TRY(gpu.createShader(vertex, kVertexShader));
  RENDERSCALE_TRY(gpu.createShader(fragment, wanted.fragmentShader));
  std::array stages{shaderStage(VK_SHADER_STAGE_VERTEX_BIT, *vertex),
                    shaderStage(VK_SHADER_STAGE_FRAGMENT_BIT, *fragment)};
  const VkSpecializationMapEntry entry{0, 0, sizeof wanted.constant};
  const VkSpecializationInfo specialization{1, &entry, sizeof wanted.constant, &wanted.constant};
  stages[1].pSpecializationInfo = &specialization;
  const std::array dynamicStates{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                 VK_DYNAMIC_STATE_STENCIL_WRITE_MASK};
  const VkPipelineColorBlendAttachmentState overwrite{.colorWriteMask = 0xF};
  const bool writesDepth = wanted.aspect == VK_IMAGE_ASPECT_DEPTH_BIT;
  const bool writesStencil = wanted.aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
  const VkStencilOpState setBits{.passOp = VK_STENCIL_OP_REPLACE, .compareOp = VK_COMPARE_OP_ALWAYS, .reference = 0xFF};

  const VkPipelineRenderingCreateInfoKHR rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO_KHR,
                                                   .colorAttachmentCount = 1,
                                                   .pColorAttachmentFormats = &wanted.format};
  const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo rasterization{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = wanted.samples};
  const VkPipelineDepthStencilStateCreateInfo depthStencil{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = writesDepth,
      .depthWriteEnable = writesDepth,
      .depthCompareOp = VK_COMPARE_OP_ALWAYS,
      .stencilTestEnable = writesStencil,
      .front = setBits,
      .back = setBits};
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = wanted.aspect == VK_IMAGE_ASPECT_COLOR_BIT,
                                                  .pAttachments = &overwrite};
  const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                 .dynamicStateCount = writesStencil ? 3U : 2U,
                                                 .pDynamicStates = dynamicStates.data()};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = wanted.renderPass == VK_NULL_HANDLE ? &rendering : nullptr,
                                          .stageCount = countOf(stages),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &rasterization,
                                          .pMultisampleState = &multisample,
                                          .pDepthStencilState = &depthStencil,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = wanted.layout,
                                          .renderPass = wanted.renderPass,
                                          .subpass = wanted.subpass};
  return gpu.createPipeline(out, gpu.vk.vkCreateGraphicsPipelines, info, wanted.purpose);
}

void coverWith(const Gpu& gpu, VkCommandBuffer commands, VkRect2D area) {
  const VkViewport viewport{static_cast<float>(area.offset.x),
                            static_cast<float>(area.offset.y),
                            static_cast<float>(area.extent.width),
                            static_cast<float>(area.extent.height),
                            0,
                            1};
  gpu.vk.vkCmdSetViewport(commands, 0, 1, &viewport);
  gpu.vk.vkCmdSetScissor(commands, 0, 1, &area);
}

}  // namespace renderscale::vulkan

#include "bench/driver/pipeline.hpp"

#include <array>
#include <stdexcept>

#include "bench/driver/render_pass.hpp"
#include "bench/driver/vertex_shader.hpp"
#include "support/spirv.hpp"

namespace renderscale::bench {
namespace {

using namespace test;
using verify::Interface;

struct Layout {
  std::vector<Owned<VkDescriptorSetLayout>> sets;
  Owned<VkPipelineLayout> handle;
};

Layout makeLayout(const Device& device, const Interface& interface) {
  const VkPhysicalDeviceLimits& limits = device.properties().limits;
  const auto sets = interface.setLayouts();
  if (sets.size() > limits.maxBoundDescriptorSets) throw std::runtime_error("too many descriptor sets");
  if (interface.pushConstants.bytes > limits.maxPushConstantsSize) throw std::runtime_error("too many push constants");

  Layout layout;
  std::vector<VkDescriptorSetLayout> handles;
  for (const auto& bindings : sets) {
    layout.sets.push_back(device.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                        {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                         .bindingCount = static_cast<uint32_t>(bindings.size()),
                                         .pBindings = bindings.data()}));
    handles.push_back(layout.sets.back().get());
  }
  const VkPushConstantRange range{interface.stage, 0, interface.pushConstants.bytes};
  layout.handle = device.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                 .setLayoutCount = static_cast<uint32_t>(handles.size()),
                                 .pSetLayouts = handles.data(),
                                 .pushConstantRangeCount = range.size > 0 ? 1U : 0U,
                                 .pPushConstantRanges = &range});
  return layout;
}

Owned<VkShaderModule> makeModule(const Device& device, const Words& words) {
  return device.create(vkCreateShaderModule, vkDestroyShaderModule,
                       {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                        .codeSize = words.size() * sizeof(uint32_t),
                        .pCode = words.data()});
}

VkPipelineShaderStageCreateInfo stageInfo(VkShaderStageFlagBits stage, VkShaderModule module, const char* entryPoint) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module = module,
          .pName = entryPoint};
}

Owned<VkPipeline> makeCompute(const Device& device, const Layout& layout,
                              const VkPipelineShaderStageCreateInfo& stage) {
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stage, .layout = layout.handle.get()};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateComputePipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  return device.own(pipeline, vkDestroyPipeline);
}

Owned<VkPipeline> makeGraphics(const Device& device, const Layout& layout, const RenderPass& pass,
                               const std::array<VkPipelineShaderStageCreateInfo, 2>& stages) {
  const VkPipelineVertexInputStateCreateInfo vertices{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     .rasterizationSamples = pass.samples};
  const VkPipelineDepthStencilStateCreateInfo depth{.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                    .depthTestEnable = VK_TRUE,
                                                    .depthWriteEnable = VK_TRUE,
                                                    .depthCompareOp = VK_COMPARE_OP_LESS};
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = static_cast<uint32_t>(pass.blends.size()),
                                                  .pAttachments = pass.blends.data()};
  constexpr std::array kDynamic{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                 .dynamicStateCount = kDynamic.size(),
                                                 .pDynamicStates = kDynamic.data()};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = static_cast<uint32_t>(stages.size()),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &vertices,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pDepthStencilState = &depth,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = layout.handle.get(),
                                          .renderPass = pass.handle.get()};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  return device.own(pipeline, vkDestroyPipeline);
}

double timeKernel(const Device& device, const Clock& clock, const Words& words, const Interface& interface) {
  const Layout layout = makeLayout(device, interface);
  const double start = clock.seconds();
  const auto module = makeModule(device, words);
  const auto pipeline =
      makeCompute(device, layout, stageInfo(interface.stage, module.get(), interface.entryPoint.c_str()));
  return clock.seconds() - start;
}

double timeFragmentShader(const Device& device, const Clock& clock, const Words& words, const Interface& interface) {
  const Layout layout = makeLayout(device, interface);
  const RenderPass pass = makeRenderPass(device, interface);
  const auto vertex = makeModule(device, makeVertexShader(interface.inputs));
  const double start = clock.seconds();
  const auto fragment = makeModule(device, words);
  const auto pipeline = makeGraphics(device, layout, pass,
                                     {stageInfo(VK_SHADER_STAGE_VERTEX_BIT, vertex.get(), "main"),
                                      stageInfo(interface.stage, fragment.get(), interface.entryPoint.c_str())});
  return clock.seconds() - start;
}

}  // namespace

double timePipeline(const Device& device, const Clock& clock, const Words& words) {
  const Interface interface = verify::reflect(words, {.unsizedDescriptors = 1024});
  return interface.isKernel() ? timeKernel(device, clock, words, interface)
                              : timeFragmentShader(device, clock, words, interface);
}

void warmUp(const Device& device, const Clock& clock) {
  timePipeline(device, clock, compile(Stage::Compute, R"(#version 450
    layout(binding = 0, rgba8) uniform image2D image;
    void main() { imageStore(image, ivec2(gl_GlobalInvocationID.yx), vec4(0.123)); })"));
  timePipeline(device, clock, compile(Stage::Fragment, R"(#version 450
    layout(binding = 0) uniform sampler2D image;
    layout(location = 0) out vec4 color;
    void main() { color = texture(image, gl_FragCoord.yx * 0.123); })"));
}

}  // namespace renderscale::bench

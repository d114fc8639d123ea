#include "tools/verify/pipelines.hpp"

#include "tools/verify/linking.hpp"
#include "tools/verify/support.hpp"

namespace renderscale::verify {

Pipelines::Pipelines(Device& device, const Interface& shared, std::span<const Specialization> specialization)
    : objects(device), interface(shared), device_(device), specialization_(specialization) {
  requireSupport(device, interface);
  createLayout();
  if (!interface.isKernel()) createRenderPass();
}

void Pipelines::createLayout() {
  for (const auto& bindings : interface.setLayouts()) {
    setLayouts.push_back(objects.create(device_.vkCreateDescriptorSetLayout, device_.vkDestroyDescriptorSetLayout,
                                        {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                         .bindingCount = static_cast<uint32_t>(bindings.size()),
                                         .pBindings = bindings.data()}));
  }
  const VkPushConstantRange range{interface.stage, 0, interface.pushConstants.bytes};
  layout = objects.create(device_.vkCreatePipelineLayout, device_.vkDestroyPipelineLayout,
                          {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                           .setLayoutCount = static_cast<uint32_t>(setLayouts.size()),
                           .pSetLayouts = setLayouts.data(),
                           .pushConstantRangeCount = range.size > 0 ? 1U : 0U,
                           .pPushConstantRanges = &range});
}

void Pipelines::createRenderPass() {
  using References = std::vector<VkAttachmentReference>;
  const auto attach = [&](References& references, uint32_t index, const Attachment& fresh) -> Attachment& {
    if (index >= references.size()) references.resize(index + 1, {VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL});
    if (references[index].attachment == VK_ATTACHMENT_UNUSED) {
      references[index].attachment = static_cast<uint32_t>(attachments.size());
      attachments.push_back(fresh);
    }
    return attachments[references[index].attachment];
  };
  const auto shapeOf = [](Scalar scalar, VkImageUsageFlags usage) {
    return ImageShape{{.format = widestFormat(scalar), .scalar = scalar}, usage};
  };
  References colors;
  References inputs;
  References depth;
  for (const Varying& output : interface.outputs) {
    const Attachment fresh{output.name.empty() ? "output " + std::to_string(output.location) : output.name,
                           shapeOf(output.scalar, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)};
    attach(colors, output.isSecondSource ? 1 : output.location, fresh).channels |= ((1U << output.length) - 1)
                                                                                   << output.component;
  }
  if (interface.writesDepthOrStencil)
    attach(depth, 0, {"depth", {{.format = kDepthFormat}, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT}, 1});
  for (const auto& [place, input] : interface.descriptors) {
    for (uint32_t i = 0; input.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT && i < input.count; ++i) {
      attach(inputs, input.image.attachment + i,
             {input.name, shapeOf(input.image.scalar, VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT), 0, place});
    }
  }
  colorCount_ = static_cast<uint32_t>(colors.size());

  std::vector<VkAttachmentDescription> descriptions;
  for (const Attachment& attachment : attachments) {
    descriptions.push_back({.format = attachment.shape.type.format,
                            .samples = VK_SAMPLE_COUNT_1_BIT,
                            .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                            .finalLayout = VK_IMAGE_LAYOUT_GENERAL});
  }
  const VkSubpassDescription subpass{.inputAttachmentCount = static_cast<uint32_t>(inputs.size()),
                                     .pInputAttachments = inputs.data(),
                                     .colorAttachmentCount = colorCount_,
                                     .pColorAttachments = colors.data(),
                                     .pDepthStencilAttachment = depth.empty() ? nullptr : depth.data()};
  renderPass = renderPassOf(objects, descriptions, subpass);
}

VkPipelineShaderStageCreateInfo Pipelines::stageOf(const Words& words, VkShaderStageFlagBits stage,
                                                   const char* entryPoint) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module = objects.create(device_.vkCreateShaderModule, device_.vkDestroyShaderModule,
                                   {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                    .codeSize = std::span(words).size_bytes(),
                                    .pCode = words.data()}),
          .pName = entryPoint};
}

VkPipeline Pipelines::compile(const Words& words) {
  std::vector<VkSpecializationMapEntry> entries;
  for (const Specialization& constant : specialization_) {
    const size_t offset = entries.size() * sizeof(constant) + offsetof(Specialization, value);
    entries.push_back({constant.id, static_cast<uint32_t>(offset), sizeof(constant.value)});
  }
  const VkSpecializationInfo constants{static_cast<uint32_t>(entries.size()), entries.data(),
                                       specialization_.size_bytes(), specialization_.data()};
  VkPipelineShaderStageCreateInfo stage = stageOf(words, interface.stage, interface.entryPoint.c_str());
  if (!entries.empty()) stage.pSpecializationInfo = &constants;
  if (!interface.isKernel()) return compileGraphics(stage);

  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stage, .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  device_.check(device_.vkCreateComputePipelines(device_.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  return objects.own(pipeline, device_.vkDestroyPipeline);
}

VkPipeline Pipelines::compileGraphics(const VkPipelineShaderStageCreateInfo& fragment) {
  const std::array stages{stageOf(vertexShaderFor(interface), VK_SHADER_STAGE_VERTEX_BIT, "main"), fragment};
  const VkVertexInputBindingDescription binding{0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX};
  std::array<VkVertexInputAttributeDescription, sizeof(Vertex) / sizeof(Texel)> attributes{};
  for (uint32_t i = 0; i < attributes.size(); ++i)
    attributes[i] = {i, 0, VK_FORMAT_R32G32B32A32_SFLOAT, i * uint32_t{sizeof(Texel)}};
  const VkPipelineVertexInputStateCreateInfo vertices{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = 1,
      .pVertexBindingDescriptions = &binding,
      .vertexAttributeDescriptionCount = attributes.size(),
      .pVertexAttributeDescriptions = attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .frontFace = VK_FRONT_FACE_CLOCKWISE,
      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo depth{.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                    .depthTestEnable = VK_TRUE,
                                                    .depthWriteEnable = VK_TRUE,
                                                    .depthCompareOp = VK_COMPARE_OP_ALWAYS};
  const std::vector<VkPipelineColorBlendAttachmentState> unblended(colorCount_, {.colorWriteMask = 0xF});
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = colorCount_,
                                                  .pAttachments = unblended.data()};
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
                                          .layout = layout,
                                          .renderPass = renderPass};
  VkPipeline pipeline = VK_NULL_HANDLE;
  device_.check(device_.vkCreateGraphicsPipelines(device_.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  return objects.own(pipeline, device_.vkDestroyPipeline);
}

}  // namespace renderscale::verify

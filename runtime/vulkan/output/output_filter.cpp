#include <renderscale/vulkan/output_filter.hpp>

#include "runtime/vulkan/core/core.hpp"

namespace renderscale::vulkan {
namespace {

constexpr uint32_t kVertexShader[]{
#include "runtime/vulkan/shaders/spirv/output.vert.inc"
};
constexpr uint32_t kFragmentShader[]{
#include "runtime/vulkan/shaders/spirv/output.frag.inc"
};

/// The push constants of output.frag.
struct Mapping {
  VkOffset2D first;
  VkOffset2D last;
  std::array<float, 2> corner;
  std::array<float, 2> start;
  std::array<float, 2> stride;
  std::array<float, 2> box;
};

template <class Number>
std::array<float, 2> floats(Number x, Number y) {
  return {static_cast<float>(x), static_cast<float>(y)};
}

Mapping mappingOf(Rect source, bool flipY, VkRect2D where, Filter filter) {
  const VkOffset2D end{source.x + static_cast<int32_t>(source.width), source.y + static_cast<int32_t>(source.height)};
  const auto pixel = floats(1.0 * source.width / where.extent.width, 1.0 * source.height / where.extent.height);
  return {.first = {source.x, source.y},
          .last = {end.x - 1, end.y - 1},
          .corner = floats(where.offset.x, where.offset.y),
          .start = floats(source.x, flipY ? end.y : source.y),
          .stride = {pixel[0], flipY ? -pixel[1] : pixel[1]},
          .box = filter == Filter::Area       ? pixel
                 : filter == Filter::Bilinear ? floats(1, 1)
                                              : floats(0, 0)};
}

Status createPipeline(const Gpu& gpu, Owned<VkPipeline>& out, VkPipelineLayout layout, const OutputTarget& target) {
  Owned<VkShaderModule> vertex;
  Owned<VkShaderModule> fragment;
  RENDERSCALE_TRY(gpu.createShader(vertex, kVertexShader));
  RENDERSCALE_TRY(gpu.createShader(fragment, kFragmentShader));
  const std::array stages{shaderStage(VK_SHADER_STAGE_VERTEX_BIT, *vertex),
                          shaderStage(VK_SHADER_STAGE_FRAGMENT_BIT, *fragment)};
  const std::array dynamicStates{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineColorBlendAttachmentState overwrite{.colorWriteMask = 0xF};

  const VkPipelineRenderingCreateInfoKHR rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO_KHR,
                                                   .colorAttachmentCount = 1,
                                                   .pColorAttachmentFormats = &target.format};
  const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo rasterization{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo noDepth{VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = 1,
                                                  .pAttachments = &overwrite};
  const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                 .dynamicStateCount = countOf(dynamicStates),
                                                 .pDynamicStates = dynamicStates.data()};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = target.renderPass == VK_NULL_HANDLE ? &rendering : nullptr,
                                          .stageCount = countOf(stages),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &rasterization,
                                          .pMultisampleState = &multisample,
                                          .pDepthStencilState = &noDepth,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = layout,
                                          .renderPass = target.renderPass,
                                          .subpass = target.subpass};
  return gpu.createPipeline(out, gpu.vk.vkCreateGraphicsPipelines, info);
}

}  // namespace

struct OutputFilter::State {
  struct Objects {
    Owned<VkSampler> sampler;
    SetLayout setLayout;
    Owned<VkPipelineLayout> layout;
    Owned<VkPipeline> pipeline;
    std::vector<std::pair<DescriptorSet, uint64_t>> sets;  ///< each with the frame that last used it
  };

  explicit State(Core& shared) : core(shared) {}
  ~State() { core.timeline.retire(std::move(objects)); }

  Expected<const DescriptorSet*> takeSet() {
    auto found =
        std::ranges::find_if(objects.sets, [&](const auto& set) { return core.timeline.hasFinished(set.second); });
    if (found == objects.sets.end()) {
      DescriptorSet set;
      RENDERSCALE_TRY(core.gpu.createSet(set, objects.setLayout));
      found = objects.sets.emplace(found, std::move(set), 0);
    }
    found->second = core.timeline.current();
    return &found->first;
  }

  Core& core;
  Objects objects;
};

Expected<OutputFilter> OutputFilter::create(Context& context, const OutputTarget& target) {
  RENDERSCALE_TRY(require(target.renderPass != VK_NULL_HANDLE || target.format != VK_FORMAT_UNDEFINED,
                          "an output target needs a render pass or a format"));
  auto state = std::make_unique<State>(context.core());
  const Gpu& gpu = context.core().gpu;
  State::Objects& made = state->objects;
  RENDERSCALE_TRY(gpu.create(made.sampler, gpu.vk.vkCreateSampler, gpu.vk.vkDestroySampler,
                             {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO}, "can't create a sampler"));
  RENDERSCALE_TRY(gpu.createSetLayout(
      made.setLayout, {{0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT}}));
  RENDERSCALE_TRY(
      gpu.createPipelineLayout(made.layout, made.setLayout, {VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof(Mapping)}));
  RENDERSCALE_TRY(createPipeline(gpu, made.pipeline, *made.layout, target));
  return OutputFilter(std::move(state));
}

OutputFilter::OutputFilter(std::unique_ptr<State> state) : state_(std::move(state)) {}
OutputFilter::OutputFilter(OutputFilter&&) noexcept = default;
OutputFilter& OutputFilter::operator=(OutputFilter&&) noexcept = default;
OutputFilter::~OutputFilter() = default;

Status OutputFilter::draw(Recorder& recorder, const Picture& picture, VkRect2D where, Filter filter) {
  const VkCommandBuffer commands = recorder.commands();
  const auto [native, host] = picture.resolution;
  Rect crop{picture.crop.offset.x, picture.crop.offset.y, picture.crop.extent.width, picture.crop.extent.height};
  if (crop.empty()) crop = {0, 0, native.width, native.height};
  RENDERSCALE_TRY(checkBegun(commands));
  RENDERSCALE_TRY(require(picture.view != VK_NULL_HANDLE && !crop.empty(), "a picture has no view or no size"));
  RENDERSCALE_TRY(require(std::min({crop.x, crop.y, where.offset.x, where.offset.y}) >= 0 &&
                              int64_t{crop.x} + crop.width <= native.width &&
                              int64_t{crop.y} + crop.height <= native.height,
                          "a crop reaches outside its picture, or the place for it starts outside the target"));
  const Rect source = picture.resolution.toHost(crop);
  if (source.empty() || where.extent.width == 0 || where.extent.height == 0) return {};
  const auto set = state_->takeSet();
  if (!set) return set.error();

  const Gpu& gpu = state_->core.gpu;
  const State::Objects& objects = state_->objects;
  const VkDescriptorImageInfo image{*objects.sampler, picture.view, picture.layout};
  gpu.writeDescriptor(**set, objects.setLayout.bindings[0], nullptr, &image);
  const Mapping mapping = mappingOf(source, picture.flipY, where, filter);
  const auto [width, height] = floats(where.extent.width, where.extent.height);
  const VkViewport viewport{mapping.corner[0], mapping.corner[1], width, height, 0, 1};
  gpu.vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, *objects.pipeline);
  gpu.vk.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, *objects.layout, 0, 1, &(*set)->handle, 0,
                                 nullptr);
  gpu.vk.vkCmdPushConstants(commands, *objects.layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof(mapping), &mapping);
  gpu.vk.vkCmdSetViewport(commands, 0, 1, &viewport);
  gpu.vk.vkCmdSetScissor(commands, 0, 1, &where);
  gpu.vk.vkCmdDraw(commands, 3, 1, 0, 0);
  recorder.begin(commands);  // its tables are no longer bound
  return {};
}

}  // namespace renderscale::vulkan

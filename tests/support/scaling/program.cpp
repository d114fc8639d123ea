#include "support/scaling/program.hpp"

#include "support/pass.hpp"

namespace renderscale::test {
namespace {

std::vector<Shader> compileAll(const Source& source) {
  const auto stage = [&](Stage which, const std::string& text) {
    const std::string prelude = "#version 450\nlayout(push_constant) uniform Constants { vec4 value; };\n";
    return Shader{which, compile(which, prelude + text, {source.build})};
  };
  if (!source.compute.empty()) return {stage(Stage::Compute, source.compute)};
  const std::string fragment = "#define p ivec2(gl_FragCoord.xy)\n" + source.fragment;
  if (!source.vertex.empty()) return {stage(Stage::Vertex, source.vertex), stage(Stage::Fragment, fragment)};
  return {fullScreenTriangle(), stage(Stage::Fragment, "layout(location = 0) in vec2 uv;\n" + fragment)};
}

}  // namespace

void must(vulkan::Status status) {
  if (!status) throw LibraryError(status);
}

Program::Program(const Device& device, vulkan::Context& context, const Source& source)
    : point_(source.compute.empty() ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE),
      writesDepth_(source.state.writesDepth) {
  std::vector<Shader> stages = compileAll(source);
  Patcher patcher(source.options);
  for (Shader& stage : stages) {
    const Result result = patcher.patch(stage.words);
    if (!result) throw std::runtime_error(result.error().message);
    reports_.push_back(result->report);
    if (source.patched) stage.words = Words(result->words.begin(), result->words.end());
  }
  for (const Report& report : reports_) shaders_.push_back(&report);
  createLayout(device, context);
  pipeline_ = createPipeline(device, stages, layout_.get(), source.state);
}

void Program::createLayout(const Device& device, vulkan::Context& context) {
  for (const Report& report : reports_) {
    for (const Texture& texture : report.textures) {
      const bool isStorage = texture.usage.hasAny({Usage::Read, Usage::Write, Usage::Atomic});
      bindings_.push_back({texture.binding,
                           isStorage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                           texture.count, VK_SHADER_STAGE_ALL});
    }
  }
  std::ranges::sort(bindings_, {}, &VkDescriptorSetLayoutBinding::binding);
  const auto setLayout = [&](std::span<const VkDescriptorSetLayoutBinding> bindings) {
    return device.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                         {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                          static_cast<uint32_t>(bindings.size()), bindings.data()});
  };
  textureLayout_ = setLayout(bindings_);
  emptyLayout_ = setLayout({});

  std::vector sets{textureLayout_.get()};
  if (const vulkan::TableSet tables = must(context.tableSet(shaders_)); tables.layout != VK_NULL_HANDLE) {
    sets.resize(tables.index, emptyLayout_.get());
    sets.push_back(tables.layout);
  }
  const VkPushConstantRange constants{VK_SHADER_STAGE_ALL, 0, 128};
  layout_ = device.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                          {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0,
                           static_cast<uint32_t>(sets.size()), sets.data(), 1, &constants});
}

void Program::bind(VkCommandBuffer commands, VkDescriptorSet textures, const std::array<float, 4>& value) const {
  vkCmdBindPipeline(commands, point_, pipeline_.get());
  vkCmdBindDescriptorSets(commands, point_, layout_.get(), 0, 1, &textures, 0, nullptr);
  vkCmdPushConstants(commands, layout_.get(), VK_SHADER_STAGE_ALL, 0, sizeof(value), value.data());
}

}  // namespace renderscale::test

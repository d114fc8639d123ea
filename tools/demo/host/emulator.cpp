#include "host/emulator.hpp"

#include <cstring>
#include <stdexcept>

#include "host/pipelines.hpp"

namespace renderscale::demo {
namespace {

using console::Format;

constexpr uint32_t kTableSet = 1;  // the guest's shaders use set 0
constexpr uint32_t kOutputBinding = 2;

VkDescriptorType typeAt(uint32_t binding) {
  return binding == kOutputBinding ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

VkImageUsageFlags usageOf(Format format) {
  if (format == Format::Depth || format == Format::Shadow) return VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  return VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | (format == Format::Color ? VK_IMAGE_USAGE_STORAGE_BIT : 0);
}

VkSamplerCreateInfo samplerOf(Format format) {
  // Devices need not be able to filter 32-bit floats.
  const VkFilter filter = format == Format::Depth || format == Format::Float ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
  return {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
          .magFilter = filter,
          .minFilter = filter,
          .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
          .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
          .compareEnable = format == Format::Shadow,
          .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL};
}

std::vector<const Report*> pointersTo(const std::vector<Report>& reports) {
  std::vector<const Report*> pointers;
  for (const Report& report : reports) pointers.push_back(&report);
  return pointers;
}

}  // namespace

Emulator::Emulator(Gpu& gpu, Shaders shaders) : gpu_(gpu), shaders_(shaders), scaled_(gpu.context()) {
  for (Questions& questions : questions_) questions.query = Queries(gpu, VK_QUERY_TYPE_OCCLUSION, 1);
}

// Frames.

void Emulator::runFrame(Scale scale, const std::function<void()>& guest) {
  turn_ = (turn_ + 1) % questions_.size();
  Questions& questions = questions_[turn_];
  count_.reset();
  if (const std::optional<Resolution> target = std::exchange(questions.counted, {})) {
    count_ = target->nativeSamples(questions.query.result(0));
  }
  questions.query.reset(gpu_.commands());

  must(scaled_.setScale(scale));
  guest();
  leaveRenderPass();
  if (questions.counted) questions.query.copyOut(gpu_.commands());
  scaled_.endFrame();
}

void Emulator::show(console::Texture picture) {
  leaveRenderPass();
  shown_ = idOf(picture);
  must(scaled_.touch(gpu_.recorder(), shown_, Touch::GpuRead));
}

vulkan::Picture Emulator::picture() const { return {scaled_.view(shown_), scaled_.image(shown_).resolution}; }

// Textures.

console::Texture Emulator::createTexture(std::string name, console::Size size, Format format) {
  const TextureId id =
      must(scaled_.create(imageInfo({size.width, size.height}, vulkanFormat(format), usageOf(format))));
  textures_.push_back({std::move(name), id, gpu_.create(vkCreateSampler, vkDestroySampler, samplerOf(format))});
  return static_cast<console::Texture>(textures_.size() - 1);
}

const Emulator::Texture& Emulator::find(console::Texture texture) const {
  return textures_.at(static_cast<size_t>(texture));
}

TextureId Emulator::idOf(std::optional<console::Texture> texture) const {
  return texture ? find(*texture).id : TextureId();
}

std::vector<TextureRow> Emulator::textureRows() const {
  std::vector<TextureRow> rows;
  for (const Texture& texture : textures_) rows.push_back({texture.name, *scaled_.policy().state(texture.id)});
  return rows;
}

void Emulator::clearDepth(console::Texture texture) {
  leaveRenderPass();
  must(scaled_.clear(gpu_.recorder(), idOf(texture), {.depthStencil = {1, 0}}));
}

std::span<const float> Emulator::readBack(console::Texture texture) {
  leaveRenderPass();
  MappedBuffer& buffer = questions_[turn_].texels;
  const Extent size = scaled_.policy().state(idOf(texture))->resolution.native;
  const size_t count = size_t{size.width} * size.height;
  if (buffer.bytes.size() == count * sizeof(float)) {
    texels_.resize(count);
    std::memcpy(texels_.data(), buffer.bytes.data(), buffer.bytes.size());
  } else {
    texels_.clear();
    buffer = gpu_.createBuffer(count * sizeof(float), VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  }
  must(scaled_.readback(gpu_.recorder(), idOf(texture), buffer.handle.get(), wholeLevel(size)));
  return texels_;
}

// Programs.

std::vector<uint32_t> Emulator::load(console::Spirv code, Program& program) {
  if (code.empty()) return {};
  const auto stage = static_cast<uint32_t>(program.reports.size());
  const Result result = patcher_.patch(code, {.table = TableAtBinding{{kTableSet, stage}}});
  if (!result) throw std::runtime_error(result.error().message);
  if (shaders_ == Shaders::Original) {
    program.reports.push_back({.textures = result->report.textures});  // for the layout alone
    return {code.begin(), code.end()};
  }
  program.reports.push_back(result->report);
  return {result->words.begin(), result->words.end()};
}

void Emulator::createLayoutOf(Program& program) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (const Report& report : program.reports) {
    for (const auto& used : report.textures)
      bindings.push_back({used.binding, typeAt(used.binding), 1, VK_SHADER_STAGE_ALL});
  }
  program.textures = createSetLayout(gpu_, bindings);
  std::vector sets{program.textures.get()};
  const vulkan::TableSet tables = must(gpu_.context().tableSet(pointersTo(program.reports)));
  if (tables.layout != VK_NULL_HANDLE) sets.push_back(tables.layout);
  program.layout = createLayout(gpu_, sets);
}

console::Program Emulator::add(Program program) {
  programs_.push_back(std::move(program));
  return static_cast<console::Program>(programs_.size() - 1);
}

console::Program Emulator::createProgram(const console::DrawProgram& program) {
  Program made{.writesDepth = !program.adds};
  const std::vector<uint32_t> vertex = load(program.vertex, made);
  const std::vector<uint32_t> fragment = load(program.fragment, made);
  console::DrawProgram loaded = program;
  loaded.vertex = vertex;
  loaded.fragment = fragment;
  createLayoutOf(made);
  made.pipeline = createPipeline(gpu_, made.layout.get(), loaded);
  return add(std::move(made));
}

console::Program Emulator::createKernel(console::Spirv code) {
  Program made{.point = VK_PIPELINE_BIND_POINT_COMPUTE};
  const std::vector<uint32_t> loaded = load(code, made);
  createLayoutOf(made);
  made.pipeline = demo::createKernel(gpu_, made.layout.get(), loaded);
  return add(std::move(made));
}

// Drawing.

void Emulator::bind(console::Program program, const console::Bindings& bindings, std::span<const std::byte> constants) {
  leaveRenderPass();
  const Program& used = programs_.at(static_cast<size_t>(program));
  layout_ = used.layout.get();
  reports_ = pointersTo(used.reports);
  attachments_ = {{{idOf(bindings.color)}, {idOf(bindings.depth), !used.writesDepth}}};
  bound_ = {
      {{idOf(bindings.inputs[0]), 0, 0}, {idOf(bindings.inputs[1]), 0, 1}, {idOf(bindings.output), 0, kOutputBinding}}};
  pass_ = {attachments_, reports_, bound_};
  // This may replace images and overwrite bindings, so it comes before both are used.
  decision_ = *must(scaled_.prepare(gpu_.recorder(), pass_));

  VkCommandBuffer commands = gpu_.commands();
  fullBarrier(commands);
  VkDescriptorSet set = describe(used, bindings);
  vkCmdBindPipeline(commands, used.point, used.pipeline.get());
  vkCmdBindDescriptorSets(commands, used.point, layout_, 0, 1, &set, 0, nullptr);
  vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_ALL, 0, static_cast<uint32_t>(constants.size()),
                     constants.data());
  if (used.point == VK_PIPELINE_BIND_POINT_COMPUTE) return;
  enterRenderPass();
  must(gpu_.recorder().bindTables({layout_}, pass_, decision_));
}

VkDescriptorSet Emulator::describe(const Program& program, const console::Bindings& bindings) {
  VkDescriptorSet set = gpu_.allocateSet(program.textures.get());
  const auto write = [&](uint32_t binding, std::optional<console::Texture> texture) {
    if (!texture) return;
    const VkDescriptorImageInfo image{find(*texture).sampler.get(), scaled_.view(idOf(texture)),
                                      VK_IMAGE_LAYOUT_GENERAL};
    const VkWriteDescriptorSet info{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, binding, 0, 1, typeAt(binding), &image};
    vkUpdateDescriptorSets(gpu_.device(), 1, &info, 0, nullptr);
  };
  write(0, bindings.inputs[0]);
  write(1, bindings.inputs[1]);
  write(kOutputBinding, bindings.output);
  return set;
}

void Emulator::enterRenderPass() {
  const auto attach = [&](const Attachment& attachment) {
    return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                     .imageView = scaled_.view(attachment.texture),
                                     .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  };
  const VkRenderingAttachmentInfo color = attach(attachments_[0]);
  const VkRenderingAttachmentInfo depth = attach(attachments_[1]);
  const auto [width, height] = decision_.target.native;
  const VkRect2D area = vulkan::toHost(decision_.target, VkRect2D{{0, 0}, {width, height}});
  const VkViewport viewport =
      vulkan::toHost(decision_.target, VkViewport{0, 0, static_cast<float>(width), static_cast<float>(height), 0, 1});
  const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                             .renderArea = area,
                             .layerCount = 1,
                             .colorAttachmentCount = attachments_[0].texture ? 1U : 0U,
                             .pColorAttachments = &color,
                             .pDepthAttachment = &depth};
  vkCmdBeginRendering(gpu_.commands(), &info);
  vkCmdSetViewport(gpu_.commands(), 0, 1, &viewport);
  vkCmdSetScissor(gpu_.commands(), 0, 1, &area);
  inRenderPass_ = true;
}

void Emulator::leaveRenderPass() {
  if (std::exchange(inRenderPass_, false)) vkCmdEndRendering(gpu_.commands());
}

// The decision of bind() holds for all of its draws.
void Emulator::draw(uint32_t vertices, uint32_t firstInstance, uint32_t instances) {
  vkCmdDraw(gpu_.commands(), vertices, instances, 0, firstInstance);
}

std::optional<uint64_t> Emulator::drawAndCount(uint32_t vertices) {
  Questions& questions = questions_[turn_];
  questions.counted = decision_.target;
  vkCmdBeginQuery(gpu_.commands(), questions.query.pool(), 0, VK_QUERY_CONTROL_PRECISE_BIT);
  draw(vertices, 0, 1);
  vkCmdEndQuery(gpu_.commands(), questions.query.pool(), 0);
  return count_;
}

void Emulator::dispatch(console::Size groups) {
  must(gpu_.recorder().dispatch({layout_}, pass_, decision_, {groups.width, groups.height}));
}

}  // namespace renderscale::demo

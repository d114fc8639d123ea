#include "host/emulator.hpp"

#include <cstring>

#include "host/pipelines.hpp"

namespace renderscale::demo {
namespace {

using console::Format;

constexpr size_t kLogLines = 50;

VkImageUsageFlags usageOf(Format format) {
  if (format == Format::Depth || format == Format::Shadow) return VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  return VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | (format == Format::Color ? VK_IMAGE_USAGE_STORAGE_BIT : 0);
}

VkSamplerCreateInfo samplerOf(Format format) {
  // Devices need not be able to filter 32-bit floats.
  const bool isUnfiltered = format == Format::Depth || format == Format::Float || format == Format::Sprites;
  const VkFilter filter = isUnfiltered ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
  return {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
          .magFilter = filter,
          .minFilter = filter,
          .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
          .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
          .compareEnable = format == Format::Shadow,
          .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL};
}

}  // namespace

Emulator::Emulator(Gpu& gpu, Shaders shaders, const std::string& rules)
    : gpu_(gpu),
      programs_(gpu, shaders, rules_),
      // No descriptor outlives its frame here. An emulator that keeps them also needs .handlesChanged.
      scaled_(gpu.context(), {.policy = policyOptions(), .leaveRenderPass = [this] { leaveRenderPass(); }}) {
  if (const auto error = rules.empty() ? std::nullopt : rules_.load(rules)) throw BadRules(*error);
  for (Questions& questions : questions_) questions.query = Queries(gpu, VK_QUERY_TYPE_OCCLUSION, 1);
}

PolicyOptions Emulator::policyOptions() {
  PolicyOptions options = gpu_.context().policyOptions();
  options.strict = true;
  options.log = [this](std::string_view line) {
    log_.emplace_front(line);
    if (log_.size() > kLogLines) log_.pop_back();
  };
  return options;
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
  shown_ = idOf(picture);
  must(scaled_.touch(gpu_.recorder(), shown_, Touch::GpuRead));
}

vulkan::Picture Emulator::picture() const { return {scaled_.view(shown_), scaled_.image(shown_).resolution}; }

// Textures.

console::Texture Emulator::createTexture(std::string name, console::Size size, Format format) {
  const TextureId id =
      must(scaled_.create(imageInfo({size.width, size.height}, vulkanFormat(format), usageOf(format))));
  must(scaled_.setName(id, name));
  const VkSamplerCreateInfo sampler = samplerOf(format);
  textures_.push_back({std::move(name), id, gpu_.create(vkCreateSampler, vkDestroySampler, sampler),
                       sampler.magFilter == VK_FILTER_LINEAR});
  return static_cast<console::Texture>(textures_.size() - 1);
}

TextureId Emulator::idOf(std::optional<console::Texture> texture) const {
  return texture ? textures_.at(static_cast<size_t>(*texture)).id : TextureId();
}

const Emulator::Texture& Emulator::textureOf(TextureId id) const {
  return *std::ranges::find(textures_, id, &Texture::id);
}

Diagnosis Emulator::diagnosis() const {
  const Policy& policy = scaled_.policy();
  Diagnosis made{.statistics = policy.statistics(), .log = log_};
  for (const TextureId id : policy.textures()) {
    const TextureState state = *policy.state(id);
    std::string blame = state.blame.pass != 0 ? "shader " + hashText(programs_.hashOf(state.blame)) : "";
    if (state.blame.texture) blame += (blame.empty() ? "with " : ", with ") + textureOf(state.blame.texture).name;
    made.textures.push_back({textureOf(id).name, state, blame});
  }
  return made;
}

void Emulator::upload(console::Texture texture, std::span<const std::byte> texels) {
  const MappedBuffer& buffer =
      uploads_.emplace_back(gpu_.createBuffer(texels.size(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT));
  std::memcpy(buffer.bytes.data(), texels.data(), texels.size());
  const Extent size = scaled_.policy().state(idOf(texture))->resolution.native;
  must(scaled_.upload(gpu_.recorder(), buffer.handle.get(), idOf(texture), wholeLevel(size)));
}

void Emulator::clearDepth(console::Texture texture) {
  must(scaled_.clear(gpu_.recorder(), idOf(texture), {.depthStencil = {1, 0}}));
}

std::span<const float> Emulator::readBack(console::Texture texture) {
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

// Drawing.

std::array<BoundTexture, 3> Emulator::texturesOf(const console::Bindings& bindings) const {
  const auto input = [&](uint32_t binding) {
    const TextureId id = idOf(bindings.inputs[binding]);
    return BoundTexture{.texture = id, .binding = binding, .linear = id && textureOf(id).isFiltered};
  };
  return {input(0), input(1), {idOf(bindings.output), 0, 2}};
}

/// Gives the pass's textures their scales, and binds all but the scale tables.
const Decision& Emulator::prepare(const Program& program, const Pass& pass, std::span<const std::byte> constants) {
  rules_.apply(scaled_, pass, program.hashes);
  // This may replace images and overwrite bindings, so it comes before both are used.
  const Decision& decision = *must(scaled_.prepare(gpu_.recorder(), pass));

  VkCommandBuffer commands = gpu_.commands();
  leaveRenderPass();
  fullBarrier(commands);
  VkDescriptorSet set = writeDescriptors(program, pass.textures);
  vkCmdBindPipeline(commands, program.point, program.pipeline.get());
  vkCmdBindDescriptorSets(commands, program.point, program.layout.get(), 0, 1, &set, 0, nullptr);
  vkCmdPushConstants(commands, program.layout.get(), VK_SHADER_STAGE_ALL, 0, static_cast<uint32_t>(constants.size()),
                     constants.data());
  return decision;
}

void Emulator::bind(console::Program program, const console::Bindings& bindings, std::span<const std::byte> constants) {
  const Program& used = programs_[program];
  const std::array attachments{Attachment{idOf(bindings.color)},
                               Attachment{idOf(bindings.depth), /*readOnly=*/!used.writesDepth}};
  const std::array textures = texturesOf(bindings);
  const Pass pass{.attachments = attachments,
                  .shaders = used.reports,
                  .textures = textures,
                  .tag = used.hashes.back(),
                  .linesOrPoints = used.drawsPoints};
  const Decision& decision = prepare(used, pass, constants);
  target_ = decision.target;
  enterRenderPass(attachments[0].texture, attachments[1].texture);
  must(gpu_.recorder().bindTables({used.layout.get()}, pass, decision));
}

void Emulator::dispatch(console::Program kernel, const console::Bindings& bindings,
                        std::span<const std::byte> constants, console::Size groups) {
  const Program& used = programs_[kernel];
  const std::array textures = texturesOf(bindings);
  const Pass pass{.shaders = used.reports,
                  .textures = textures,
                  .groups = {groups.width, groups.height},
                  .tag = used.hashes.back()};
  const Decision& decision = prepare(used, pass, constants);
  must(gpu_.recorder().dispatch({used.layout.get()}, pass, decision, {groups.width, groups.height}));
}

VkDescriptorSet Emulator::writeDescriptors(const Program& program, std::span<const BoundTexture> textures) {
  VkDescriptorSet set = gpu_.allocateSet(program.guestSet.get());
  for (const BoundTexture& bound : textures) {
    if (!bound.texture) continue;
    const VkDescriptorImageInfo image{textureOf(bound.texture).sampler.get(), scaled_.view(bound.texture),
                                      VK_IMAGE_LAYOUT_GENERAL};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .dstBinding = bound.binding,
                                     .descriptorCount = 1,
                                     .descriptorType = kGuestBindings[bound.binding].descriptorType,
                                     .pImageInfo = &image};
    vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
  }
  return set;
}

void Emulator::enterRenderPass(TextureId color, TextureId depth) {
  const auto attach = [&](TextureId texture) {
    return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                     .imageView = scaled_.view(texture),
                                     .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  };
  const std::array attachments{attach(color), attach(depth)};
  // The guest's viewport and scissor are always its whole target. Any others would go through toHost() alike.
  const auto [width, height] = target_.native;
  const VkRect2D area = vulkan::toHost(target_, VkRect2D{{0, 0}, {width, height}});
  const VkViewport viewport =
      vulkan::toHost(target_, VkViewport{0, 0, static_cast<float>(width), static_cast<float>(height), 0, 1});
  const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                             .renderArea = area,
                             .layerCount = 1,
                             .colorAttachmentCount = color ? 1U : 0U,
                             .pColorAttachments = &attachments[0],
                             .pDepthAttachment = &attachments[1]};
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
  questions.counted = target_;
  vkCmdBeginQuery(gpu_.commands(), questions.query.pool(), 0, VK_QUERY_CONTROL_PRECISE_BIT);
  draw(vertices, 0, 1);
  vkCmdEndQuery(gpu_.commands(), questions.query.pool(), 0);
  return count_;
}

}  // namespace renderscale::demo

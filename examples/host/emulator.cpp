#include "emulator.hpp"

namespace {

void must(rs::vulkan::Status status) {
  if (!status) fail(status.message);
}

template <class T>
T must(rs::vulkan::Expected<T> expected) {
  must(expected.error());
  return *std::move(expected);
}

}  // namespace

Emulator::Emulator(PlainVulkan& vk, rs::vulkan::ContextOptions options)
    : vk_(vk),
      context_(must(rs::vulkan::Context::create({vkGetInstanceProcAddr, vk.instance, vk.physical, vk.device},
                                                std::move(options)))),
      output_(must(rs::vulkan::OutputFilter::create(context_, {.renderPass = vk.renderPass}))),
      textures_(context_, {.leaveRenderPass = [this] { leaveRenderPass(); },
                           .handlesChanged = [this](rs::TextureId texture) { dropHandles(texture); }}) {
  recorder_.begin(vk.commands);
}

Emulator::~Emulator() {
  for (const auto& [index, handles] : handles_) vk_.release(handles.framebuffer, handles.set);
}

void Emulator::setScale(float scale) { must(textures_.setScale(scale)); }

Program Emulator::createProgram(std::span<const uint32_t> vertex, std::span<const uint32_t> fragment) {
  Program program;
  // A result lasts only until the patcher's next call, so both of its parts are copied.
  const auto patch = [&](std::span<const uint32_t> words, rs::Report& report) {
    const rs::Result result = patcher_.patch(words);
    if (!result) fail(result.error().message.c_str());
    report = result->report;
    return std::vector(result->words.begin(), result->words.end());
  };
  const std::vector<uint32_t> vertexWords = patch(vertex, program.vertex);
  const std::vector<uint32_t> fragmentWords = patch(fragment, program.fragment);

  // The tables are in set 3, and a pipeline layout can have no gap before it.
  std::vector sets{vk_.oneTexture};
  const rs::vulkan::TableSet tables =
      must(context_.tableSet(std::array<const rs::Report*, 2>{&program.vertex, &program.fragment}));
  if (tables.layout != VK_NULL_HANDLE) {
    sets.resize(tables.index, vk_.emptySet);
    sets.push_back(tables.layout);
  }
  program.layout = vk_.createLayout(sets);
  program.pipeline = vk_.createPipeline(vertexWords, fragmentWords, program.layout);
  return program;
}

rs::TextureId Emulator::createTexture(VkExtent2D size) {
  return must(textures_.create(PlainVulkan::targetInfo(size), kRestingLayout));
}

void Emulator::upload(rs::TextureId texture, std::span<const uint8_t> texels) {
  const MappedBuffer staging = vk_.createBuffer(texels.size());
  std::ranges::copy(texels, staging.bytes.begin());
  must(textures_.upload(recorder_, staging.handle, texture, allOf(texture)));
}

void Emulator::draw(const Program& program, rs::TextureId target, VkRect2D scissor, rs::TextureId source) {
  const std::array attachments{rs::Attachment{target}};
  const std::array shaders{&program.vertex, &program.fragment};
  const std::array bound{rs::BoundTexture{source}};
  const rs::Pass pass{attachments, shaders, bound};
  // This may end the render pass and replace images, so it comes before either is used.
  const rs::Decision& decision = *must(textures_.prepare(recorder_, pass));

  enterRenderPass(target);
  const auto [width, height] = decision.target.native;
  const VkViewport whole{0, 0, static_cast<float>(width), static_cast<float>(height), 0, 1};
  const VkViewport hostViewport = rs::vulkan::toHost(decision.target, whole);
  const VkRect2D hostScissor = rs::vulkan::toHost(decision.target, scissor);
  vkCmdBindPipeline(vk_.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, program.pipeline);
  if (source) {
    vkCmdBindDescriptorSets(vk_.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, program.layout, 0, 1, &handlesOf(source).set,
                            0, nullptr);
  }
  vkCmdSetViewport(vk_.commands, 0, 1, &hostViewport);
  vkCmdSetScissor(vk_.commands, 0, 1, &hostScissor);
  must(recorder_.bindTables({program.layout}, pass, decision));
  vkCmdDraw(vk_.commands, 3, 1, 0, 0);
}

std::span<const uint8_t> Emulator::present(rs::TextureId picture) {
  const rs::Resolution resolution = must(textures_.touch(recorder_, picture, rs::Touch::GpuRead))->target;
  const auto [width, height] = resolution.native;
  if (!window_) {  // a real host draws into its swapchain's image instead
    window_ = createTexture({width, height});
    pixels_ = vk_.createBuffer(size_t{width} * height);
  }
  must(textures_.touch(recorder_, window_, rs::Touch::GpuWrite));
  enterRenderPass(window_);
  must(output_.draw(recorder_, {textures_.view(picture), resolution, kRestingLayout}, {{0, 0}, {width, height}}));
  must(textures_.readback(recorder_, window_, pixels_.handle, allOf(window_), rs::Touch::PictureReadback));
  vk_.submitAndWait();

  textures_.endFrame();
  ++frame_;
  must(context_.advance(frame_, /*firstUnfinished=*/frame_));
  recorder_.begin(vk_.commands);
  return pixels_.bytes;
}

const Emulator::Handles& Emulator::handlesOf(rs::TextureId texture) {
  if (!handles_.contains(texture.index)) {
    VkImageView view = textures_.view(texture);
    handles_[texture.index] = {vk_.createFramebuffer(view, hostSize(texture)), vk_.createSet(view)};
  }
  return handles_[texture.index];
}

/// Commands of this frame may still name them.
void Emulator::dropHandles(rs::TextureId texture) {
  if (const auto old = handles_.extract(texture.index))
    context_.retire([&vk = vk_, handles = old.mapped()] { vk.release(handles.framebuffer, handles.set); });
}

void Emulator::enterRenderPass(rs::TextureId target) {
  if (target == target_) return;
  leaveRenderPass();
  vk_.beginRenderPass(handlesOf(target).framebuffer, hostSize(target));
  target_ = target;
}

void Emulator::leaveRenderPass() {
  if (std::exchange(target_, {})) vkCmdEndRenderPass(vk_.commands);
}

VkExtent2D Emulator::hostSize(rs::TextureId texture) const {
  const auto [width, height] = textures_.image(texture).resolution.host;
  return {width, height};
}

VkBufferImageCopy Emulator::allOf(rs::TextureId texture) const {
  const auto [width, height] = textures_.image(texture).resolution.native;
  return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {width, height, 1}};
}

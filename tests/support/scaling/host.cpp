#include "support/scaling/host.hpp"

namespace renderscale::test {
namespace {

std::vector<BoundTexture> boundTo(const Program& program, std::span<const TextureId> ids) {
  std::vector<BoundTexture> bound;
  for (const VkDescriptorSetLayoutBinding& binding : program.bindings()) {
    for (uint32_t element = 0; element < binding.descriptorCount; ++element) {
      bound.push_back({ids[bound.size()], 0, binding.binding, element});
    }
  }
  return bound;
}

vulkan::Context createContext(const HostOptions& options) {
  vulkan::Device device = options.device->host();
  device.getInstanceProcAddr = options.loader;
  return must(vulkan::Context::create(device, {.allocator = options.allocator,
                                               .wideLines = true,
                                               .transfersAreUnconditional = options.transfersAreUnconditional,
                                               .largePoints = options.largePoints}));
}

Bytes roomFor(Extent size, Part part) { return Bytes(size_t{size.width} * size.height * part.texelBytes); }

}  // namespace

Device& synchronizedDevice() {
  static auto* const device = new Device(Validation::Synchronization);  // never destroyed, like testDevice()
  return *device;
}

VkImageCreateInfo flatImage(Extent size, VkFormat format, VkImageUsageFlags usage) {
  return {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
          nullptr,
          0,
          VK_IMAGE_TYPE_2D,
          format,
          {size.width, size.height, 1},
          1,
          1,
          VK_SAMPLE_COUNT_1_BIT,
          VK_IMAGE_TILING_OPTIMAL,
          usage};
}

VkBufferImageCopy wholeOf(Extent size, Part part) {
  return {.imageSubresource = part.layers(), .imageExtent = {size.width, size.height, 1}};
}

Host::Host(Scale scale, const HostOptions& options)
    : device(*options.device),
      context(createContext(options)),
      textures(context, {.policy = options.policy,
                         .leaveRenderPass = [this] { leaveRenderPass(); },
                         .handlesChanged = [this](TextureId id) { changedHandles.push_back(id); }}),
      sampler_(makeSampler(device, {options.filter})) {
  must(textures.setScale(scale));
  begin();
}

Host::~Host() {
  vkQueueWaitIdle(device.queue());
  submissions_.clear();
}

void Host::begin() {
  constexpr uint32_t kSets = 1024;
  const std::array sizes{VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 4 * kSets},
                         VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, kSets}};
  submissions_.push_back(
      {device.commandPool(),
       device.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                     {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, kSets, sizes.size(), sizes.data()}),
       device.create(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO})});
  recorder.begin(device.beginIn(submissions_.back().commands.get()));
}

void Host::submit(size_t leftInFlight) {
  leaveRenderPass();
  VkCommandBuffer recorded = commands();
  barrier(recorded);
  check(vkEndCommandBuffer(recorded));
  device.throwOnMessages();
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &recorded};
  check(vkQueueSubmit(device.queue(), 1, &info, submissions_.back().fence.get()));
  for (; submissions_.size() > leftInFlight; submissions_.pop_front()) {
    VkFence fence = submissions_.front().fence.get();
    check(vkWaitForFences(device.handle(), 1, &fence, VK_TRUE, UINT64_MAX));
  }
  ++frame_;
  must(context.advance(frame_, frame_ - submissions_.size()));
  device.throwOnMessages();
  begin();
}

void Host::endFrame() {
  submit(2);
  textures.endFrame();
}

TextureId Host::texture(Extent size, const TextureOptions& options) {
  VkImageUsageFlags usage = everyUsage(device, options.format) | options.extendedUsage;
  if (options.samples != VK_SAMPLE_COUNT_1_BIT) usage &= ~VkImageUsageFlags{VK_IMAGE_USAGE_STORAGE_BIT};
  VkImageCreateInfo info = flatImage(size, options.format, usage);
  info.flags = options.flags;
  info.mipLevels = options.levels;
  info.arrayLayers = options.layers;
  info.samples = options.samples;
  return must(textures.create(info, options.layout));
}

TextureId Host::view(TextureId parent, Part part) {
  return must(textures.createView(parent, {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                           .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                           .format = textures.image(parent).format,
                                           .subresourceRange = {part.aspect, part.level, 1, part.layer, 1}}));
}

VkDescriptorSet Host::allocateSet(const Program& program) {
  VkDescriptorSetLayout layout = program.textureLayout();
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                         submissions_.back().descriptors.get(), 1, &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  check(vkAllocateDescriptorSets(device.handle(), &info, &set));
  return set;
}

VkDescriptorSet Host::descriptors(const Program& program, std::span<const TextureId> ids, VkSampler sampler) {
  if (sampler == VK_NULL_HANDLE) sampler = sampler_.get();
  VkDescriptorSet set = allocateSet(program);
  for (const BoundTexture& bound : boundTo(program, ids)) {
    const VkDescriptorImageInfo image{sampler, textures.view(bound.texture), VK_IMAGE_LAYOUT_GENERAL};
    const auto binding = std::ranges::find(program.bindings(), bound.binding, &VkDescriptorSetLayoutBinding::binding);
    const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     nullptr,
                                     set,
                                     bound.binding,
                                     bound.element,
                                     1,
                                     binding->descriptorType,
                                     &image};
    vkUpdateDescriptorSets(device.handle(), 1, &write, 0, nullptr);
  }
  return set;
}

void Host::enterRenderPass(Resolution target, TextureId color, TextureId depth, bool withStencil) {
  if (renderPass_ == std::array{color, depth}) return;
  leaveRenderPass();
  const auto attachment = [&](TextureId id) {
    return VkRenderingAttachmentInfo{VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, nullptr, textures.view(id),
                                     VK_IMAGE_LAYOUT_GENERAL};
  };
  const std::array attachments{attachment(color), attachment(depth)};
  const VkRenderingInfo info{
      .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
      .renderArea = vulkan::toHost(target, VkRect2D{{}, {target.native.width, target.native.height}}),
      .layerCount = 1,
      .colorAttachmentCount = color ? 1U : 0U,
      .pColorAttachments = &attachments[0],
      .pDepthAttachment = &attachments[1],
      .pStencilAttachment = withStencil ? &attachments[1] : nullptr};
  barrier(commands());
  vkCmdBeginRendering(commands(), &info);
  renderPass_ = {color, depth};
}

void Host::leaveRenderPass() {
  if (renderPass_) vkCmdEndRendering(commands());
  renderPass_.reset();
}

Resolution Host::draw(const Program& program, const Draw& draw) {
  const std::array attachments{Attachment{draw.color}, Attachment{draw.depth, !program.writesDepth()}};
  const std::vector<BoundTexture> bound = boundTo(program, draw.textures);
  const renderscale::Pass pass{attachments, program.shaders(), bound};
  const Decision& decision = *must(textures.prepare(recorder, pass));
  const Resolution target = decision.target;

  if (!bound.empty()) leaveRenderPass();  // for the barrier
  enterRenderPass(target, draw.color, draw.depth);
  const auto [width, height] = target.native;
  const VkViewport viewport = vulkan::toHost(
      target, draw.viewport.value_or(VkViewport{0, 0, static_cast<float>(width), static_cast<float>(height), 0, 1}));
  const VkRect2D scissor = vulkan::toHost(target, draw.scissor.value_or(VkRect2D{{}, {width, height}}));
  program.bind(commands(), descriptors(program, draw.textures, draw.sampler), draw.value);
  vkCmdSetViewport(commands(), 0, 1, &viewport);
  vkCmdSetScissor(commands(), 0, 1, &scissor);
  vkCmdSetLineWidth(commands(), context.lineWidth(target, draw.lineWidth));
  must(recorder.bindTables(program.layout(), pass, decision));
  if (draw.query != VK_NULL_HANDLE) vkCmdBeginQuery(commands(), draw.query, 0, VK_QUERY_CONTROL_PRECISE_BIT);
  vkCmdDraw(commands(), draw.vertices, 1, 0, 0);
  if (draw.query != VK_NULL_HANDLE) vkCmdEndQuery(commands(), draw.query, 0);
  return target;
}

Resolution Host::dispatch(const Program& program, const std::vector<TextureId>& ids, Groups groups, Launch launch) {
  const std::vector<BoundTexture> bound = boundTo(program, ids);
  const renderscale::Pass pass{.shaders = program.shaders(), .textures = bound, .groups = {groups.x, groups.y}};
  const Decision& decision = *must(textures.prepare(recorder, pass));
  leaveRenderPass();
  barrier(commands());
  const auto bind = [&] { program.bind(commands(), descriptors(program, ids), {}); };
  if (launch == Launch::Direct) {
    bind();
    must(recorder.dispatch(program.layout(), pass, decision, groups));
  } else {
    const Buffer& arguments = buffer(toBytes(std::array{0U, groups.x, groups.y, groups.z}));
    must(recorder.dispatchIndirect(program.layout(), pass, decision, {arguments.handle(), 4}, bind));
  }
  return decision.target;
}

void Host::upload(TextureId id, const Bytes& texels, Part part) {
  must(textures.upload(recorder, buffer(texels).handle(), id,
                       wholeOf(state(id).resolution.native.atLevel(part.level), part)));
}

Bytes Host::readback(TextureId id, Part part, Touch how) {
  const Extent size = state(id).resolution.native.atLevel(part.level);
  const Buffer texels(device, roomFor(size, part), Memory::Mappable);
  must(textures.readback(recorder, id, texels.handle(), wholeOf(size, part), how));
  finish();
  return texels.read();
}

Bytes Host::hostTexels(TextureId id, Part part) {
  const vulkan::Image image = textures.image(id);
  const Extent size = image.resolution.host.atLevel(part.level);
  const Buffer texels(device, roomFor(size, part), Memory::Mappable);
  const VkBufferImageCopy region = wholeOf(size, part);
  leaveRenderPass();
  barrier(commands());
  vkCmdCopyImageToBuffer(commands(), image.handle, image.layout, texels.handle(), 1, &region);
  finish();
  return texels.read();
}

}  // namespace renderscale::test

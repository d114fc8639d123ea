#include "support/pass.hpp"

#include <algorithm>
#include <utility>

namespace renderscale::test {
namespace {

template <class Range>
uint32_t count(const Range& range) {
  return static_cast<uint32_t>(range.size());
}

template <class Object>
std::vector<Object*> handles(const std::vector<std::shared_ptr<Object>>& owners) {
  std::vector<Object*> result(owners.size());
  std::ranges::transform(owners, result.begin(), [](const auto& owner) { return owner.get(); });
  return result;
}

uint32_t elements(const Descriptor& descriptor) { return std::max(1U, count(descriptor.images)); }

void writeDescriptor(const Device& device, VkDescriptorSet set, const Descriptor& descriptor) {
  std::vector<VkDescriptorImageInfo> images(elements(descriptor),
                                            {descriptor.sampler.get(), VK_NULL_HANDLE, VK_IMAGE_LAYOUT_GENERAL});
  for (size_t i = 0; i < descriptor.images.size(); ++i) images[i].imageView = descriptor.images[i].view();
  const VkDescriptorBufferInfo buffer{descriptor.buffer ? descriptor.buffer->handle() : VK_NULL_HANDLE, 0,
                                      VK_WHOLE_SIZE};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set,
                                   .dstBinding = descriptor.binding,
                                   .descriptorCount = elements(descriptor),
                                   .descriptorType = descriptor.type,
                                   .pImageInfo = images.data(),
                                   .pBufferInfo = &buffer};
  vkUpdateDescriptorSets(device.handle(), 1, &write, 0, nullptr);
}

}  // namespace

const Shader& fullScreenTriangle() {
  static const Shader shader{Stage::Vertex, compile(Stage::Vertex, R"(#version 450
    layout(location = 0) out vec2 uv;
    void main() {
      uv = vec2(gl_VertexIndex == 1 ? 2 : 0, gl_VertexIndex == 2 ? 2 : 0);
      gl_Position = vec4(2 * uv - 1, 0.25, 1);
    })")};
  return shader;
}

Descriptor combinedSampler(uint32_t binding, std::vector<Image> images, Sampler sampler) {
  return {0, binding, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, std::move(images), std::move(sampler)};
}
Descriptor separateImage(uint32_t binding, std::vector<Image> images) {
  return {0, binding, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, std::move(images)};
}
Descriptor separateSampler(uint32_t binding, Sampler sampler) {
  return {.binding = binding, .type = VK_DESCRIPTOR_TYPE_SAMPLER, .sampler = std::move(sampler)};
}
Descriptor storageImage(uint32_t binding, std::vector<Image> images) {
  return {0, binding, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, std::move(images)};
}
Descriptor uniformBuffer(uint32_t binding, Buffer buffer) {
  return {.binding = binding, .type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, .buffer = std::move(buffer)};
}
Descriptor storageBuffer(uint32_t binding, Buffer buffer) {
  return {.binding = binding, .type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .buffer = std::move(buffer)};
}

Pipeline::Pipeline(const Device& device, Pass pass) : pass_(std::move(pass)) {
  createLayout(device);
  if (!pass_.descriptors.empty()) createSets(device);
  DrawState state{.topology = pass_.topology};
  if (pass_.target) {
    state.color = pass_.target->info().format;
    state.samples = pass_.target->info().samples;
  }
  pipeline_ = createPipeline(device, pass_.shaders, layout_.get(), state);
}

void Pipeline::createLayout(const Device& device) {
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
  for (const Descriptor& descriptor : pass_.descriptors) {
    sets.resize(std::max(count(sets), descriptor.set + 1));
    sets[descriptor.set].push_back({descriptor.binding, descriptor.type, elements(descriptor), VK_SHADER_STAGE_ALL});
  }
  for (const auto& bindings : sets) {
    setLayouts_.push_back(device.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                        {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                         .bindingCount = count(bindings),
                                         .pBindings = bindings.data()}));
  }
  const auto layouts = handles(setLayouts_);
  const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0, count(pass_.pushConstants)};
  layout_ = device.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                          {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                           .setLayoutCount = count(layouts),
                           .pSetLayouts = layouts.data(),
                           .pushConstantRangeCount = range.size > 0 ? 1U : 0U,
                           .pPushConstantRanges = &range});
}

void Pipeline::createSets(const Device& device) {
  std::vector<VkDescriptorPoolSize> sizes;
  for (const Descriptor& descriptor : pass_.descriptors) sizes.push_back({descriptor.type, elements(descriptor)});
  const auto layouts = handles(setLayouts_);
  pool_ = device.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                        {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                         .maxSets = count(layouts),
                         .poolSizeCount = count(sizes),
                         .pPoolSizes = sizes.data()});
  const VkDescriptorSetAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                               .descriptorPool = pool_.get(),
                                               .descriptorSetCount = count(layouts),
                                               .pSetLayouts = layouts.data()};
  sets_.resize(layouts.size());
  check(vkAllocateDescriptorSets(device.handle(), &allocation, sets_.data()));
  for (const Descriptor& descriptor : pass_.descriptors) writeDescriptor(device, sets_[descriptor.set], descriptor);
}

void Pipeline::record(VkCommandBuffer commands) const {
  const VkPipelineBindPoint point =
      pass_.isDispatch() ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
  vkCmdBindPipeline(commands, point, pipeline_.get());
  if (!sets_.empty()) {
    vkCmdBindDescriptorSets(commands, point, layout_.get(), 0, count(sets_), sets_.data(), 0, nullptr);
  }
  if (!pass_.pushConstants.empty()) {
    vkCmdPushConstants(commands, layout_.get(), VK_SHADER_STAGE_ALL, 0, count(pass_.pushConstants),
                       pass_.pushConstants.data());
  }
  if (pass_.isDispatch()) {
    vkCmdDispatch(commands, pass_.groups[0], pass_.groups[1], pass_.groups[2]);
  } else {
    draw(commands);
  }
}

void Pipeline::draw(VkCommandBuffer commands) const {
  const Image& target = pass_.target.value();
  const VkRenderingAttachmentInfo color{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                        .imageView = target.view(),
                                        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                        .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
  const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = {{0, 0}, {target.size().width, target.size().height}},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &color};
  vkCmdBeginRendering(commands, &rendering);
  coverWith(commands, rendering.renderArea);
  vkCmdDraw(commands, pass_.vertices, 1, 0, 0);
  vkCmdEndRendering(commands);
}

void run(Device& device, const Pass& pass) {
  const Pipeline pipeline(device, pass);
  device.submit([&](VkCommandBuffer commands) { pipeline.record(commands); });
}

}  // namespace renderscale::test

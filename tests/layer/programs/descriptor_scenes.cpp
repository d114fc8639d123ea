// Ways to bind images. In each, the fan is drawn into a source, which a shader reads to fill the picture.
#include <cstdio>

#include "layer/programs/stage.hpp"

namespace renderscale::test::plain {
namespace {

/// `bind` is called in the picture's pass, before the draw.
void playThrough(Stage& stage, const Target& source, Code fragment, VkPipelineLayout layout, const Recorder& bind) {
  VkPipeline pipeline = stage.gpu.pipeline(kScreenVert, fragment, layout, stage.picture.pass);
  stage.play([&](VkCommandBuffer commands) {
    stage.drawFanInto(commands, source);
    inPass(commands, stage.picture, [&](VkCommandBuffer) {
      bind(commands);
      drawScreen(commands, pipeline, layout, VK_NULL_HANDLE);
    });
  });
}

void bindSet(VkCommandBuffer commands, VkPipelineLayout layout, VkDescriptorSet set) {
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0, nullptr);
}

/// For one VkDescriptorImageInfo. With a pipeline layout, it pushes.
VkDescriptorUpdateTemplate imageTemplate(Gpu& gpu, VkDescriptorSetLayout setLayout, VkPipelineLayout layout) {
  const VkDescriptorUpdateTemplateEntry entry{0, 0, 1, kSampled, 0, sizeof(VkDescriptorImageInfo)};
  return gpu.make(vkCreateDescriptorUpdateTemplate, vkDestroyDescriptorUpdateTemplate,
                  {VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO, nullptr, 0, 1, &entry,
                   layout ? VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR
                          : VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET,
                   setLayout, VK_PIPELINE_BIND_POINT_GRAPHICS, layout});
}

/// Frames take turns with and without a template.
void pushDescriptors(const Show& show) {
  Stage stage(show, {VK_API_VERSION_1_1, {.device = {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME}}});
  Gpu& gpu = stage.gpu;
  const Target source = gpu.target(gpu.image(show.size));
  VkDescriptorSetLayout setLayout =
      gpu.setLayout({kSampled}, 1, VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR);
  VkPipelineLayout layout = gpu.layout({setLayout});
  VkDescriptorUpdateTemplate pattern = imageTemplate(gpu, setLayout, layout);
  playThrough(stage, source, kMirrorFrag, layout, [&](VkCommandBuffer commands) {
    const VkDescriptorImageInfo image{gpu.sampler, source.view, kReadOnly};
    const VkWriteDescriptorSet write{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, VK_NULL_HANDLE, 0, 0, 1, kSampled, &image};
    if (stage.frame % 2 == 0)
      gpu.load<PFN_vkCmdPushDescriptorSetKHR>("vkCmdPushDescriptorSetKHR")(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                                                           layout, 0, 1, &write);
    else
      gpu.load<PFN_vkCmdPushDescriptorSetWithTemplateKHR>("vkCmdPushDescriptorSetWithTemplateKHR")(commands, pattern,
                                                                                                   layout, 0, &image);
  });
}

/// A template writes one set, which is copied to the one that is bound.
void templates(const Show& show) {
  Stage stage(show, {VK_API_VERSION_1_1});
  Gpu& gpu = stage.gpu;
  const Target source = gpu.target(gpu.image(show.size));
  VkDescriptorSet written = gpu.set(stage.setLayout);
  VkDescriptorSet bound = gpu.set(stage.setLayout);
  const VkDescriptorImageInfo image{gpu.sampler, source.view, kReadOnly};
  vkUpdateDescriptorSetWithTemplate(gpu.device, written, imageTemplate(gpu, stage.setLayout, VK_NULL_HANDLE), &image);
  const VkCopyDescriptorSet copy{VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, nullptr, written, 0, 0, bound, 0, 0, 1};
  vkUpdateDescriptorSets(gpu.device, 0, nullptr, 1, &copy);
  playThrough(stage, source, kMirrorFrag, stage.layout,
              [&](VkCommandBuffer commands) { bindSet(commands, stage.layout, bound); });
}

/// A copy brings an immutable sampler into an ordinary binding.
void immutable(const Show& show) {
  Stage stage(show);
  Gpu& gpu = stage.gpu;
  const VkDescriptorSetLayoutBinding binding{0, kSampled, 1, VK_SHADER_STAGE_FRAGMENT_BIT, &gpu.sampler};
  VkDescriptorSet written =
      gpu.set(gpu.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                       {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1, &binding}));
  gpu.write(written, stage.picture);
  const VkCopyDescriptorSet copy{
      VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, nullptr, written, 0, 0, stage.pictureSet, 0, 0, 1};
  vkUpdateDescriptorSets(gpu.device, 0, nullptr, 1, &copy);
  stage.play([&](VkCommandBuffer commands) { stage.drawFanInto(commands, stage.picture); });
}

Image plainTexture(Gpu& gpu, VkExtent2D size, VkClearColorValue color) {
  const Image texture = gpu.image(size, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
  gpu.submit(std::array{record(gpu.commands(), [&](VkCommandBuffer commands) {
    const VkImageSubresourceRange all{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    transition(commands, texture, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdClearColorImage(commands, texture.handle, VK_IMAGE_LAYOUT_GENERAL, &color, 1, &all);
    transition(commands, texture, VK_IMAGE_LAYOUT_GENERAL, kReadOnly);
  })});
  return texture;
}

/// One element is a target, among textures that are never drawn to.
void arrays(const Show& show) {
  Stage stage(show);
  Gpu& gpu = stage.gpu;
  const Target source = gpu.target(gpu.image(show.size));
  const Image tint = plainTexture(gpu, {4, 4}, {{1, 1, 0.5F, 1}});
  VkDescriptorSetLayout setLayout = gpu.setLayout({kSampled}, 8);
  VkPipelineLayout layout = gpu.layout({setLayout});
  VkDescriptorSet set = gpu.set(setLayout);
  for (uint32_t i = 0; i < 8; ++i) gpu.write(set, i == 5 ? source.image() : tint, kSampled, 0, i);
  playThrough(stage, source, kArrayFrag, layout, [&](VkCommandBuffer commands) { bindSet(commands, layout, set); });
}

/// Descriptor indexing: a long array that is mostly empty, and is written in each frame after it is bound. Mesa 22
/// lacks it.
void bindless(const Show& show) {
  VkPhysicalDeviceDescriptorIndexingFeatures features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_FEATURES};
  Stage stage(show,
              {VK_API_VERSION_1_2, {.device = {VK_EXT_DESCRIPTOR_INDEXING_EXTENSION_NAME}, .features = &features}});
  Gpu& gpu = stage.gpu;
  const Target source = gpu.target(gpu.image(show.size));
  const VkDescriptorBindingFlags flags =
      VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT | VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT;
  const VkDescriptorSetLayoutBindingFlagsCreateInfo late{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, nullptr, 1, &flags};
  VkDescriptorSetLayout setLayout =
      gpu.setLayout({kSampled}, 1024, VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT, &late);
  VkPipelineLayout layout = gpu.layout({setLayout});
  VkDescriptorSet set = gpu.set(setLayout, VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT);
  const std::array textures{source.image(), plainTexture(gpu, show.size, {{1, 0, 0, 1}}),
                            plainTexture(gpu, show.size, {{0, 1, 0, 1}})};
  playThrough(stage, source, kBindlessFrag, layout, [&](VkCommandBuffer commands) {
    bindSet(commands, layout, set);
    if (stage.frame == 0) gpu.write(set, source, kSampled, 0, 5);
    gpu.write(set, textures[(stage.frame + 1) % textures.size()], kSampled, 0, 7);
  });
}

/// Frames take turns with a direct and an indirect dispatch.
void compute(const Show& show) {
  Stage stage(show);
  Gpu& gpu = stage.gpu;
  const Target source = gpu.target(gpu.image(show.size));
  VkDescriptorSetLayout setLayout = gpu.setLayout({kSampled, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE});
  VkPipelineLayout layout = gpu.layout({setLayout});
  VkPipeline invert = gpu.kernel(kInvertComp, layout);
  VkDescriptorSet set = gpu.set(setLayout);
  gpu.write(set, source);
  gpu.write(set, stage.picture, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1);
  const Buffer groups = gpu.buffer(3);
  std::ranges::copy(std::array{(show.size.width + 7) / 8, (show.size.height + 7) / 8, 1U}, groups.words.begin());
  stage.play([&](VkCommandBuffer commands) {
    // Bound early: whatever the layer dispatches in between must leave them so.
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, invert);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, nullptr);
    stage.drawFanInto(commands, source);
    transition(commands, stage.picture, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    if (stage.frame % 2 == 0)
      vkCmdDispatch(commands, groups.words[0], groups.words[1], 1);
    else
      vkCmdDispatchIndirect(commands, groups.handle, 0);
    transition(commands, stage.picture, VK_IMAGE_LAYOUT_GENERAL, kReadOnly);
  });
}

/// A pass that counts its pixels must stay native, and costs the picture nothing.
void atomics(const Show& show) {
  Stage stage(show);
  Gpu& gpu = stage.gpu;
  const Target counted = gpu.target(gpu.image(show.size));
  VkDescriptorSetLayout setLayout = gpu.setLayout({VK_DESCRIPTOR_TYPE_STORAGE_BUFFER});
  VkPipelineLayout layout = gpu.layout({setLayout});
  VkPipeline count = gpu.pipeline(kScreenVert, kCountFrag, layout, counted.pass);
  VkDescriptorSet set = gpu.set(setLayout);
  const Buffer counter = gpu.buffer(1);
  const VkDescriptorBufferInfo whole{counter.handle, 0, VK_WHOLE_SIZE};
  const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set,   0, 0, 1,
                                   VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,      nullptr, &whole};
  vkUpdateDescriptorSets(gpu.device, 1, &write, 0, nullptr);
  stage.play([&](VkCommandBuffer commands) {
    inPass(commands, counted, [&](VkCommandBuffer) { drawScreen(commands, count, layout, set); });
    barrier(commands);
    stage.drawFanInto(commands, stage.picture);
  });
  std::printf("exactly %u\n", counter.words[0]);
}

}  // namespace

Scenes descriptorScenes() {
  return {{"push_descriptors", pushDescriptors},
          {"templates", templates},
          {"immutable", immutable},
          {"arrays", arrays},
          {"bindless", bindless},
          {"compute", compute},
          {"atomics", atomics}};
}

}  // namespace renderscale::test::plain

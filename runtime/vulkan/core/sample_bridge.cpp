#include "runtime/vulkan/core/sample_bridge.hpp"

#include "runtime/vulkan/core/formats.hpp"
#include "runtime/vulkan/core/screen_pipeline.hpp"

namespace renderscale::vulkan {
namespace {

constexpr uint32_t kReadBits[]{
#include "runtime/vulkan/shaders/spirv/read_bits.comp.inc"
};
constexpr uint32_t kReadDepth[]{
#include "runtime/vulkan/shaders/spirv/read_depth.comp.inc"
};
constexpr uint32_t kWriteColor[]{
#include "runtime/vulkan/shaders/spirv/write_color.frag.inc"
};
constexpr uint32_t kWriteDepth[]{
#include "runtime/vulkan/shaders/spirv/write_depth.frag.inc"
};
constexpr uint32_t kWriteStencil[]{
#include "runtime/vulkan/shaders/spirv/write_stencil.frag.inc"
};

constexpr Extent kTileSize{1024, 256};
constexpr uint32_t kGroupSide = 8;
constexpr VkShaderStageFlags kStages = VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

/// The push constants of samples.glsl.
struct Tile {
  Extent size;
  Extent grid;
  uint32_t start;
  uint32_t pitch;
  uint32_t sampleBytes;
  uint32_t depthBits;
  uint32_t sample = 0;
  uint32_t stencilByte = 0;
  uint32_t stencilBit = 0;
};

VkImageCreateInfo tileInfo(VkFormat format, VkSampleCountFlagBits samples) {
  return flatImage(format, kTileSize, attachmentUsage(format) | VK_IMAGE_USAGE_SAMPLED_BIT, samples);
}

size_t indexOf(VkImageAspectFlags aspect) { return aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? 1 : 0; }

}  // namespace

/// A colour passes through an integer format, which keeps every bit. A float format could change NaNs.
VkFormat SampleBridge::tileFormat(const Image& image) {
  if (texelsOf(image.format) == Texels::DepthStencil) return image.format;
  return unsignedFormat(texelBytes(image.format, VK_IMAGE_ASPECT_COLOR_BIT));
}

bool SampleBridge::isPossible(const Gpu& gpu, const Image& image) {
  const VkFormat format = tileFormat(image);
  return format != VK_FORMAT_UNDEFINED && image.samples <= VK_SAMPLE_COUNT_32_BIT &&
         gpu.supports(tileInfo(format, image.samples));
}

Status SampleBridge::create(VkBuffer scratch) {
  RENDERSCALE_TRY(gpu_.createImage(tile_, tileInfo(format_, samples_), "renderscale samples"));
  RENDERSCALE_TRY(gpu_.createView(attachment_, *tile_.handle, format_, aspectsOf(format_)));
  RENDERSCALE_TRY(gpu_.createSampler(sampler_));
  RENDERSCALE_TRY(gpu_.createSetLayout(
      setLayout_, {{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, kStages},
                   {1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_COMPUTE_BIT}}));
  RENDERSCALE_TRY(gpu_.createPipelineLayout(layout_, setLayout_, {kStages, 0, sizeof(Tile)}));
  RENDERSCALE_TRY(createRenderPass());
  for (const VkImageAspectFlags aspect : kAspects) {
    if ((aspectsOf(format_) & aspect) == 0) continue;
    RENDERSCALE_TRY(createAspect(aspect, scratch));
  }
  return {};
}

Status SampleBridge::createRenderPass() {
  const Functions& vk = gpu_.vk;
  const VkAttachmentDescription attachment{.format = format_,
                                           .samples = samples_,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                           .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
  const VkAttachmentReference reference{0, VK_IMAGE_LAYOUT_GENERAL};
  const bool isColor = aspectsOf(format_) == VK_IMAGE_ASPECT_COLOR_BIT;
  const VkSubpassDescription subpass{.colorAttachmentCount = isColor ? 1U : 0U,
                                     .pColorAttachments = &reference,
                                     .pDepthStencilAttachment = isColor ? nullptr : &reference};
  RENDERSCALE_TRY(gpu_.create(renderPass_, vk.vkCreateRenderPass, vk.vkDestroyRenderPass,
                              {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 1, &attachment, 1, &subpass},
                              "can't create a render pass"));
  return gpu_.create(framebuffer_, vk.vkCreateFramebuffer, vk.vkDestroyFramebuffer,
                     {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, *renderPass_, 1, &*attachment_,
                      kTileSize.width, kTileSize.height, 1},
                     "can't create a framebuffer");
}

Status SampleBridge::createAspect(VkImageAspectFlags aspect, VkBuffer scratch) {
  Aspect& made = aspects_[indexOf(aspect)];
  RENDERSCALE_TRY(gpu_.createView(made.view, *tile_.handle, format_, aspect));
  RENDERSCALE_TRY(gpu_.createSet(made.set, setLayout_));
  const VkDescriptorBufferInfo buffer{scratch, 0, VK_WHOLE_SIZE};
  const VkDescriptorImageInfo image{*sampler_, *made.view, VK_IMAGE_LAYOUT_GENERAL};
  gpu_.writeDescriptor(made.set, setLayout_.bindings[0], &buffer);
  gpu_.writeDescriptor(made.set, setLayout_.bindings[1], nullptr, &image);

  using Words = std::span<const uint32_t>;
  const bool isDepth = aspect == VK_IMAGE_ASPECT_DEPTH_BIT;
  const Words writeBits = aspect == VK_IMAGE_ASPECT_COLOR_BIT ? Words(kWriteColor) : kWriteStencil;
  RENDERSCALE_TRY(
      gpu_.createKernel(made.read, isDepth ? Words(kReadDepth) : kReadBits, *layout_, "renderscale read samples"));
  return createScreenPipeline(gpu_, made.write,
                              {.purpose = "renderscale write samples",
                               .fragmentShader = isDepth ? kWriteDepth : writeBits,
                               .layout = *layout_,
                               .renderPass = *renderPass_,
                               .samples = samples_,
                               .aspect = aspect});
}

void SampleBridge::bind(VkCommandBuffer commands, VkPipelineBindPoint point, VkImageAspectFlags aspect) const {
  const Aspect& objects = aspects_[indexOf(aspect)];
  gpu_.vk.vkCmdBindPipeline(commands, point, point == VK_PIPELINE_BIND_POINT_COMPUTE ? *objects.read : *objects.write);
  gpu_.vk.vkCmdBindDescriptorSets(commands, point, *layout_, 0, 1, &objects.set.handle, 0, nullptr);
}

/// Visits each tile as (its push constants, its corner in the image).
template <class Visit>
void SampleBridge::forEachTile(VkCommandBuffer commands, const SampleRect& samples, Visit visit) const {
  const Rect rect = samples.rect;
  const Extent grid = samples.grid;
  const uint32_t bytes = packedBytes(format_, samples.subresource.aspectMask);
  const uint32_t pitch = rect.width * grid.width * bytes;
  for (uint32_t y = 0; y < rect.height; y += kTileSize.height) {
    for (uint32_t x = 0; x < rect.width; x += kTileSize.width) {
      const Extent size{std::min(kTileSize.width, rect.width - x), std::min(kTileSize.height, rect.height - y)};
      const uint32_t start = samples.start + y * grid.height * pitch + x * grid.width * bytes;
      gpu_.barrier(commands, kAllStages, kAllStages);
      gpu_.transition(commands, *tile_.handle, format_, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
      visit(Tile{size, grid, start, pitch, bytes, depthBits(format_)},
            VkOffset3D{rect.x + static_cast<int32_t>(x), rect.y + static_cast<int32_t>(y), 0});
    }
  }
}

void SampleBridge::read(VkCommandBuffer commands, const SampleRect& from) const {
  const Functions& vk = gpu_.vk;
  bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, from.subresource.aspectMask);
  forEachTile(commands, from, [&](const Tile& tile, VkOffset3D corner) {
    const auto [width, height] = tile.size;
    const VkImageCopy region{from.subresource, corner, {from.subresource.aspectMask, 0, 0, 1}, {}, {width, height, 1}};
    vk.vkCmdCopyImage(commands, from.image.handle, from.image.layout, *tile_.handle, VK_IMAGE_LAYOUT_GENERAL, 1,
                      &region);
    gpu_.barrier(commands, kTransferStage, kComputeStage);
    vk.vkCmdPushConstants(commands, *layout_, kStages, 0, sizeof tile, &tile);
    vk.vkCmdDispatch(commands, (width + kGroupSide - 1) / kGroupSide, (height + kGroupSide - 1) / kGroupSide, 1);
  });
  gpu_.barrier(commands, kComputeStage, kTransferStage);
}

void SampleBridge::write(VkCommandBuffer commands, const SampleRect& to) const {
  const Functions& vk = gpu_.vk;
  const VkImageAspectFlags aspects = to.subresource.aspectMask;
  const auto draw = [&](Tile tile, VkImageAspectFlags aspect) {
    const bool isStencil = aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
    tile.stencilByte = aspects != aspect ? tile.depthBits / 8 : 0;
    bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, aspect);
    for (tile.stencilBit = 0; tile.stencilBit < (isStencil ? 8U : 1U); ++tile.stencilBit) {
      if (isStencil) vk.vkCmdSetStencilWriteMask(commands, VK_STENCIL_FACE_FRONT_AND_BACK, 1U << tile.stencilBit);
      for (tile.sample = 0; tile.sample < to.grid.width * to.grid.height; ++tile.sample) {
        vk.vkCmdPushConstants(commands, *layout_, kStages, 0, sizeof tile, &tile);
        vk.vkCmdDraw(commands, 3, 1, 0, 0);
      }
    }
  };
  forEachTile(commands, to, [&](const Tile& tile, VkOffset3D corner) {
    const auto [width, height] = tile.size;
    const VkClearValue zero{};
    const VkRenderPassBeginInfo begin{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      nullptr,
                                      *renderPass_,
                                      *framebuffer_,
                                      {{}, {width, height}},
                                      1,
                                      &zero};
    vk.vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    coverWith(gpu_, commands, begin.renderArea);
    for (const VkImageAspectFlags aspect : kAspects) {
      if ((aspects & aspect) != 0) draw(tile, aspect);
    }
    vk.vkCmdEndRenderPass(commands);
    gpu_.barrier(commands, kAllStages, kTransferStage);
    const VkImageCopy region{{to.subresource.aspectMask, 0, 0, 1}, {}, to.subresource, corner, {width, height, 1}};
    vk.vkCmdCopyImage(commands, *tile_.handle, VK_IMAGE_LAYOUT_GENERAL, to.image.handle, to.image.layout, 1, &region);
  });
}

Expected<const SampleBridge*> SampleBridges::get(const Image& image) {
  if (image.samples == VK_SAMPLE_COUNT_1_BIT) return nullptr;
  const std::scoped_lock lock(mutex_);
  for (const SampleBridge& bridge : bridges_) {
    if (bridge.serves(image)) return &bridge;
  }
  SampleBridge made(gpu_, image);
  RENDERSCALE_TRY(made.create(scratch_.buffer()));
  return &bridges_.emplace_back(std::move(made));
}

}  // namespace renderscale::vulkan

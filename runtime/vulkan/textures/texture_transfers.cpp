// Transfers on owned images: the policy hears of them, and then the Recorder's command runs between barriers.
// Arguments are checked before the policy hears, since its conversions and bans can't be taken back.
#include "runtime/vulkan/commands/regions.hpp"
#include "runtime/vulkan/core/formats.hpp"
#include "runtime/vulkan/textures/textures_state.hpp"

namespace renderscale::vulkan {
namespace {

/// Makes a part of a view count from its image's first level and layer.
Status locate(VkImageSubresourceLayers& part, const VkImageSubresourceRange& view) {
  RENDERSCALE_TRY(
      require(part.mipLevel < view.levelCount && uint64_t{part.baseArrayLayer} + part.layerCount <= view.layerCount,
              "a region names a level or layer that its texture lacks"));
  part.mipLevel += view.baseMipLevel;
  part.baseArrayLayer += view.baseArrayLayer;
  return {};
}

Image atNativeSize(Image image) {
  image.resolution = {image.resolution.native};
  return image;
}

}  // namespace

template <class Record>
Status Textures::State::transfer(Recorder& recorder, TextureId from, TextureId to, Record record) {
  const Gpu& gpu = core.gpu;
  const bool isOneImage = from && to && store.owner(from) == store.owner(to);
  const auto enter = [&](TextureId id, VkImageLayout best) {
    Image image = id ? store.image(id) : Image();
    if (image.layout != VK_IMAGE_LAYOUT_GENERAL) image.layout = isOneImage ? VK_IMAGE_LAYOUT_GENERAL : best;
    return image;
  };
  const Image source = enter(from, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  const Image target = enter(to, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
  const auto changeLayouts = [&](bool back) {
    for (const auto& [id, image] : {std::pair(isOneImage ? TextureId() : from, source), std::pair(to, target)}) {
      const VkImageLayout resting = id ? store.image(id).layout : image.layout;
      if (resting == image.layout) continue;
      gpu.transition(recorder.commands(), image.handle, image.format, back ? image.layout : resting,
                     back ? resting : image.layout);
    }
  };

  store.leaveRenderPass();
  gpu.barrier(recorder.commands(), kAllStages, kTransferStage);
  changeLayouts(/*back=*/false);
  const Status status = record(source, target);
  changeLayouts(/*back=*/true);
  gpu.barrier(recorder.commands(), kTransferStage, kAllStages | VK_PIPELINE_STAGE_HOST_BIT);
  return status;
}

template <class Region, class Record>
Status Textures::State::betweenImages(Recorder& recorder, TextureId from, TextureId to, Regions<Region> regions,
                                      Record record) {
  RENDERSCALE_TRY(check(std::array{from, to}));
  std::vector<Region> located(regions.begin(), regions.end());
  for (Region& region : located) {
    RENDERSCALE_TRY(locate(region.srcSubresource, store.viewInfo(from).subresourceRange));
    RENDERSCALE_TRY(locate(region.dstSubresource, store.viewInfo(to).subresourceRange));
  }
  RENDERSCALE_TRY(
      checkRegions(atNativeSize(store.image(from)), atNativeSize(store.image(to)), Regions<Region>(located)));
  const auto ready = use(recorder, std::array{from, to}, [&] { return &policy.copy(from, to); });
  if (!ready) return ready.error();
  return transfer(recorder, from, to,
                  [&](const Image& source, const Image& target) { return record(source, target, located); });
}

template <class Record>
Status Textures::State::withBuffer(Recorder& recorder, TextureId id, VkBuffer buffer, Touch how,
                                   Regions<VkBufferImageCopy> regions, Record record) {
  RENDERSCALE_TRY(check(id));
  std::vector<VkBufferImageCopy> located(regions.begin(), regions.end());
  for (VkBufferImageCopy& region : located)
    RENDERSCALE_TRY(locate(region.imageSubresource, store.viewInfo(id).subresourceRange));
  RENDERSCALE_TRY(checkRegions(store.image(id), buffer, Regions<VkBufferImageCopy>(located)));
  const auto ready = use(recorder, {&id, 1}, [&] { return &policy.touch(id, how); });
  if (!ready) return ready.error();
  const bool writes = how == Touch::Upload;
  return transfer(recorder, writes ? TextureId() : id, writes ? id : TextureId(),
                  [&](const Image& source, const Image& target) { return record(writes ? target : source, located); });
}

Status Textures::State::moveInto(Recorder& recorder, TextureId texture, TextureId parent, uint32_t level,
                                 uint32_t layer) {
  const Image inner = store.image(texture);
  std::vector<VkImageCopy> levels;
  for (uint32_t i = 0; i < inner.levels; ++i) {
    const Extent size = inner.resolution.native.atLevel(i);
    const VkImageAspectFlags aspects = aspectsOf(inner.format);
    levels.push_back({{aspects, i, 0, inner.layers},
                      {},
                      {aspects, level + i, layer, inner.layers},
                      {},
                      {size.width, size.height, 1}});
  }
  RENDERSCALE_TRY(checkRegions(atNativeSize(inner), atNativeSize(store.image(parent)), Regions<VkImageCopy>(levels)));

  const auto source = use(recorder, {&texture, 1}, [&] { return &policy.touch(texture, Touch::GpuRead); });
  if (!source) return source.error();
  // A kernel that wrote both would give the parent the texture's scale. So would an alias, but that would outlast a
  // failure; and as attachments, their sizes could lower it.
  const bool isScaled = !(*source)->target.isNative();
  const Report kernel{.dispatch = Dispatch::Replicated,
                      .dispatchReason = Reason::SeveralImages,
                      .textures = {{.count = 2, .usage = Usage::Write}}};
  const std::array shaders{&kernel};
  const std::array both{BoundTexture{texture}, BoundTexture{.texture = parent, .element = 1}};
  const auto ready = use(recorder, {&parent, 1}, [&] {
    return isScaled ? &policy.prepare({{}, shaders, both}) : &policy.copy(texture, parent);
  });
  if (!ready) return ready.error();
  return store.makeView(texture, parent, level, layer, [&] {
    return transfer(recorder, texture, parent,
                    [&](const Image& from, const Image& to) { return recorder.copy(from, to, levels); });
  });
}

Status Textures::copy(Recorder& recorder, TextureId from, TextureId to, Regions<VkImageCopy> regions) {
  return state_->betweenImages(recorder, from, to, regions,
                               [&](const auto&... located) { return recorder.copy(located...); });
}

Status Textures::blit(Recorder& recorder, TextureId from, TextureId to, Regions<VkImageBlit> regions, VkFilter filter) {
  return state_->betweenImages(recorder, from, to, regions,
                               [&](const auto&... located) { return recorder.blit(located..., filter); });
}

Status Textures::resolve(Recorder& recorder, TextureId from, TextureId to, Regions<VkImageResolve> regions) {
  return state_->betweenImages(recorder, from, to, regions,
                               [&](const auto&... located) { return recorder.resolve(located...); });
}

Status Textures::upload(Recorder& recorder, VkBuffer from, TextureId to, Regions<VkBufferImageCopy> regions) {
  return state_->withBuffer(recorder, to, from, Touch::Upload, regions, [&](const Image& image, const auto& located) {
    return recorder.upload(from, image, located);
  });
}

Status Textures::readback(Recorder& recorder, TextureId from, VkBuffer to, Regions<VkBufferImageCopy> regions,
                          Touch how) {
  RENDERSCALE_TRY(require(how == Touch::Readback || how == Touch::PictureReadback, "that Touch is no readback"));
  return state_->withBuffer(recorder, from, to, how, regions, [&](const Image& image, const auto& located) {
    return recorder.readback(image, to, located);
  });
}

Status Textures::clear(Recorder& recorder, TextureId texture, const VkClearValue& value) {
  RENDERSCALE_TRY(state_->check(texture));
  RENDERSCALE_TRY(
      require(texelsOf(image(texture).format) != Texels::Compressed, "a compressed image can't be cleared"));
  if (const auto ready = touch(recorder, texture, Touch::GpuWrite); !ready) return ready.error();
  const VkImageSubresourceRange& range = state_->store.viewInfo(texture).subresourceRange;
  const Functions& vk = state_->core.gpu.vk;
  return state_->transfer(recorder, {}, texture, [&](const Image&, const Image& image) {
    if (range.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT) {
      vk.vkCmdClearColorImage(recorder.commands(), image.handle, image.layout, &value.color, 1, &range);
    } else {
      vk.vkCmdClearDepthStencilImage(recorder.commands(), image.handle, image.layout, &value.depthStencil, 1, &range);
    }
    return Status();
  });
}

}  // namespace renderscale::vulkan

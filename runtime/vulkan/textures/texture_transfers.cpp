// Transfers on the images of Textures. Each tells the policy, and then records the Recorder's command between barriers.
// The arguments are checked first, because what the policy has learnt from a call can't be taken back.
#include "runtime/vulkan/commands/texel_form.hpp"
#include "runtime/vulkan/core/formats.hpp"
#include "runtime/vulkan/textures/image_rules.hpp"
#include "runtime/vulkan/textures/textures_state.hpp"

namespace renderscale::vulkan {
namespace {

/// Converts a part of a view into the same part of its image. If the view's layers are slices of a 3D image, the first
/// slice goes to `z` and their count to `depth`.
Status locate(const ImageStore& store, TextureId id, VkImageSubresourceLayers& part, int32_t& z, uint32_t& depth) {
  const VkImageSubresourceRange& view = store.viewInfo(id).subresourceRange;
  countLayers(part, view.layerCount);
  RENDERSCALE_TRY(
      require(part.mipLevel < view.levelCount && uint64_t{part.baseArrayLayer} + part.layerCount <= view.layerCount,
              "a region names a level or layer that its texture lacks"));
  part.mipLevel += view.baseMipLevel;
  part.baseArrayLayer += view.baseArrayLayer;
  if (!showsSlices(store.imageInfo(id), store.viewInfo(id))) return {};
  RENDERSCALE_TRY(require(z == 0 && (depth == 1 || depth == part.layerCount), "a region of a 2D view has a depth"));
  z = static_cast<int32_t>(std::exchange(part.baseArrayLayer, 0));
  depth = std::exchange(part.layerCount, 1);
  return {};
}

template <class Region>
Status locate(const ImageStore& store, TextureId from, TextureId to, Region& region) {
  RENDERSCALE_TRY(locate(store, from, region.srcSubresource, region.srcOffset.z, region.extent.depth));
  return locate(store, to, region.dstSubresource, region.dstOffset.z, region.extent.depth);
}

Status locate(const ImageStore& store, TextureId from, TextureId to, VkImageBlit& region) {
  const auto locateEnd = [&](TextureId id, VkImageSubresourceLayers& part, std::span<VkOffset3D, 2> corners) {
    auto depth = static_cast<uint32_t>(corners[1].z) - static_cast<uint32_t>(corners[0].z);
    const Status status = locate(store, id, part, corners[0].z, depth);
    corners[1].z = static_cast<int32_t>(static_cast<uint32_t>(corners[0].z) + depth);
    return status;
  };
  RENDERSCALE_TRY(locateEnd(from, region.srcSubresource, region.srcOffsets));
  return locateEnd(to, region.dstSubresource, region.dstOffsets);
}

void clearRange(const Gpu& gpu, VkCommandBuffer commands, const Image& image, const VkImageSubresourceRange& range,
                const VkClearValue& value) {
  if (range.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT)
    return gpu.vk.vkCmdClearColorImage(commands, image.handle, image.layout, &value.color, 1, &range);
  gpu.vk.vkCmdClearDepthStencilImage(commands, image.handle, image.layout, &value.depthStencil, 1, &range);
}

/// Vulkan can clear only all slices of a 3D image at once. So this clears a 2D image, and copies that to each slice.
Status clearSlices(Core& core, VkCommandBuffer commands, const Image& image, const VkImageSubresourceRange& range,
                   const VkClearValue& value) {
  const Extent size = image.resolution.host.atLevel(range.baseMipLevel);
  const auto temporary = core.temporaries.get(image.format, {size});
  if (!temporary) return temporary.error();
  const Gpu& gpu = core.gpu;
  const Image& flat = temporary->image;
  gpu.transition(commands, flat.handle, flat.format, VK_IMAGE_LAYOUT_UNDEFINED, flat.layout);
  clearRange(gpu, commands, flat, {range.aspectMask, 0, 1, 0, 1}, value);
  gpu.barrier(commands, kTransferStage, kTransferStage);
  for (uint32_t slice = range.baseArrayLayer; slice < range.baseArrayLayer + range.layerCount; ++slice) {
    const VkImageCopy region{{range.aspectMask, 0, 0, 1},
                             {},
                             {range.aspectMask, range.baseMipLevel, 0, 1},
                             {0, 0, static_cast<int32_t>(slice)},
                             {size.width, size.height, 1}};
    gpu.vk.vkCmdCopyImage(commands, flat.handle, flat.layout, image.handle, image.layout, 1, &region);
  }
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

template <class Region, class Record, class... Options>
Status Textures::State::betweenImages(Recorder& recorder, TextureId from, TextureId to, Regions<Region> regions,
                                      Record record, Options... options) {
  RENDERSCALE_TRY(check(std::array{from, to}));
  std::vector<Region>& located = regionLists.copyOf(regions);
  for (Region& region : located) RENDERSCALE_TRY(locate(store, from, to, region));
  const std::array ends{atNativeSize(store.image(from)), atNativeSize(store.image(to))};
  RENDERSCALE_TRY(
      checkRegions(core.gpu, ends[0], ends[store.owner(from) == store.owner(to) ? 0 : 1], located, options...));
  const auto ready = use(recorder, std::array{from, to}, [&] { return &policy.copy(from, to); });
  if (!ready) return ready.error();
  return transfer(recorder, from, to, [&](const Image& source, const Image& target) {
    return (recorder.*record)(source, target, located, options...);
  });
}

template <class Record>
Status Textures::State::withBuffer(Recorder& recorder, TextureId id, VkBuffer buffer, Touch how,
                                   Regions<VkBufferImageCopy> regions, Record record) {
  RENDERSCALE_TRY(check(id));
  std::vector<VkBufferImageCopy>& located = regionLists.copyOf(regions);
  for (VkBufferImageCopy& region : located)
    RENDERSCALE_TRY(locate(store, id, region.imageSubresource, region.imageOffset.z, region.imageExtent.depth));
  RENDERSCALE_TRY(checkRegions(core.gpu, store.image(id), buffer, located));
  touched.clear();
  for (const VkBufferImageCopy& region : located)
    touched.push_back(
        {region.imageOffset.x, region.imageOffset.y, region.imageExtent.width, region.imageExtent.height});
  const auto ready = use(recorder, {&id, 1}, [&] { return &policy.touch(id, how, touched); });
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
  RENDERSCALE_TRY(
      require(!reinterprets(inner, store.image(parent), levels[0]), "the parent has another kind of texel"));
  RENDERSCALE_TRY(checkRegions(core.gpu, atNativeSize(inner), atNativeSize(store.image(parent)), levels));

  const auto source = use(recorder, {&texture, 1}, [&] { return &policy.touch(texture, Touch::GpuRead); });
  if (!source) return source.error();
  // The parent must get the texture's scale, so pretend to the policy that one kernel writes both. An alias would do
  // that too, but would remain after a failure. As attachments of a draw, their different sizes could lower the scale.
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

Status Textures::copy(Recorder& recorder, TextureId from, TextureId to, Regions<VkImageCopy> regions, Samples samples) {
  return state_->betweenImages(recorder, from, to, regions, &Recorder::copy, samples);
}

Status Textures::blit(Recorder& recorder, TextureId from, TextureId to, Regions<VkImageBlit> regions, VkFilter filter) {
  return state_->betweenImages(recorder, from, to, regions, &Recorder::blit, filter);
}

Status Textures::resolve(Recorder& recorder, TextureId from, TextureId to, Regions<VkImageResolve> regions) {
  return state_->betweenImages(recorder, from, to, regions, &Recorder::resolve);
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
  const VkImageViewCreateInfo& view = state_->store.viewInfo(texture);
  return state_->transfer(recorder, {}, texture, [&](const Image&, const Image& image) {
    if (showsSlices(state_->store.imageInfo(texture), view))
      return clearSlices(state_->core, recorder.commands(), image, view.subresourceRange, value);
    clearRange(state_->core.gpu, recorder.commands(), image, view.subresourceRange, value);
    return Status();
  });
}

Expected<VkImageView> Textures::cover(Recorder& recorder, TextureId texture, Resolution target) {
  RENDERSCALE_TRY(state_->check(texture));
  const VkImageCreateInfo& info = state_->store.imageInfo(texture);
  const VkImageViewCreateInfo& shown = state_->store.viewInfo(texture);
  const VkImageSubresourceRange& range = shown.subresourceRange;
  RENDERSCALE_TRY(require(textureInfo(info).shape == Shape::Flat && info.samples == VK_SAMPLE_COUNT_1_BIT &&
                              blockOf(info.format, VK_IMAGE_ASPECT_COLOR_BIT).size == Extent() &&
                              range.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT &&
                              std::min(target.native.width, target.native.height) != 0,
                          "only a 2D image of single colour samples can cover a target, which must have a size"));
  const auto ready = touch(recorder, texture, Touch::GpuRead);
  if (!ready) return ready.error();
  const Resolution now = image(texture).resolution.atLevel(range.baseMipLevel);
  const Resolution wanted = covering(target, now.native);
  if (wanted == now) return view(texture);

  const auto temporary = state_->core.temporaries.get(shown.format, wanted, info.samples, info.usage, range.layerCount);
  if (!temporary) return temporary.error();
  RENDERSCALE_TRY(state_->transfer(recorder, texture, {}, [&](const Image& from, const Image&) {
    const Gpu& gpu = state_->core.gpu;
    const Image& to = temporary->image;
    gpu.transition(recorder.commands(), to.handle, to.format, VK_IMAGE_LAYOUT_UNDEFINED, to.layout);
    const Status status =
        recorder.copy(from, to,
                      VkImageCopy{{range.aspectMask, range.baseMipLevel, range.baseArrayLayer, range.layerCount},
                                  {},
                                  {range.aspectMask, 0, 0, range.layerCount},
                                  {},
                                  {now.native.width, now.native.height, 1}});
    gpu.transition(recorder.commands(), to.handle, to.format, to.layout, image(texture).layout);
    return status;
  }));
  return temporary->view;
}

}  // namespace renderscale::vulkan

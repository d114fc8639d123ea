#include "runtime/vulkan/textures/image_store.hpp"

#include <cstdio>
#include <unordered_set>

#include "runtime/vulkan/core/formats.hpp"

namespace renderscale::vulkan {
namespace {

constexpr uint64_t kSpareFrames = 4;
constexpr VkDeviceSize kHeadroomBytes = 64 << 20;

VkImageViewCreateInfo wholeView(const VkImageCreateInfo& info) {
  const bool layered = info.arrayLayers > 1;
  VkImageViewType type = VK_IMAGE_VIEW_TYPE_3D;
  if (info.imageType == VK_IMAGE_TYPE_1D) type = layered ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
  if (info.imageType == VK_IMAGE_TYPE_2D) type = layered ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
  return {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
          .viewType = type,
          .format = info.format,
          .subresourceRange = {aspectsOf(info.format), 0, info.mipLevels, 0, info.arrayLayers}};
}

/// The image's usages that a view of this format can have. A mutable image may have more, which serve other formats.
VkImageUsageFlags viewUsage(const Gpu& gpu, const VkImageCreateInfo& image, VkFormat format) {
  constexpr VkFormatFeatureFlags kColor = VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT;
  constexpr VkFormatFeatureFlags kDepth = VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT;
  constexpr std::pair<VkImageUsageFlags, VkFormatFeatureFlags> kNeeds[]{
      {VK_IMAGE_USAGE_SAMPLED_BIT, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT},
      {VK_IMAGE_USAGE_STORAGE_BIT, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT},
      {VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, kColor},
      {VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, kDepth},
      {VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT, kColor | kDepth}};
  VkImageUsageFlags usage = image.usage;
  if ((image.flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT) == 0) return usage;
  const VkFormatProperties properties = gpu.formatProperties(format);
  const VkFormatFeatureFlags features =
      image.tiling == VK_IMAGE_TILING_LINEAR ? properties.linearTilingFeatures : properties.optimalTilingFeatures;
  for (const auto& [bit, needed] : kNeeds) {
    if ((features & needed) == 0) usage &= ~bit;
  }
  return usage;
}

bool statesItsUsage(const VkImageViewCreateInfo& info) {
  return findInChain<VkImageViewUsageCreateInfo>(info.pNext, VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO) != nullptr;
}

bool canFilter(const Gpu& gpu, const Image& image) {
  constexpr VkFormatFeatureFlags kNeeded = VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT |
                                           VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
  return image.samples == VK_SAMPLE_COUNT_1_BIT && texelsOf(image.format) == Texels::Color &&
         (gpu.formatProperties(image.format).optimalTilingFeatures & kNeeded) == kNeeded;
}

/// Gives each texel the filtered value at its exact centre. At an even scale that centre lies between host texels, so
/// picking one of them would shift the picture.
Status filter(Recorder& recorder, const Image& from, const Image& to) {
  for (uint32_t level = 0; level < from.levels; ++level) {
    const VkImageSubresourceLayers layers{VK_IMAGE_ASPECT_COLOR_BIT, level, 0, from.layers};
    const Extent size = from.resolution.native.atLevel(level);
    const VkOffset3D end{static_cast<int32_t>(size.width), static_cast<int32_t>(size.height), 1};
    RENDERSCALE_TRY(recorder.blit(from, to, VkImageBlit{layers, {{}, end}, layers, {{}, end}}, VK_FILTER_LINEAR));
  }
  return {};
}

}  // namespace

Image ImageStore::describe(const Storage& storage, const Backing* backing) {
  const VkImageCreateInfo& info = storage.info;
  const Extent native{info.extent.width, info.extent.height};
  return {.handle = backing != nullptr ? *backing->image.handle : VK_NULL_HANDLE,
          .format = info.format,
          .resolution = {native, backing != nullptr ? backing->size : native},
          .layout = storage.layout,
          .levels = info.mipLevels,
          .layers = info.arrayLayers,
          .samples = info.samples,
          .depth = info.imageType == VK_IMAGE_TYPE_3D ? info.extent.depth : 0};
}

ImageStore::Slot& ImageStore::emplace(TextureId id, TextureId owner, const VkImageViewCreateInfo& info) {
  slots_.resize(std::max<size_t>(slots_.size(), id.index + 1));
  allocated_.resize(slots_.size());
  Slot& slot = slots_[id.index] = {id, owner, info};
  slot.chain = InfoChain(slot.viewInfo);
  return slot;
}

void ImageStore::addViewer(Storage& storage, TextureId id) {
  dropSpareViews(storage);
  slots_[id.index].position = storage.viewers.size();
  storage.viewers.push_back(id);
}

void ImageStore::addImage(TextureId id, const VkImageCreateInfo& info, VkImageLayout layout) {
  Slot& slot = emplace(id, id, wholeView(info));
  slot.storage = std::make_unique<Storage>(Storage{info, {}, layout, {id}});
  slot.storage->chain = InfoChain(slot.storage->info);
  slot.storage->info.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO;
  slot.storage->info.usage |= kTransferUsage;
  slot.storage->info.initialLayout = VK_IMAGE_LAYOUT_UNDEFINED;
}

Status ImageStore::addView(TextureId id, TextureId parent, const VkImageViewCreateInfo& info) {
  Storage& storage = storageOf(parent);
  Owned<VkImageView> view;
  if (storage.current) {
    RENDERSCALE_TRY(createView(view, storage, *storage.current, info));
  }
  emplace(id, owner(parent), info).view = std::move(view);
  addViewer(storage, id);
  if (storage.current) allocated_[id.index] = id.generation;
  nameHandles(id);
  return {};
}

Status ImageStore::makeView(TextureId id, TextureId parent, uint32_t level, uint32_t layer,
                            const std::function<Status()>& moveContent) {
  Storage& target = storageOf(parent);
  const std::vector<TextureId> moving = storageOf(id).viewers;
  const auto movedInfo = [&](TextureId viewer) {
    VkImageViewCreateInfo info = viewInfo(viewer);
    info.subresourceRange.baseMipLevel += level;
    info.subresourceRange.baseArrayLayer += layer;
    return info;
  };
  std::vector<Owned<VkImageView>> views(moving.size());
  for (size_t i = 0; i < moving.size(); ++i) {
    RENDERSCALE_TRY(createView(views[i], target, *target.current, movedInfo(moving[i])));
  }
  RENDERSCALE_TRY(moveContent());

  for (size_t i = 0; i < moving.size(); ++i) {
    replaceView(moving[i], std::move(views[i]));
    slots_[moving[i].index].viewInfo = movedInfo(moving[i]);
    slots_[moving[i].index].owner = owner(parent);
    addViewer(target, moving[i]);
  }
  core_.timeline.retire(std::move(slots_[id.index].storage));
  announce(moving);
  return {};
}

void ImageStore::remove(TextureId id) {
  std::vector<TextureId>& viewers = storageOf(id).viewers;
  while (owner(id) == id && viewers.size() > 1) remove(viewers.back());
  dropSpareViews(storageOf(id));
  const size_t position = slots_[id.index].position;
  slots_[viewers.back().index].position = position;
  viewers[position] = viewers.back();
  viewers.pop_back();
  allocated_[id.index] = 0;
  core_.timeline.retire(std::exchange(slots_[id.index], {}));
}

Status ImageStore::createView(Owned<VkImageView>& out, const Storage& storage, const Backing& backing,
                              VkImageViewCreateInfo info) const {
  const Gpu& gpu = core_.gpu;
  const VkImageViewUsageCreateInfo narrowed{VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, info.pNext,
                                            viewUsage(gpu, storage.info, info.format)};
  if ((narrowed.usage & ~kTransferUsage) == 0) return {};  // Vulkan allows no such view
  if (narrowed.usage != storage.info.usage && !statesItsUsage(info)) info.pNext = &narrowed;
  info.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO;
  info.image = *backing.image.handle;
  return gpu.create(out, gpu.vk.vkCreateImageView, gpu.vk.vkDestroyImageView, info, "can't create an image view");
}

void ImageStore::replaceView(TextureId id, Owned<VkImageView> view) {
  std::swap(slots_[id.index].view, view);
  if (*view != VK_NULL_HANDLE) core_.timeline.retire(std::move(view));
  allocated_[id.index] = id.generation;
}

void ImageStore::dropSpareViews(Storage& storage) {
  if (!storage.spareViews.empty()) core_.timeline.retire(std::exchange(storage.spareViews, {}));
}

void ImageStore::setName(TextureId id, std::string_view name) {
  slots_[id.index].name = name;
  nameHandles(id);
}

void ImageStore::nameHandles(TextureId id) const {
  const Image described = image(id);
  const auto [native, host] = described.resolution;
  const std::string& given = slots_[id.index].name;
  char name[256];
  std::snprintf(name, sizeof name, "%.180s (id %u, %ux%u at %ux%u)",
                given.empty() ? "renderscale texture" : given.c_str(), id.index, native.width, native.height,
                host.width, host.height);
  core_.gpu.name(VK_OBJECT_TYPE_IMAGE_VIEW, view(id), name);
  if (owner(id) == id) core_.gpu.name(VK_OBJECT_TYPE_IMAGE, described.handle, name);
}

void ImageStore::announce(std::span<const TextureId> ids) const {
  for (const TextureId id : ids) nameHandles(id);
  if (options_.handlesChanged) std::ranges::for_each(ids, std::cref(options_.handlesChanged));
}

void ImageStore::leaveRenderPass() const {
  if (options_.leaveRenderPass) options_.leaveRenderPass();
}

Status ImageStore::update(Recorder& recorder, std::span<const Conversion> conversions, std::span<const TextureId> used,
                          const Policy& policy) {
  listReplacements(conversions, used, policy);
  const Status status = replacements_.empty() ? Status() : replaceAll(recorder);
  replacements_.clear();
  return status;
}

void ImageStore::listReplacements(std::span<const Conversion> conversions, std::span<const TextureId> used,
                                  const Policy& policy) {
  replacements_.clear();
  for (const Conversion& conversion : conversions) replacements_.push_back({conversion});
  if (std::ranges::all_of(used, [&](TextureId id) { return isAllocated(id); })) return;
  std::unordered_set<uint32_t> listed;
  for (const Conversion& conversion : conversions) listed.insert(conversion.texture.index);
  for (const TextureId id : used) {
    if (isAllocated(id) || !listed.insert(owner(id).index).second) continue;
    replacements_.push_back({{.texture = owner(id), .to = policy.state(owner(id))->resolution.host}});
  }
}

Status ImageStore::replaceAll(Recorder& recorder) {
  for (Replacement& replacement : replacements_) RENDERSCALE_TRY(allocate(replacement));
  if (keepsHeadroom_) {
    RENDERSCALE_TRY(checkHeadroom(replacements_));
  }
  leaveRenderPass();
  for (const Replacement& replacement : replacements_) {
    if (const Status status = fill(recorder, replacement); !status) {
      core_.timeline.retire(std::move(replacements_));  // recorded commands still use them
      return status;
    }
  }
  for (Replacement& replacement : replacements_) commit(replacement);
  for (const Replacement& replacement : replacements_) announce(storageOf(replacement.conversion.texture).viewers);
  return {};
}

Status ImageStore::allocate(Replacement& replacement) const {
  const Storage& storage = storageOf(replacement.conversion.texture);
  const Extent size = replacement.conversion.to;
  if (storage.spare && storage.spare->size == size) {
    replacement.backing = storage.spare;
    if (!storage.spareViews.empty()) return {};
  } else {
    VkImageCreateInfo info = storage.info;
    info.extent = {size.width, size.height, info.extent.depth};
    replacement.backing = std::make_shared<Backing>(Backing{.size = size});
    RENDERSCALE_TRY(core_.gpu.createImage(replacement.backing->image, info, "renderscale texture"));
  }
  for (const TextureId viewer : storage.viewers) {
    RENDERSCALE_TRY(createView(replacement.views.emplace_back(), storage, *replacement.backing, viewInfo(viewer)));
  }
  return {};
}

Status ImageStore::checkHeadroom(std::span<const Replacement> replacements) const {
  const auto addsMemory = [&](const Replacement& replacement) {
    const Storage& storage = storageOf(replacement.conversion.texture);
    const auto area = [](Extent size) { return uint64_t{size.width} * size.height; };
    uint64_t allowed = area({storage.info.extent.width, storage.info.extent.height});
    for (const Backing* held : {storage.current.get(), storage.spare.get()}) {
      if (held != nullptr) allowed = std::max(allowed, area(held->size));
    }
    return area(replacement.backing->size) > allowed;
  };
  if (std::ranges::none_of(replacements, addsMemory)) return {};
  Resource<VkBuffer> room;
  return core_.gpu.createBuffer(room, kHeadroomBytes, VK_BUFFER_USAGE_TRANSFER_DST_BIT, /*mapped=*/false,
                                "renderscale headroom");
}

Status ImageStore::fill(Recorder& recorder, const Replacement& replacement) const {
  const Storage& storage = storageOf(replacement.conversion.texture);
  Image from = describe(storage, storage.current.get());
  Image to = describe(storage, replacement.backing.get());
  const auto move = [&](Image& image, VkImageLayout layout) {
    core_.gpu.transition(recorder.commands(), image.handle, image.format, std::exchange(image.layout, layout), layout);
  };
  const bool isRight = replacement.backing == storage.spare && replacement.conversion.unchanged;
  to.layout = isRight ? storage.spareLayout : VK_IMAGE_LAYOUT_UNDEFINED;
  Status status;
  if (storage.current && !isRight) {
    move(from, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    move(to, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    const bool filters = replacement.conversion.filtered && canFilter(core_.gpu, from);
    status = filters ? filter(recorder, from, to) : recorder.convert(from, to);
    move(from, storage.layout);
  }
  move(to, storage.layout);
  return status;
}

void ImageStore::commit(Replacement& replacement) {
  const TextureId id = replacement.conversion.texture;
  Storage& storage = storageOf(id);
  if (!replacement.views.empty()) {
    dropSpareViews(storage);
    storage.spareViews = std::move(replacement.views);
  }
  for (size_t i = 0; i < storage.viewers.size(); ++i) {
    std::swap(slots_[storage.viewers[i].index].view, storage.spareViews[i]);
    allocated_[storage.viewers[i].index] = storage.viewers[i].generation;
  }
  const bool swaps = replacement.backing == storage.spare;
  const bool keepsOld = storage.current && (replacement.conversion.temporary || swaps);
  if (keepsOld && !std::exchange(storage.isInWithSpares, true)) withSpares_.push_back(id);
  if (!storage.current) storage.spareViews.clear();
  if (!keepsOld) dropSpareViews(storage);
  if (storage.current && !swaps) core_.timeline.retire(std::array{storage.current, storage.spare});
  storage.spare = keepsOld ? storage.current : nullptr;
  storage.spareLayout = storage.layout;
  storage.spareSince = frame_;
  storage.current = replacement.backing;
}

void ImageStore::endFrame(const Policy& policy) {
  ++frame_;
  std::erase_if(withSpares_, [&](TextureId id) {
    if (!contains(id) || owner(id) != id) return true;
    Storage& storage = storageOf(id);
    if (storage.spare && (frame_ - storage.spareSince < kSpareFrames || policy.state(id)->lent)) return false;
    dropSpareViews(storage);
    core_.timeline.retire(std::move(storage.spare));
    storage.isInWithSpares = false;
    return true;
  });
}

}  // namespace renderscale::vulkan

#include "layer/objects/images.hpp"

namespace renderscale::layer {
namespace {

constexpr VkImageUsageFlags withTransfers(VkImageUsageFlags usage) {
  return (usage | kTransferUsage) & ~VkImageUsageFlags{VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT};
}

/// Whether an image's pNext chain holds only structures that are known to be harmless. Any other may tie the image to
/// something that a twin wouldn't have, such as memory shared with another process.
bool hasOnlyPlainLinks(const void* chain) {
  for (const VkBaseInStructure* link = firstLink(chain); link != nullptr; link = link->pNext) {
    const bool isInternal = link->sType == kTypeOf<VkExternalMemoryImageCreateInfo> &&
                            findIn<VkExternalMemoryImageCreateInfo>(link)->handleTypes == 0;
    if (!isInternal && link->sType != kTypeOf<VkImageFormatListCreateInfo> &&
        link->sType != kTypeOf<VkImageStencilUsageCreateInfo> &&
        link->sType != kTypeOf<VkDedicatedAllocationImageCreateInfoNV>) {
      return false;
    }
  }
  return true;
}

const void* copyForTwins(const void* chain, Arena& arena) {
  chain = carryOver<VkImageFormatListCreateInfo>(chain, arena, carryOver<VkImageStencilUsageCreateInfo>(chain, arena));
  if (auto* list = editIn<VkImageFormatListCreateInfo>(chain, arena))
    list->pViewFormats = arena.copy(list->pViewFormats, list->viewFormatCount);
  return chain;
}

}  // namespace

vulkan::Image Image::inUse(VkImageLayout layout) const {
  return {twin ? *twin->handle : handle,
          info.format,
          {size(), twin ? twin->size : size()},
          layout,
          info.mipLevels,
          info.arrayLayers,
          info.samples,
          info.imageType == VK_IMAGE_TYPE_3D ? info.extent.depth : 0};
}

VkImageAspectFlags Image::aspects() const {
  if (info.format < VK_FORMAT_D16_UNORM || info.format > VK_FORMAT_D32_SFLOAT_S8_UINT) return VK_IMAGE_ASPECT_COLOR_BIT;
  if (info.format == VK_FORMAT_S8_UINT) return VK_IMAGE_ASPECT_STENCIL_BIT;
  return info.format < VK_FORMAT_S8_UINT ? VK_IMAGE_ASPECT_DEPTH_BIT
                                         : VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
}

void Image::setLayouts(const VkImageSubresourceRange& range, Layouts to) {
  if (layouts.empty()) return;
  const uint64_t levels = std::min<uint64_t>(info.mipLevels, uint64_t{range.baseMipLevel} + range.levelCount);
  const uint64_t layers = std::min<uint64_t>(info.arrayLayers, uint64_t{range.baseArrayLayer} + range.layerCount);
  const bool hasTwoAspects = std::popcount(aspects()) == 2;
  if (aspects() == VK_IMAGE_ASPECT_STENCIL_BIT) to.depth = to.stencil;
  if (!hasTwoAspects) to.stencil = to.depth;
  for (uint32_t level = range.baseMipLevel; level < levels; ++level) {
    for (uint32_t layer = range.baseArrayLayer; layer < layers; ++layer) {
      Layouts& now = layouts[level * info.arrayLayers + layer];
      if (!hasTwoAspects || (range.aspectMask & VK_IMAGE_ASPECT_DEPTH_BIT) != 0) now.depth = to.depth;
      if (!hasTwoAspects || (range.aspectMask & VK_IMAGE_ASPECT_STENCIL_BIT) != 0) now.stencil = to.stencil;
    }
  }
}

std::optional<VkImageCreateInfo> Images::scalable(const VkImageCreateInfo& info, Arena& arena) const {
  constexpr VkImageCreateFlags kPlainFlags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT |
                                             VK_IMAGE_CREATE_SAMPLE_LOCATIONS_COMPATIBLE_DEPTH_BIT_EXT;
  const TextureInfo texture = vulkan::textureInfo(info);
  if (texture.shape != Shape::Flat || texture.texels == Texels::Compressed || (info.flags & ~kPlainFlags) != 0 ||
      !hasOnlyPlainLinks(info.pNext)) {
    return {};
  }
  VkImageCreateInfo changed = info;
  changed.usage = withTransfers(info.usage);
  if (auto* stencil = editIn<VkImageStencilUsageCreateInfo>(changed.pNext, arena))
    stencil->stencilUsage = withTransfers(stencil->stencilUsage);
  if (changed.usage == info.usage) return changed;
  VkImageFormatProperties most;
  const VkResult result = gpu_.instanceVk.vkGetPhysicalDeviceImageFormatProperties(
      gpu_.physical, info.format, info.imageType, info.tiling, changed.usage, info.flags, &most);
  return result == VK_SUCCESS && (most.sampleCounts & info.samples) != 0 ? std::optional(changed) : std::nullopt;
}

VkResult Images::createImage(const VkImageCreateInfo* info, const VkAllocationCallbacks* allocator, VkImage* out) {
  Arena arena;
  const std::optional changed = scalable(*info, arena);
  VkImageCreateInfo shared = changed.value_or(*info);
  shareWithRealQueue(shared, shared.sharingMode, arena);
  const VkResult result = gpu_.vk.vkCreateImage(gpu_.device, &shared, allocator, out);
  const std::scoped_lock lock(gpu_.mutex);
  if (result == VK_SUCCESS) add(*out, shared, changed.has_value());
  return result;
}

void Images::getRequirements(const VkDeviceImageMemoryRequirements* query, VkMemoryRequirements2* out) {
  Arena arena;
  VkImageCreateInfo info = scalable(*query->pCreateInfo, arena).value_or(*query->pCreateInfo);
  shareWithRealQueue(info, info.sharingMode, arena);
  VkDeviceImageMemoryRequirements changed = *query;
  changed.pCreateInfo = &info;
  gpu_.vk.vkGetDeviceImageMemoryRequirements(gpu_.device, &changed, out);
}

VkResult Images::createView(const VkImageViewCreateInfo* info, const VkAllocationCallbacks* allocator,
                            VkImageView* out) {
  Arena arena;
  VkImageViewCreateInfo changed = *info;
  const std::scoped_lock lock(gpu_.mutex);
  const Image* image = images.get(info->image);
  auto* usage = image && !image->layouts.empty() ? editIn<VkImageViewUsageCreateInfo>(changed.pNext, arena) : nullptr;
  if (usage != nullptr) usage->usage &= ~VkImageUsageFlags{VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT};
  const VkResult result = gpu_.vk.vkCreateImageView(gpu_.device, &changed, allocator, out);
  if (result == VK_SUCCESS) addView(*out, changed);
  return result;
}

void Images::destroyView(VkImageView handle, const VkAllocationCallbacks* allocator) {
  const std::scoped_lock lock(gpu_.mutex);
  removeView(handle);
  gpu_.vk.vkDestroyImageView(gpu_.device, handle, allocator);
}

Image& Images::add(VkImage handle, const VkImageCreateInfo& info, bool isScalable) {
  remove(handle);
  Image& image = *(images[handle] = std::make_shared<Image>());
  image.handle = handle;
  image.info = info;
  image.info.pNext = isScalable ? copyForTwins(info.pNext, image.chain) : nullptr;
  image.info.sharingMode = VK_SHARING_MODE_EXCLUSIVE;
  image.info.queueFamilyIndexCount = 0;
  image.info.pQueueFamilyIndices = nullptr;
  image.info.initialLayout = VK_IMAGE_LAYOUT_UNDEFINED;
  if (isScalable) image.layouts.resize(size_t{info.mipLevels} * info.arrayLayers);

  TextureInfo texture = vulkan::textureInfo(info);
  if (!isScalable) texture.shape = Shape::Other;
  image.texture = gpu_.policy.create(texture);
  index(image.texture, image);
  return image;
}

void Images::index(TextureId texture, Image& image) {
  byTexture_.resize(std::max<size_t>(byTexture_.size(), texture.index + 1));
  if (texture) byTexture_[texture.index] = &image;
  if (gpu_.hasHadRules) gpu_.rules.apply(gpu_.policy, texture);
}

void Images::applyRules() {
  for (const TextureId texture : gpu_.policy.textures()) gpu_.rules.apply(gpu_.policy, texture);
  ++twinsRevision;
}

void Images::remove(VkImage handle) {
  const std::shared_ptr image = images.take(handle);
  if (!image) return;
  for (View* view : image->views) {
    view->image = nullptr;
    view->texture = {};
    view->ofTwins = {};
  }
  std::erase(withSpares_, image.get());
  gpu_.policy.destroy(image->texture);
}

const std::shared_ptr<View>& Images::addView(VkImageView handle, const VkImageViewCreateInfo& info) {
  const std::shared_ptr<View>& view = views[handle] = std::make_shared<View>();
  view->handle = handle;
  view->id = ++gpu_.lastId;
  view->info = info;
  view->info.pNext = nullptr;
  const auto keep = [&]<class T>(T& link) {
    if (findIn<T>(info.pNext) == nullptr) return;
    link = *findIn<T>(info.pNext);
    link.pNext = std::exchange(view->info.pNext, &link);
  };
  keep(view->usage);
  keep(view->minLod);
  view->image = images.get(info.image);
  if (view->image == nullptr) return view;

  view->image->views.push_back(view.get());
  VkImageCreateInfo seen = view->image->info;
  seen.format = info.format;
  view->texture = gpu_.policy.createView(
      view->image->texture, {.level = info.subresourceRange.baseMipLevel, .texels = vulkan::textureInfo(seen).texels});
  index(view->texture, *view->image);
  return view;
}

void Images::removeView(VkImageView handle) {
  const std::shared_ptr view = views.take(handle);
  if (!view || view->image == nullptr) return;
  std::erase(std::exchange(view->image, nullptr)->views, view.get());
  gpu_.policy.destroy(std::exchange(view->texture, {}));
  view->ofTwins = {};
}

VkImageView Images::inUse(View& view) {
  const Twin* twin = view.twin();
  if (twin == nullptr) return view.handle;
  auto& [latest, earlier] = view.ofTwins;
  if (latest.first != twin->id) std::swap(latest, earlier);
  if (latest.first != twin->id) {
    VkImageViewCreateInfo info = view.info;
    info.image = *twin->handle;
    if (gpu_.create(latest.second, gpu_.vk.vkCreateImageView, gpu_.vk.vkDestroyImageView, info) != VK_SUCCESS) {
      gpu_.isLost = true;
      return view.handle;
    }
    latest.first = twin->id;
  }
  return *latest.second;
}

std::unique_ptr<Twin> Images::makeTwin(const Image& image, Extent size) {
  const DeviceFunctions& vk = gpu_.vk;
  auto twin = std::make_unique<Twin>(Twin{++gpu_.lastId, size});
  VkImageCreateInfo info = image.info;
  info.extent = {size.width, size.height, 1};
  if (gpu_.create(twin->handle, vk.vkCreateImage, vk.vkDestroyImage, info) != VK_SUCCESS) return nullptr;
  VkMemoryRequirements needs;
  vk.vkGetImageMemoryRequirements(gpu_.device, *twin->handle, &needs);
  const auto dedicated = typed(VkMemoryDedicatedAllocateInfo{.image = *twin->handle});
  const std::optional heap = gpu_.allocate(twin->memory, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &dedicated);
  if (!heap) return nullptr;
  heapOfTwins = *heap;
  return vk.vkBindImageMemory(gpu_.device, *twin->handle, *twin->memory, 0) == VK_SUCCESS ? std::move(twin) : nullptr;
}

void Images::replaceTwin(Image& image, std::unique_ptr<Twin> twin, bool keepsOld) {
  std::unique_ptr<Twin> old = std::exchange(image.twin, std::move(twin));
  image.spare = keepsOld ? std::move(old) : nullptr;
  image.spareSince = gpu_.frame;
  if (image.spare && std::ranges::count(withSpares_, &image) == 0) withSpares_.push_back(&image);
  dropUnusedViews(image);
  ++twinsRevision;
}

void Images::dropSpares(uint64_t frames) {
  std::erase_if(withSpares_, [&](Image* image) {
    if (gpu_.frame - image->spareSince < frames) return false;
    image->spare.reset();
    dropUnusedViews(*image);
    return true;
  });
}

void Images::dropUnusedViews(Image& image) {
  const auto isKept = [&](uint64_t id) {
    return (image.twin && image.twin->id == id) || (image.spare && image.spare->id == id);
  };
  for (View* view : image.views) {
    for (auto& ofTwin : view->ofTwins) {
      if (!isKept(ofTwin.first)) ofTwin = {};
    }
  }
}

}  // namespace renderscale::layer

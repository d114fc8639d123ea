#include "layer/objects/descriptor_sets.hpp"

namespace renderscale::layer {
namespace {

/// The most clones that a small set keeps. As its images are lent and given back, a set goes back and forth between a
/// few combinations of twins, and each combination needs its own clone.
constexpr size_t kMostClones = 4;

bool isCopyable(const SetBinding& binding) {
  return binding.type != VK_DESCRIPTOR_TYPE_SAMPLER || binding.immutable.empty();
}

VkCopyDescriptorSet copyOf(const DescriptorSet& set, VkDescriptorSet clone, Written part) {
  return typed(VkCopyDescriptorSet{
      {}, nullptr, set.handle, part.binding, part.element, clone, part.binding, part.element, part.count});
}

/// Vulkan restricts copies between sets whose pools differ in this flag, so a clone's pool must match the set's.
VkDescriptorPoolCreateFlags flagsForClones(const DescriptorSet& set) {
  return set.pool->flags & VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT;
}

}  // namespace

VkResult DescriptorSets::createPool(const VkDescriptorPoolCreateInfo* info, const VkAllocationCallbacks* allocator,
                                    VkDescriptorPool* out) {
  const VkResult result = gpu_.vk.vkCreateDescriptorPool(gpu_.device, info, allocator, out);
  const std::scoped_lock lock(gpu_.mutex);
  if (result == VK_SUCCESS) pools_[*out] = std::make_shared<DescriptorPool>(DescriptorPool{info->flags});
  return result;
}

VkResult DescriptorSets::resetPool(VkDescriptorPool handle, VkDescriptorPoolResetFlags flags) {
  const std::scoped_lock lock(gpu_.mutex);
  for (const DescriptorPool* pool = pools_.get(handle); !pool->sets.empty();) remove(*pool->sets.back());
  return gpu_.vk.vkResetDescriptorPool(gpu_.device, handle, flags);
}

void DescriptorSets::destroyPool(VkDescriptorPool handle, const VkAllocationCallbacks* allocator) {
  const std::scoped_lock lock(gpu_.mutex);
  for (const std::shared_ptr pool = pools_.take(handle); pool && !pool->sets.empty();) remove(*pool->sets.back());
  gpu_.vk.vkDestroyDescriptorPool(gpu_.device, handle, allocator);
}

VkResult DescriptorSets::allocate(const VkDescriptorSetAllocateInfo* info, VkDescriptorSet* out) {
  const VkResult result = gpu_.vk.vkAllocateDescriptorSets(gpu_.device, info, out);
  if (result != VK_SUCCESS) return result;
  const auto* variable = findIn<VkDescriptorSetVariableDescriptorCountAllocateInfo>(info->pNext);
  const std::scoped_lock lock(gpu_.mutex);
  DescriptorPool* pool = pools_.get(info->descriptorPool);
  for (uint32_t i = 0; i < info->descriptorSetCount; ++i) {
    if (!spareSets_.empty()) {
      spareSets_.back().key() = out[i];
      sets_.insert(std::move(spareSets_.back()));
      spareSets_.pop_back();
    }
    DescriptorSet& set = sets_[out[i]];
    set.handle = out[i];
    set.layout = layouts_.setLayout(info->pSetLayouts[i]);
    set.variableCount = variable != nullptr && i < variable->descriptorSetCount ? variable->pDescriptorCounts[i] : 0;
    set.pool = pool;
    set.placeInPool = pool->sets.size();
    pool->sets.push_back(&set);
    const SetLayout& layout = *set.layout;
    set.size = 0;
    for (const SetBinding& binding : layout.bindings) set.size += set.countOf(binding);
    const bool isCut = layout.hasVariableCount && isImageInfo(layout.bindings.back().type);
    set.mirror.resize(isCut ? layout.bindings.back().first + set.variableCount : layout.mirrored);
  }
  return result;
}

VkResult DescriptorSets::free(VkDescriptorPool pool, uint32_t count, const VkDescriptorSet* handles) {
  const std::scoped_lock lock(gpu_.mutex);
  for (VkDescriptorSet handle : std::span(handles, count)) {
    if (DescriptorSet* set = find(handle)) remove(*set);
  }
  return gpu_.vk.vkFreeDescriptorSets(gpu_.device, pool, count, handles);
}

void DescriptorSets::remove(DescriptorSet& set) {
  dropClones(set);
  for (const auto& [number, array] : set.arrays) gpu_.policy.destroyArray(array);
  set.arrays.clear();
  set.mirror.clear();
  set.hasUnnormalizedSampler = false;
  set.layout.reset();
  std::vector<DescriptorSet*>& inPool = set.pool->sets;
  (inPool[set.placeInPool] = inPool.back())->placeInPool = set.placeInPool;
  inPool.pop_back();
  spareSets_.push_back(sets_.extract(set.handle));
}

void DescriptorSets::store(DescriptorSet& set, const SetBinding& binding, uint32_t element,
                           ImageDescriptor descriptor) {
  if (!isImageInfo(binding.type) || element >= set.countOf(binding)) return;
  if (namesView(binding.type) && isLongArray(binding)) {
    if (set.arrayOf(binding) == ArrayId::None) set.arrays.emplace_back(binding.number, gpu_.policy.createArray());
    gpu_.policy.setElement(set.arrayOf(binding), element, descriptor.view ? descriptor.view->texture : TextureId());
  }
  if (descriptor.sampler && descriptor.sampler->isUnnormalized) set.hasUnnormalizedSampler = true;
  ImageDescriptor& stored = set.mirror[binding.first + element];
  descriptor.isListed = stored.isListed;
  stored = std::move(descriptor);
  if (set.listedAt != 0) listIfReplaced(set, binding, element);
}

void DescriptorSets::write(DescriptorSet& set, const VkDescriptorUpdateTemplateEntry& where, const void* data) {
  noteWrite(set, {where.dstBinding, where.dstArrayElement, where.descriptorCount});
  if (!isImageInfo(where.descriptorType)) return;
  const auto storeOne = [&](const SetBinding& binding, uint32_t element, uint32_t i) {
    VkDescriptorImageInfo info;
    std::memcpy(&info, static_cast<const std::byte*>(data) + where.offset + i * where.stride, sizeof(info));
    store(set, binding, element,
          {namesView(binding.type) ? images_.views.share(info.imageView) : nullptr,
           namesSampler(binding.type) && binding.immutable.empty() ? layouts_.samplers.share(info.sampler) : nullptr,
           info.imageLayout});
  };
  set.layout->forEach(where.dstBinding, where.dstArrayElement, where.descriptorCount, storeOne);
}

void DescriptorSets::copy(const VkCopyDescriptorSet& what) {
  const DescriptorSet& from = *find(what.srcSet);
  DescriptorSet& to = *find(what.dstSet);
  noteWrite(to, {what.dstBinding, what.dstArrayElement, what.descriptorCount});
  const auto readOne = [&](const SetBinding& binding, uint32_t element, uint32_t /*i*/) {
    if (!isImageInfo(binding.type) || element >= from.countOf(binding)) return;
    ImageDescriptor& descriptor = copied_.emplace_back(from.mirror[binding.first + element]);
    if (!binding.immutable.empty()) descriptor.sampler = binding.immutable[element];
  };
  const auto storeOne = [&](const SetBinding& binding, uint32_t element, uint32_t i) {
    if (!binding.immutable.empty()) copied_[i].sampler.reset();
    store(to, binding, element, std::move(copied_[i]));
  };
  from.layout->forEach(what.srcBinding, what.srcArrayElement, what.descriptorCount, readOne);
  to.layout->forEach(what.dstBinding, what.dstArrayElement, countOf(copied_), storeOne);
  copied_.clear();
}

void DescriptorSets::update(uint32_t writeCount, const VkWriteDescriptorSet* writes, uint32_t copyCount,
                            const VkCopyDescriptorSet* copies) {
  gpu_.vk.vkUpdateDescriptorSets(gpu_.device, writeCount, writes, copyCount, copies);
  const std::scoped_lock lock(gpu_.mutex);
  for (const VkWriteDescriptorSet& each : std::span(writes, writeCount)) {
    write(*find(each.dstSet),
          {each.dstBinding, each.dstArrayElement, each.descriptorCount, each.descriptorType, 0,
           sizeof(VkDescriptorImageInfo)},
          each.pImageInfo);
  }
  for (const VkCopyDescriptorSet& each : std::span(copies, copyCount)) copy(each);
}

void DescriptorSets::updateWithTemplate(VkDescriptorSet handle, VkDescriptorUpdateTemplate with, const void* data) {
  gpu_.vk.vkUpdateDescriptorSetWithTemplate(gpu_.device, handle, with, data);
  const UpdateTemplate& known = layouts_.updateTemplate(with);
  const std::scoped_lock lock(gpu_.mutex);
  DescriptorSet& set = *find(handle);
  for (const VkDescriptorUpdateTemplateEntry& entry : known.entries) write(set, entry, data);
}

float DescriptorSets::biasOf(const View& view) const { return gpu_.hasHadRules ? gpu_.rules.mipBias(view.texture) : 0; }

/// Whether a clone needs another descriptor here than the set has, because of a twin or a rule's mip bias. False if the
/// descriptor's view or sampler has been destroyed, which Vulkan allows as long as no shader reaches the descriptor.
bool DescriptorSets::isReplaced(const ImageDescriptor& descriptor) const {
  if (!descriptor.view || (descriptor.sampler && descriptor.sampler->isDestroyed)) return false;
  return descriptor.view->twin() != nullptr || (descriptor.sampler && biasOf(*descriptor.view) != 0);
}

VkDescriptorImageInfo DescriptorSets::inUse(View& view, Sampler* sampler, VkImageLayout layout) {
  return {sampler != nullptr ? layouts_.withBias(*sampler, biasOf(view)) : VK_NULL_HANDLE, images_.inUse(view), layout};
}

void DescriptorSets::dropClones(DescriptorSet& set) {
  for (const Clone& clone : set.clones) set.layout->spareClones.push_back(clone);
  set.clones.clear();
  for (const auto& [binding, element] : set.replaced) set.mirror[binding->first + element].isListed = false;
  set.replaced.clear();
  set.journal.clear();
  set.checkedAt = set.listedAt = 0;
}

void DescriptorSets::noteWrite(DescriptorSet& set, Written written) {
  if (!set.isLarge()) return dropClones(set);
  set.checkedAt = 0;
  const SetBinding* binding = set.layout->find(written.binding);
  if (set.clones.empty() || binding == nullptr || !isCopyable(*binding)) return;
  ++set.writes;
  set.journal.push_back(written);
  if (set.journal.size() < set.size / 2) return;
  // Replaying a journal this long would be no quicker than cloning. Drop its older half, and the clones that need it.
  set.journal.erase(set.journal.begin(), set.journal.begin() + std::ssize(set.journal) / 2);
  std::erase_if(set.clones, [&](const Clone& clone) {
    const bool isTooOld = set.writes - clone.writes > set.journal.size();
    if (isTooOld) set.layout->spareClones.push_back(clone);
    return isTooOld;
  });
}

void DescriptorSets::listIfReplaced(DescriptorSet& set, const SetBinding& binding, uint32_t element) const {
  ImageDescriptor& descriptor = set.mirror[binding.first + element];
  if (descriptor.isListed || !isReplaced(descriptor)) return;
  descriptor.isListed = true;
  set.replaced.emplace_back(&binding, element);
}

void DescriptorSets::chooseClone(DescriptorSet& set) {
  set.checkedAt = images_.twinsRevision;
  set.isCloned = false;
  if (images_.twinsRevision == Images::kFirstRevision) return;
  if (std::exchange(set.listedAt, images_.twinsRevision) != images_.twinsRevision) {
    for (const SetBinding& binding : set.layout->bindings) {
      for (uint32_t element = 0; namesView(binding.type) && element < set.countOf(binding); ++element)
        listIfReplaced(set, binding, element);
    }
  }
  Hash twins;
  for (const auto& [binding, element] : set.replaced) {
    const ImageDescriptor& descriptor = set.mirror[binding->first + element];
    if (isReplaced(descriptor))
      twins.add(binding->first + element, descriptor.view->twinId(), biasOf(*descriptor.view));
  }
  if (twins.value == 0) return;

  const auto bringToEnd = [&](auto fits) {
    const auto found = std::find_if(set.clones.rbegin(), set.clones.rend(), fits);
    if (found != set.clones.rend()) std::rotate(found.base() - 1, found.base(), set.clones.end());
    return found != set.clones.rend();
  };
  set.isCloned = bringToEnd([&](const Clone& each) { return each.twins == twins.value && each.writes == set.writes; });
  if (set.isCloned) return;
  if (set.isLarge() && bringToEnd([&](const Clone& each) { return gpu_.hasFinished(each.lastUsed); })) {
    copyChanges(set.clones.back(), set);
  } else {
    if (!set.isLarge() && set.clones.size() == kMostClones) {
      set.layout->spareClones.push_back(set.clones.front());
      set.clones.erase(set.clones.begin());
    }
    const std::optional<Clone> clone = takeClone(set);
    if (!clone) return;
    copyAll(set.clones.emplace_back(*clone).handle, set);
  }
  writeTwins(set.clones.back().handle, set);
  set.clones.back().twins = twins.value;
  set.clones.back().writes = set.writes;
  set.isCloned = true;
}

std::optional<Clone> DescriptorSets::takeClone(const DescriptorSet& set) {
  std::vector<Clone>& spares = set.layout->spareClones;
  const uint64_t shape = Hash().add(set.variableCount, flagsForClones(set)).value;
  const auto findFree = [&] {
    return std::find_if(spares.rbegin(), spares.rend(),
                        [&](const Clone& spare) { return spare.shape == shape && gpu_.hasFinished(spare.lastUsed); });
  };
  auto found = findFree();
  if (found == spares.rend()) {
    addSpareClones(set, shape);
    found = findFree();
  }
  if (found == spares.rend()) return {};
  const Clone clone = std::exchange(*found, spares.back());
  spares.pop_back();
  return clone;
}

void DescriptorSets::addSpareClones(const DescriptorSet& set, uint64_t shape) {
  SetLayout& layout = *set.layout;
  const uint32_t count = set.isLarge() ? 1 : 2U << std::min<size_t>(layout.clonePools.size(), 6);
  std::vector<VkDescriptorPoolSize> sizes;
  auto inlined = typed(VkDescriptorPoolInlineUniformBlockCreateInfo{});
  for (const SetBinding& binding : layout.bindings) {
    if (set.countOf(binding) != 0) sizes.push_back({binding.type, set.countOf(binding) * count});
    if (binding.type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) inlined.maxInlineUniformBlockBindings += count;
  }
  const VkDescriptorPoolCreateInfo poolInfo{.pNext = inlined.maxInlineUniformBlockBindings != 0 ? &inlined : nullptr,
                                            .flags = flagsForClones(set),
                                            .maxSets = count,
                                            .poolSizeCount = countOf(sizes),
                                            .pPoolSizes = sizes.data()};
  Owned<VkDescriptorPool> pool;
  if (gpu_.create(pool, gpu_.vk.vkCreateDescriptorPool, gpu_.vk.vkDestroyDescriptorPool, poolInfo) != VK_SUCCESS)
    return;

  const auto variable = typed(VkDescriptorSetVariableDescriptorCountAllocateInfo{
      .descriptorSetCount = 1, .pDescriptorCounts = &set.variableCount});
  const auto info = typed(VkDescriptorSetAllocateInfo{.pNext = layout.hasVariableCount ? &variable : nullptr,
                                                      .descriptorPool = *pool,
                                                      .descriptorSetCount = 1,
                                                      .pSetLayouts = &*layout.handle});
  for (uint32_t i = 0; i < count; ++i) {
    Clone clone{.shape = shape};
    if (gpu_.vk.vkAllocateDescriptorSets(gpu_.device, &info, &clone.handle) == VK_SUCCESS)
      layout.spareClones.push_back(clone);
  }
  layout.clonePools.push_back(std::move(pool));
}

void DescriptorSets::copyAll(VkDescriptorSet clone, const DescriptorSet& set) {
  copies_.clear();
  for (const SetBinding& binding : set.layout->bindings) {
    if (isCopyable(binding) && set.countOf(binding) != 0)
      copies_.push_back(copyOf(set, clone, {binding.number, 0, set.countOf(binding)}));
  }
  gpu_.vk.vkUpdateDescriptorSets(gpu_.device, 0, nullptr, countOf(copies_), copies_.data());
}

void DescriptorSets::copyChanges(const Clone& clone, const DescriptorSet& set) {
  copies_.clear();
  for (const Written& written : std::span(set.journal).last(static_cast<size_t>(set.writes - clone.writes)))
    copies_.push_back(copyOf(set, clone.handle, written));
  for (const auto& [binding, element] : set.replaced) {
    if (!isReplaced(set.mirror[binding->first + element]))
      copies_.push_back(copyOf(set, clone.handle, {binding->number, element, 1}));
  }
  gpu_.vk.vkUpdateDescriptorSets(gpu_.device, 0, nullptr, countOf(copies_), copies_.data());
}

/// This can't share a vkUpdateDescriptorSets() with the copies. Vulkan does a call's writes first, so the copies would
/// overwrite the twins.
void DescriptorSets::writeTwins(VkDescriptorSet clone, const DescriptorSet& set) {
  scratch_.clear();
  auto* writes = scratch_.array<VkWriteDescriptorSet>(set.replaced.size());
  uint32_t count = 0;
  for (const auto& [binding, element] : set.replaced) {
    const ImageDescriptor& descriptor = set.mirror[binding->first + element];
    if (!isReplaced(descriptor)) continue;
    const VkDescriptorImageInfo image = inUse(*descriptor.view, descriptor.sampler.get(), descriptor.layout);
    writes[count++] = typed(
        VkWriteDescriptorSet{{}, nullptr, clone, binding->number, element, 1, binding->type, scratch_.add(image)});
  }
  gpu_.vk.vkUpdateDescriptorSets(gpu_.device, count, writes, 0, nullptr);
}

}  // namespace renderscale::layer

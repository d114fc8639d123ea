#include "layer/objects/layouts.hpp"

#include <set>

namespace renderscale::layer {
namespace {

/// Each element lists the stages that share one table's bindings. They can share, since no pipeline has both of them.
constexpr std::array<VkShaderStageFlags, kTableStages> kStagesOfTables{
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_MESH_BIT_EXT,
    VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_TASK_BIT_EXT,
    VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, VK_SHADER_STAGE_GEOMETRY_BIT,
    VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT};

constexpr bool isDynamic(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

/// Cuts push constant ranges into pieces that don't overlap, since each byte must be pushed for exactly the stages
/// whose ranges hold it. Vertex 0-16 and fragment 8-24 become vertex 0-8, both 8-16, and fragment 16-24.
std::vector<VkPushConstantRange> cutApart(std::span<const VkPushConstantRange> ranges) {
  std::set<uint32_t> edges;
  for (const VkPushConstantRange& range : ranges) edges.insert({range.offset, range.offset + range.size});
  std::vector<VkPushConstantRange> pieces;
  uint32_t start = 0;
  for (const uint32_t end : edges) {
    VkPushConstantRange piece{0, start, end - start};
    for (const VkPushConstantRange& range : ranges) {
      if (range.offset <= start && end <= range.offset + range.size) piece.stageFlags |= range.stageFlags;
    }
    if (piece.stageFlags != 0 && piece.size != 0) pieces.push_back(piece);
    start = end;
  }
  return pieces;
}

}  // namespace

uint32_t tableBinding(VkShaderStageFlagBits stage, TableKind kind) {
  const auto row = std::ranges::find_if(kStagesOfTables, [&](VkShaderStageFlags stages) { return stages & stage; });
  return 2 * static_cast<uint32_t>(row - kStagesOfTables.begin()) + (kind == TableKind::Storage ? 1 : 0);
}

const SetBinding* SetLayout::find(uint32_t number) const {
  const auto found = std::ranges::lower_bound(bindings, number, {}, &SetBinding::number);
  return found != bindings.end() && found->number == number ? &*found : nullptr;
}

VkResult DescriptorLayouts::createTableLayout() {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (const VkShaderStageFlags stages : kStagesOfTables) {
    for (const VkDescriptorType type : {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER})
      bindings.push_back({countOf(bindings), type, 1, stages});
  }
  return gpu_.create(tableLayout_, gpu_.vk.vkCreateDescriptorSetLayout, gpu_.vk.vkDestroyDescriptorSetLayout,
                     VkDescriptorSetLayoutCreateInfo{.bindingCount = countOf(bindings), .pBindings = bindings.data()});
}

VkResult DescriptorLayouts::createSampler(const VkSamplerCreateInfo* info, const VkAllocationCallbacks* allocator,
                                          VkSampler* out) {
  const VkResult result = gpu_.vk.vkCreateSampler(gpu_.device, info, allocator, out);
  if (result != VK_SUCCESS) return result;
  const std::scoped_lock lock(gpu_.mutex);
  samplers[*out] = std::make_shared<Sampler>(
      Sampler{*out, info->magFilter != VK_FILTER_NEAREST, info->unnormalizedCoordinates != VK_FALSE});
  if (info->unnormalizedCoordinates != VK_FALSE) hasUnnormalizedSamplers = true;
  if (info->pNext == nullptr) samplers[*out]->info = *info;
  return result;
}

VkSampler DescriptorLayouts::withBias(Sampler& sampler, float bias) {
  if (bias == 0 || !sampler.info) return sampler.handle;
  for (const auto& [known, copy] : sampler.biased) {
    if (known == bias) return *copy;
  }
  VkSamplerCreateInfo info = *sampler.info;
  info.mipLodBias = std::clamp(info.mipLodBias + bias, -gpu_.limits.maxSamplerLodBias, gpu_.limits.maxSamplerLodBias);
  Owned<VkSampler> copy;
  if (gpu_.create(copy, gpu_.vk.vkCreateSampler, gpu_.vk.vkDestroySampler, info) != VK_SUCCESS) return sampler.handle;
  return *sampler.biased.emplace_back(bias, std::move(copy)).second;
}

void DescriptorLayouts::destroySampler(VkSampler handle, const VkAllocationCallbacks* allocator) {
  const std::scoped_lock lock(gpu_.mutex);
  if (const std::shared_ptr sampler = samplers.take(handle)) sampler->isDestroyed = true;
  gpu_.vk.vkDestroySampler(gpu_.device, handle, allocator);
}

VkResult DescriptorLayouts::createSetLayout(const VkDescriptorSetLayoutCreateInfo* info,
                                            const VkAllocationCallbacks* /*allocator*/, VkDescriptorSetLayout* out) {
  const auto layout = std::make_shared<SetLayout>();
  const VkResult result =
      gpu_.create(layout->handle, gpu_.vk.vkCreateDescriptorSetLayout, gpu_.vk.vkDestroyDescriptorSetLayout, *info);
  if (result != VK_SUCCESS) return result;

  const auto* flags = findIn<VkDescriptorSetLayoutBindingFlagsCreateInfo>(info->pNext);
  layout->flags = info->flags;
  layout->definition = Hash().add(info->flags).value;
  for (uint32_t i = 0; i < info->bindingCount; ++i) {
    const auto& [number, type, count, stages, immutable] = info->pBindings[i];
    const VkDescriptorBindingFlags own = flags != nullptr && i < flags->bindingCount ? flags->pBindingFlags[i] : 0;
    SetBinding& binding = layout->bindings.emplace_back(SetBinding{number, type, count, stages});
    Hash hash = Hash().add(number, type, count, stages, own);
    if (namesSampler(type) && immutable != nullptr) {
      const std::scoped_lock lock(gpu_.mutex);
      for (VkSampler sampler : std::span(immutable, count)) binding.immutable.push_back(samplers.share(sampler));
      hash.add(true);
    }
    if (count != 0) layout->definition += hash.value;  // a sum, so that the order of bindings doesn't matter
    if ((own & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT) != 0) layout->hasVariableCount = true;
    if (isDynamic(type)) layout->dynamicOffsets += count;
  }
  std::ranges::sort(layout->bindings, {}, &SetBinding::number);
  for (SetBinding& binding : layout->bindings) {
    binding.first = layout->mirrored;
    if (layout->isPushed() || isImageInfo(binding.type)) layout->mirrored += binding.count;
  }
  const std::scoped_lock lock(mutex_);
  setLayouts_[*out = *layout->handle] = layout;
  return result;
}

void DescriptorLayouts::destroySetLayout(VkDescriptorSetLayout handle, const VkAllocationCallbacks* /*allocator*/) {
  const std::scoped_lock lock(mutex_);
  setLayouts_.erase(handle);
}

/// Whether the tables' set and its buffers still fit within the device's limits. The layer doesn't reserve the buffers
/// by reporting lower limits: that would cost some programs a version of OpenGL or Direct3D, and few layouts come near
/// the limits.
bool DescriptorLayouts::hasRoomForTables(const PipelineLayout& layout) const {
  const auto count = [&](VkShaderStageFlags stages, std::initializer_list<VkDescriptorType> types) {
    uint64_t sum = 0;
    for (const auto& set : layout.sets) {
      if (!set || (set->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT) != 0) continue;
      for (const SetBinding& binding : set->bindings) {
        if ((binding.stages & stages) != 0 && std::ranges::count(types, binding.type) != 0) sum += binding.count;
      }
    }
    return sum;
  };
  const auto fits = [&](std::initializer_list<VkDescriptorType> types, uint32_t inStage, uint32_t inAll) {
    return count(VK_SHADER_STAGE_ALL, types) + kTableStages <= inAll &&
           std::ranges::all_of(kStagesOfTables, [&](VkShaderStageFlags row) {
             const VkShaderStageFlags first = row & (0 - row);
             return std::max(count(first, types), count(row & ~first, types)) < inStage;
           });
  };
  const VkPhysicalDeviceLimits& limits = gpu_.limits;
  return layout.sets.size() < limits.maxBoundDescriptorSets &&
         fits({VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC},
              limits.maxPerStageDescriptorUniformBuffers, limits.maxDescriptorSetUniformBuffers) &&
         fits({VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC},
              limits.maxPerStageDescriptorStorageBuffers, limits.maxDescriptorSetStorageBuffers);
}

VkResult DescriptorLayouts::createPipelineLayout(const VkPipelineLayoutCreateInfo* info,
                                                 const VkAllocationCallbacks* /*allocator*/, VkPipelineLayout* out) {
  const auto layout = std::make_shared<PipelineLayout>();
  std::vector<VkDescriptorSetLayout> sets(info->pSetLayouts, info->pSetLayouts + info->setLayoutCount);
  const std::span ranges(info->pPushConstantRanges, info->pushConstantRangeCount);
  Hash hash = Hash().add(info->flags, info->setLayoutCount);
  for (VkDescriptorSetLayout handle : sets) {
    const std::shared_ptr<SetLayout>& set = layout->sets.emplace_back(setLayout(handle));
    hash.add(set ? set->definition : 0);
  }
  for (const VkPushConstantRange& range : ranges) hash.add(range);
  layout->definition = hash.value;
  layout->constants = cutApart(ranges);

  // With independent sets, each pipeline library sees only some of the sets. The libraries could disagree on whether
  // there is room for the tables, so such a layout always gets them.
  const bool isPart = (info->flags & VK_PIPELINE_LAYOUT_CREATE_INDEPENDENT_SETS_BIT_EXT) != 0;
  if (isPart || hasRoomForTables(*layout)) {
    sets.insert(sets.begin(), *tableLayout_);
    layout->firstSet = 1;
  }
  VkPipelineLayoutCreateInfo changed = *info;
  changed.setLayoutCount = countOf(sets);
  changed.pSetLayouts = sets.data();
  const VkResult result =
      gpu_.create(layout->handle, gpu_.vk.vkCreatePipelineLayout, gpu_.vk.vkDestroyPipelineLayout, changed);
  const std::scoped_lock lock(mutex_);
  if (result == VK_SUCCESS) pipelineLayouts_[*out = *layout->handle] = layout;
  return result;
}

void DescriptorLayouts::destroyPipelineLayout(VkPipelineLayout handle, const VkAllocationCallbacks* /*allocator*/) {
  const std::scoped_lock lock(mutex_);
  pipelineLayouts_.erase(handle);
}

VkResult DescriptorLayouts::createTemplate(const VkDescriptorUpdateTemplateCreateInfo* info,
                                           const VkAllocationCallbacks* allocator, VkDescriptorUpdateTemplate* out) {
  VkDescriptorUpdateTemplateCreateInfo changed = *info;
  if (info->templateType != VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET)
    changed.set += pipelineLayout(info->pipelineLayout)->firstSet;
  const VkResult result = gpu_.vk.vkCreateDescriptorUpdateTemplate(gpu_.device, &changed, allocator, out);
  if (result != VK_SUCCESS) return result;
  const std::span entries(info->pDescriptorUpdateEntries, info->descriptorUpdateEntryCount);
  const std::scoped_lock lock(mutex_);
  templates_[*out] =
      std::make_shared<UpdateTemplate>(UpdateTemplate{{entries.begin(), entries.end()}, info->pipelineBindPoint});
  return result;
}

void DescriptorLayouts::destroyTemplate(VkDescriptorUpdateTemplate handle, const VkAllocationCallbacks* allocator) {
  const std::scoped_lock lock(mutex_);
  templates_.erase(handle);
  gpu_.vk.vkDestroyDescriptorUpdateTemplate(gpu_.device, handle, allocator);
}

const std::shared_ptr<SetLayout>& DescriptorLayouts::setLayout(VkDescriptorSetLayout handle) const {
  const std::shared_lock lock(mutex_);
  return setLayouts_.share(handle);
}

const std::shared_ptr<PipelineLayout>& DescriptorLayouts::pipelineLayout(VkPipelineLayout handle) const {
  const std::shared_lock lock(mutex_);
  return pipelineLayouts_.share(handle);
}

const UpdateTemplate& DescriptorLayouts::updateTemplate(VkDescriptorUpdateTemplate handle) const {
  const std::shared_lock lock(mutex_);
  return *templates_.get(handle);
}

}  // namespace renderscale::layer

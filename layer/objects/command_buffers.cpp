#include "layer/objects/command_buffers.hpp"

namespace renderscale::layer {
namespace {

VKAPI_ATTR VkResult VKAPI_CALL beginCommands(VkCommandBuffer handle, const VkCommandBufferBeginInfo* /*info*/) {
  CommandList::of(handle).clear();
  return VK_SUCCESS;
}

// Ending and resetting do nothing. A list is emptied when the program begins it again.
VKAPI_ATTR VkResult VKAPI_CALL endCommands(VkCommandBuffer /*handle*/) { return VK_SUCCESS; }
VKAPI_ATTR VkResult VKAPI_CALL resetCommands(VkCommandBuffer /*handle*/, VkCommandBufferResetFlags /*flags*/) {
  return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL recordSets(VkCommandBuffer handle, VkPipelineBindPoint point, VkPipelineLayout layout,
                                      uint32_t first, uint32_t count, const VkDescriptorSet* sets, uint32_t offsetCount,
                                      const uint32_t* offsets) {
  CommandList& list = CommandList::of(handle);
  list.add(cmd::BindSets{{Op::BindSets},
                         point,
                         layout,
                         first,
                         {list.arena.copy(sets, count), count},
                         list.arena.copy(offsets, offsetCount),
                         list.arena.array<DescriptorSet*>(count)});
}

constexpr size_t bytesOf(VkDescriptorType type) {
  if (isImageInfo(type)) return sizeof(VkDescriptorImageInfo);
  return namesTexelBuffer(type) ? sizeof(VkBufferView) : sizeof(VkDescriptorBufferInfo);
}

/// Records pushed descriptors. An Update is a VkWriteDescriptorSet or a template's entry. source(update) returns the
/// address of the update's first descriptor, and the stride from one descriptor to the next.
template <class Update, class Source>
void recordPush(VkCommandBuffer handle, VkPipelineBindPoint point, VkPipelineLayout pipelineLayout, uint32_t set,
                std::span<const Update> updates, Source source) {
  CommandBuffer& list = CommandBuffer::of(handle);
  const SetLayout& layout = *list.layouts->pipelineLayout(pipelineLayout)->sets[set];
  size_t count = 0;
  for (const Update& update : updates) count += update.descriptorCount;
  auto* const first = list.arena.array<PushedDescriptor>(count);
  PushedDescriptor* next = first;
  for (const Update& update : updates) {
    const std::pair<const void*, size_t> from = source(update);
    layout.forEach(update.dstBinding, update.dstArrayElement, update.descriptorCount,
                   [&](const SetBinding& binding, uint32_t element, uint32_t i) {
                     *next = {binding.first + element, binding.number, element, binding.type};
                     std::memcpy(&next++->image, static_cast<const std::byte*>(from.first) + i * from.second,
                                 bytesOf(binding.type));
                   });
  }
  list.add(cmd::PushDescriptors{{Op::PushDescriptors}, point, set, layout.definition, {first, next}});
}

VKAPI_ATTR void VKAPI_CALL recordPushedWrites(VkCommandBuffer handle, VkPipelineBindPoint point,
                                              VkPipelineLayout layout, uint32_t set, uint32_t count,
                                              const VkWriteDescriptorSet* writes) {
  recordPush(handle, point, layout, set, std::span(writes, count), [](const VkWriteDescriptorSet& write) {
    const void* data = write.pBufferInfo;
    if (isImageInfo(write.descriptorType)) data = write.pImageInfo;
    if (namesTexelBuffer(write.descriptorType)) data = write.pTexelBufferView;
    return std::pair(data, bytesOf(write.descriptorType));
  });
}

VKAPI_ATTR void VKAPI_CALL recordPushedTemplate(VkCommandBuffer handle, VkDescriptorUpdateTemplate with,
                                                VkPipelineLayout layout, uint32_t set, const void* data) {
  const UpdateTemplate& known = CommandBuffer::of(handle).layouts->updateTemplate(with);
  recordPush(handle, known.point, layout, set, std::span(known.entries), [&](const auto& entry) {
    return std::pair(static_cast<const std::byte*>(data) + entry.offset, entry.stride);
  });
}

template <class Visit>
void forEachPoint(VkShaderStageFlags stages, Visit visit) {
  if ((stages & VK_SHADER_STAGE_COMPUTE_BIT) != 0) visit(VK_PIPELINE_BIND_POINT_COMPUTE);
  if ((stages & ~VkShaderStageFlags{VK_SHADER_STAGE_COMPUTE_BIT}) != 0) visit(VK_PIPELINE_BIND_POINT_GRAPHICS);
}

VKAPI_ATTR void VKAPI_CALL recordSets2(VkCommandBuffer handle, const VkBindDescriptorSetsInfoKHR* info) {
  forEachPoint(info->stageFlags, [&](VkPipelineBindPoint point) {
    recordSets(handle, point, info->layout, info->firstSet, info->descriptorSetCount, info->pDescriptorSets,
               info->dynamicOffsetCount, info->pDynamicOffsets);
  });
}

VKAPI_ATTR void VKAPI_CALL recordPushedWrites2(VkCommandBuffer handle, const VkPushDescriptorSetInfoKHR* info) {
  forEachPoint(info->stageFlags, [&](VkPipelineBindPoint point) {
    recordPushedWrites(handle, point, info->layout, info->set, info->descriptorWriteCount, info->pDescriptorWrites);
  });
}

VKAPI_ATTR void VKAPI_CALL recordPushedTemplate2(VkCommandBuffer handle,
                                                 const VkPushDescriptorSetWithTemplateInfoKHR* info) {
  recordPushedTemplate(handle, info->descriptorUpdateTemplate, info->layout, info->set, info->pData);
}

VKAPI_ATTR void VKAPI_CALL recordConstants2(VkCommandBuffer handle, const VkPushConstantsInfoKHR* info) {
  CommandList& list = CommandList::of(handle);
  list.add(cmd::PushConstants{{Op::PushConstants},
                              info->layout,
                              info->stageFlags,
                              info->offset,
                              info->size,
                              list.arena.copy(static_cast<const std::byte*>(info->pValues), info->size)});
}

CommandBuffer& commandBufferOf(uint64_t object) {
  return CommandBuffer::of(reinterpret_cast<VkCommandBuffer>(static_cast<uintptr_t>(object)));
}

}  // namespace

PFN_vkVoidFunction findFunction(std::span<const NamedFunction> functions, std::string_view name) {
  // An alias only adds a suffix such as KHR, so starts_with() rules out most names before the slow canonicalName().
  const auto found = std::ranges::find_if(functions, [&](const NamedFunction& each) {
    return each.name.starts_with(name) && canonicalName(each.name) == name;
  });
  return found != functions.end() ? found->function : nullptr;
}

PFN_vkVoidFunction commandBufferFunction(std::string_view name) {
  const std::array byHand{
      RENDERSCALE_FUNCTION(vkBeginCommandBuffer, beginCommands),
      RENDERSCALE_FUNCTION(vkEndCommandBuffer, endCommands),
      RENDERSCALE_FUNCTION(vkResetCommandBuffer, resetCommands),
      RENDERSCALE_FUNCTION(vkCmdBindDescriptorSets, recordSets),
      RENDERSCALE_FUNCTION(vkCmdPushDescriptorSetKHR, recordPushedWrites),
      RENDERSCALE_FUNCTION(vkCmdPushDescriptorSetWithTemplateKHR, recordPushedTemplate),
      RENDERSCALE_FUNCTION(vkCmdBindDescriptorSets2KHR, recordSets2),
      RENDERSCALE_FUNCTION(vkCmdPushDescriptorSet2KHR, recordPushedWrites2),
      RENDERSCALE_FUNCTION(vkCmdPushDescriptorSetWithTemplate2KHR, recordPushedTemplate2),
      RENDERSCALE_FUNCTION(vkCmdPushConstants2KHR, recordConstants2),
  };
  const PFN_vkVoidFunction function = findFunction(byHand, name);
  return function != nullptr ? function : recorderOf(name);
}

VkResult CommandBuffers::allocate(const VkCommandBufferAllocateInfo* info, VkCommandBuffer* out) {
  const std::scoped_lock lock(mutex_);
  for (VkCommandBuffer& handle : std::span(out, info->commandBufferCount)) {
    const auto buffer = std::make_shared<CommandBuffer>();
    buffer->loaderData = *reinterpret_cast<void**>(gpu_.device);
    buffer->layouts = &layouts_;
    pools_[info->commandPool][handle = buffer->handle()] = buffer;
  }
  return VK_SUCCESS;
}

void CommandBuffers::free(VkCommandPool pool, uint32_t count, const VkCommandBuffer* handles) {
  const std::scoped_lock lock(mutex_);
  for (VkCommandBuffer handle : std::span(handles, count)) pools_[pool].erase(handle);
}

void CommandBuffers::destroyPool(VkCommandPool pool, const VkAllocationCallbacks* allocator) {
  const std::scoped_lock lock(mutex_);
  pools_.erase(pool);
  gpu_.vk.vkDestroyCommandPool(gpu_.device, pool, allocator);
}

VkResult CommandBuffers::setPrivateData(VkObjectType type, uint64_t object, VkPrivateDataSlot slot, uint64_t data) {
  if (type != VK_OBJECT_TYPE_COMMAND_BUFFER) return gpu_.vk.vkSetPrivateData(gpu_.device, type, object, slot, data);
  const std::scoped_lock lock(mutex_);
  auto& known = commandBufferOf(object).privateData;
  std::erase_if(known, [&](const auto& each) { return each.first == slot; });
  known.emplace_back(slot, data);
  return VK_SUCCESS;
}

void CommandBuffers::getPrivateData(VkObjectType type, uint64_t object, VkPrivateDataSlot slot, uint64_t* out) {
  if (type != VK_OBJECT_TYPE_COMMAND_BUFFER) return gpu_.vk.vkGetPrivateData(gpu_.device, type, object, slot, out);
  const std::scoped_lock lock(mutex_);
  *out = 0;
  for (const auto& [known, data] : commandBufferOf(object).privateData) {
    if (known == slot) *out = data;
  }
}

}  // namespace renderscale::layer

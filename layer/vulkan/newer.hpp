// Includes Vulkan's headers. If they predate the extensions in newer.xml, declares what the layer needs of those.
#pragma once

#include <vulkan/vulkan_core.h>

namespace renderscale::layer {

/// The sType of each structure. generate.py specializes this for every structure that the headers know.
template <class T>
constexpr VkStructureType kTypeOf = T::kHasNoType;

#ifndef VK_KHR_maintenance5
struct VkBufferUsageFlags2CreateInfoKHR {
  VkStructureType sType;
  const void* pNext;
  VkFlags64 usage;
};
template <>
inline constexpr auto kTypeOf<VkBufferUsageFlags2CreateInfoKHR> = static_cast<VkStructureType>(1000470006);

using PFN_vkCmdBindIndexBuffer2KHR = void(VKAPI_PTR*)(VkCommandBuffer, VkBuffer, VkDeviceSize, VkDeviceSize,
                                                      VkIndexType);
#endif

#ifndef VK_KHR_maintenance6
struct VkBindDescriptorSetsInfoKHR {
  VkStructureType sType;
  const void* pNext;
  VkShaderStageFlags stageFlags;
  VkPipelineLayout layout;
  uint32_t firstSet;
  uint32_t descriptorSetCount;
  const VkDescriptorSet* pDescriptorSets;
  uint32_t dynamicOffsetCount;
  const uint32_t* pDynamicOffsets;
};

struct VkPushConstantsInfoKHR {
  VkStructureType sType;
  const void* pNext;
  VkPipelineLayout layout;
  VkShaderStageFlags stageFlags;
  uint32_t offset;
  uint32_t size;
  const void* pValues;
};

struct VkPushDescriptorSetInfoKHR {
  VkStructureType sType;
  const void* pNext;
  VkShaderStageFlags stageFlags;
  VkPipelineLayout layout;
  uint32_t set;
  uint32_t descriptorWriteCount;
  const VkWriteDescriptorSet* pDescriptorWrites;
};

struct VkPushDescriptorSetWithTemplateInfoKHR {
  VkStructureType sType;
  const void* pNext;
  VkDescriptorUpdateTemplate descriptorUpdateTemplate;
  VkPipelineLayout layout;
  uint32_t set;
  const void* pData;
};

using PFN_vkCmdBindDescriptorSets2KHR = void(VKAPI_PTR*)(VkCommandBuffer, const VkBindDescriptorSetsInfoKHR*);
using PFN_vkCmdPushConstants2KHR = void(VKAPI_PTR*)(VkCommandBuffer, const VkPushConstantsInfoKHR*);
using PFN_vkCmdPushDescriptorSet2KHR = void(VKAPI_PTR*)(VkCommandBuffer, const VkPushDescriptorSetInfoKHR*);
using PFN_vkCmdPushDescriptorSetWithTemplate2KHR = void(VKAPI_PTR*)(VkCommandBuffer,
                                                                    const VkPushDescriptorSetWithTemplateInfoKHR*);
#endif

}  // namespace renderscale::layer

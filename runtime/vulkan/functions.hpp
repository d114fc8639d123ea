// The Vulkan functions that the library calls, loaded through the caller's vkGetInstanceProcAddr.
#pragma once

#include <bit>

#include <renderscale/vulkan/device.hpp>

// Vulkan 1.1 has all of these.
#define RENDERSCALE_INSTANCE_FUNCTIONS(X)     \
  X(vkEnumerateDeviceExtensionProperties)     \
  X(vkGetDeviceProcAddr)                      \
  X(vkGetPhysicalDeviceFeatures)              \
  X(vkGetPhysicalDeviceFormatProperties)      \
  X(vkGetPhysicalDeviceImageFormatProperties) \
  X(vkGetPhysicalDeviceMemoryProperties)      \
  X(vkGetPhysicalDeviceMemoryProperties2)     \
  X(vkGetPhysicalDeviceProperties)

#define RENDERSCALE_DEVICE_FUNCTIONS(X) \
  X(vkAllocateDescriptorSets)           \
  X(vkAllocateMemory)                   \
  X(vkBindBufferMemory)                 \
  X(vkBindImageMemory)                  \
  X(vkCmdBeginRenderPass)               \
  X(vkCmdBindDescriptorSets)            \
  X(vkCmdBindPipeline)                  \
  X(vkCmdBlitImage)                     \
  X(vkCmdClearAttachments)              \
  X(vkCmdClearColorImage)               \
  X(vkCmdClearDepthStencilImage)        \
  X(vkCmdCopyBuffer)                    \
  X(vkCmdCopyBufferToImage)             \
  X(vkCmdCopyImage)                     \
  X(vkCmdCopyImageToBuffer)             \
  X(vkCmdCopyQueryPoolResults)          \
  X(vkCmdDispatch)                      \
  X(vkCmdDispatchIndirect)              \
  X(vkCmdDraw)                          \
  X(vkCmdEndRenderPass)                 \
  X(vkCmdPipelineBarrier)               \
  X(vkCmdPushConstants)                 \
  X(vkCmdResolveImage)                  \
  X(vkCmdSetScissor)                    \
  X(vkCmdSetStencilWriteMask)           \
  X(vkCmdSetViewport)                   \
  X(vkCmdUpdateBuffer)                  \
  X(vkCreateBuffer)                     \
  X(vkCreateComputePipelines)           \
  X(vkCreateDescriptorPool)             \
  X(vkCreateDescriptorSetLayout)        \
  X(vkCreateFence)                      \
  X(vkCreateFramebuffer)                \
  X(vkCreateGraphicsPipelines)          \
  X(vkCreateImage)                      \
  X(vkCreateImageView)                  \
  X(vkCreatePipelineLayout)             \
  X(vkCreateRenderPass)                 \
  X(vkCreateSampler)                    \
  X(vkCreateSemaphore)                  \
  X(vkCreateShaderModule)               \
  X(vkDestroyBuffer)                    \
  X(vkDestroyDescriptorPool)            \
  X(vkDestroyDescriptorSetLayout)       \
  X(vkDestroyFence)                     \
  X(vkDestroyFramebuffer)               \
  X(vkDestroyImage)                     \
  X(vkDestroyImageView)                 \
  X(vkDestroyPipeline)                  \
  X(vkDestroyPipelineLayout)            \
  X(vkDestroyRenderPass)                \
  X(vkDestroySampler)                   \
  X(vkDestroySemaphore)                 \
  X(vkDestroyShaderModule)              \
  X(vkFreeMemory)                       \
  X(vkGetBufferMemoryRequirements)      \
  X(vkGetImageMemoryRequirements2)      \
  X(vkMapMemory)                        \
  X(vkQueueSubmit)                      \
  X(vkQueueWaitIdle)                    \
  X(vkResetFences)                      \
  X(vkUpdateDescriptorSets)             \
  X(vkWaitForFences)

// These are null unless the caller has enabled their extension.
#define RENDERSCALE_OPTIONAL_INSTANCE_FUNCTIONS(X) \
  X(vkGetPhysicalDeviceSurfaceCapabilitiesKHR)     \
  X(vkGetPhysicalDeviceSurfaceFormatsKHR)          \
  X(vkGetPhysicalDeviceSurfacePresentModesKHR)     \
  X(vkSetDebugUtilsObjectNameEXT)

#define RENDERSCALE_OPTIONAL_DEVICE_FUNCTIONS(X) \
  X(vkAcquireNextImageKHR)                       \
  X(vkCmdBeginConditionalRenderingEXT)           \
  X(vkCreateSwapchainKHR)                        \
  X(vkDestroySwapchainKHR)                       \
  X(vkGetSwapchainImagesKHR)                     \
  X(vkQueuePresentKHR)                           \
  X(vkWaitForPresentKHR)

namespace renderscale::vulkan {

struct Functions {
  static Expected<Functions> load(const Device& device);

  /// Names an object for debuggers and validation messages, if the caller has enabled VK_EXT_debug_utils.
  template <class Handle>
  void setName(VkDevice device, VkObjectType type, Handle handle, const char* name) const {
    const VkDebugUtilsObjectNameInfoEXT info{VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, nullptr, type,
                                             std::bit_cast<uint64_t>(handle), name};
    if (vkSetDebugUtilsObjectNameEXT != nullptr && handle != VK_NULL_HANDLE)
      vkSetDebugUtilsObjectNameEXT(device, &info);
  }

#define RENDERSCALE_DECLARE(name) PFN_##name name = nullptr;
  RENDERSCALE_INSTANCE_FUNCTIONS(RENDERSCALE_DECLARE)
  RENDERSCALE_DEVICE_FUNCTIONS(RENDERSCALE_DECLARE)
  RENDERSCALE_OPTIONAL_INSTANCE_FUNCTIONS(RENDERSCALE_DECLARE)
  RENDERSCALE_OPTIONAL_DEVICE_FUNCTIONS(RENDERSCALE_DECLARE)
#undef RENDERSCALE_DECLARE
};

}  // namespace renderscale::vulkan

// The Vulkan functions that the library calls, loaded through the host's vkGetInstanceProcAddr.
#pragma once

#include <renderscale/vulkan/device.hpp>

// Vulkan 1.1 has all of these.
#define RENDERSCALE_INSTANCE_FUNCTIONS(X)     \
  X(vkGetDeviceProcAddr)                      \
  X(vkGetPhysicalDeviceFeatures)              \
  X(vkGetPhysicalDeviceFormatProperties)      \
  X(vkGetPhysicalDeviceImageFormatProperties) \
  X(vkGetPhysicalDeviceMemoryProperties)      \
  X(vkGetPhysicalDeviceProperties)

#define RENDERSCALE_DEVICE_FUNCTIONS(X) \
  X(vkAllocateDescriptorSets)           \
  X(vkAllocateMemory)                   \
  X(vkBindBufferMemory)                 \
  X(vkBindImageMemory)                  \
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
  X(vkCmdDispatch)                      \
  X(vkCmdDispatchIndirect)              \
  X(vkCmdDraw)                          \
  X(vkCmdPipelineBarrier)               \
  X(vkCmdPushConstants)                 \
  X(vkCmdResolveImage)                  \
  X(vkCmdSetScissor)                    \
  X(vkCmdSetViewport)                   \
  X(vkCmdUpdateBuffer)                  \
  X(vkCreateBuffer)                     \
  X(vkCreateComputePipelines)           \
  X(vkCreateDescriptorPool)             \
  X(vkCreateDescriptorSetLayout)        \
  X(vkCreateFence)                      \
  X(vkCreateGraphicsPipelines)          \
  X(vkCreateImage)                      \
  X(vkCreateImageView)                  \
  X(vkCreatePipelineLayout)             \
  X(vkCreateSampler)                    \
  X(vkCreateSemaphore)                  \
  X(vkCreateShaderModule)               \
  X(vkDestroyBuffer)                    \
  X(vkDestroyDescriptorPool)            \
  X(vkDestroyDescriptorSetLayout)       \
  X(vkDestroyFence)                     \
  X(vkDestroyImage)                     \
  X(vkDestroyImageView)                 \
  X(vkDestroyPipeline)                  \
  X(vkDestroyPipelineLayout)            \
  X(vkDestroySampler)                   \
  X(vkDestroySemaphore)                 \
  X(vkDestroyShaderModule)              \
  X(vkFreeMemory)                       \
  X(vkGetBufferMemoryRequirements)      \
  X(vkGetImageMemoryRequirements)       \
  X(vkMapMemory)                        \
  X(vkQueueSubmit)                      \
  X(vkQueueWaitIdle)                    \
  X(vkResetFences)                      \
  X(vkUpdateDescriptorSets)             \
  X(vkWaitForFences)

// These are null unless the host has enabled their extension.
#define RENDERSCALE_OPTIONAL_INSTANCE_FUNCTIONS(X) \
  X(vkGetPhysicalDeviceSurfaceCapabilitiesKHR)     \
  X(vkGetPhysicalDeviceSurfaceFormatsKHR)          \
  X(vkGetPhysicalDeviceSurfacePresentModesKHR)

#define RENDERSCALE_OPTIONAL_DEVICE_FUNCTIONS(X) \
  X(vkAcquireNextImageKHR)                       \
  X(vkCreateSwapchainKHR)                        \
  X(vkDestroySwapchainKHR)                       \
  X(vkGetSwapchainImagesKHR)                     \
  X(vkQueuePresentKHR)                           \
  X(vkWaitForPresentKHR)

namespace renderscale::vulkan {

struct Functions {
  static Expected<Functions> load(const Device& device);

#define RENDERSCALE_DECLARE(name) PFN_##name name = nullptr;
  RENDERSCALE_INSTANCE_FUNCTIONS(RENDERSCALE_DECLARE)
  RENDERSCALE_DEVICE_FUNCTIONS(RENDERSCALE_DECLARE)
  RENDERSCALE_OPTIONAL_INSTANCE_FUNCTIONS(RENDERSCALE_DECLARE)
  RENDERSCALE_OPTIONAL_DEVICE_FUNCTIONS(RENDERSCALE_DECLARE)
#undef RENDERSCALE_DECLARE
};

}  // namespace renderscale::vulkan

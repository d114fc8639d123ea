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
  X(vkCreateFence)                      \
  X(vkCreateImageView)                  \
  X(vkCreateSemaphore)                  \
  X(vkDestroyFence)                     \
  X(vkDestroyImageView)                 \
  X(vkDestroySemaphore)                 \
  X(vkQueueSubmit)                      \
  X(vkQueueWaitIdle)                    \
  X(vkResetFences)                      \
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

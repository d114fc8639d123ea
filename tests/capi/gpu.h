// Just enough Vulkan 1.3 for the C test. Nothing here knows of scaling.
#pragma once

#include <vulkan/vulkan_core.h>

#include "check.h"

enum { kBufferBytes = 1 << 16 };

typedef struct Gpu {
  renderscale_vk_device device;
  VkQueue queue;
  VkCommandPool pool;
  VkCommandBuffer commands;  ///< always being recorded
  VkBuffer buffer;           ///< for transfers, both ways
  VkDeviceMemory memory;
  uint32_t* mapped;
} Gpu;

Gpu openGpu(void);
void closeGpu(const Gpu* gpu);
/// Host-coherent, where it can be.
VkDeviceMemory allocate(const Gpu* gpu, VkMemoryRequirements needs);
void barrier(const Gpu* gpu);
void submitAndWait(const Gpu* gpu);
void beginRendering(const Gpu* gpu, VkImageView target, VkExtent2D size);

/// A compute pipeline that writes one storage image, in set 0.
typedef struct Kernel {
  const Gpu* gpu;
  VkDescriptorSetLayout setLayout;
  VkDescriptorPool pool;
  VkDescriptorSet set;
  VkPipelineLayout layout;
  VkPipeline pipeline;
} Kernel;

Kernel createKernel(const Gpu* gpu, const Shader* shader, VkDescriptorSetLayout secondSet, VkImageView target);
void bindKernel(void* kernel);
void destroyKernel(const Kernel* kernel);

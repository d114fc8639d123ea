#include "gpu.h"

static void beginCommands(const Gpu* gpu) {
  const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  CHECK_OK(vkResetCommandPool(gpu->device.handle, gpu->pool, 0));
  CHECK_OK(vkBeginCommandBuffer(gpu->commands, &info));
}

static renderscale_vk_device createDevice(void) {
  renderscale_vk_device device = {.getInstanceProcAddr = vkGetInstanceProcAddr};
  const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo instance = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  CHECK_OK(vkCreateInstance(&instance, NULL, &device.instance));
  uint32_t count = 1;
  CHECK(vkEnumeratePhysicalDevices(device.instance, &count, &device.physical) >= VK_SUCCESS && count == 1);
  const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                         .pQueuePriorities = &(float){1}};
  const VkPhysicalDeviceVulkan13Features features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                     .dynamicRendering = VK_TRUE};
  const VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue};
  CHECK_OK(vkCreateDevice(device.physical, &info, NULL, &device.handle));
  return device;
}

Gpu openGpu(void) {
  Gpu gpu = {.device = createDevice()};
  VkDevice device = gpu.device.handle;
  vkGetDeviceQueue(device, 0, 0, &gpu.queue);
  const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  CHECK_OK(vkCreateCommandPool(device, &pool, NULL, &gpu.pool));
  const VkCommandBufferAllocateInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = gpu.pool,
                                           .commandBufferCount = 1};
  CHECK_OK(vkAllocateCommandBuffers(device, &one, &gpu.commands));
  beginCommands(&gpu);

  const VkBufferCreateInfo buffer = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = kBufferBytes,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                              VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT};
  VkMemoryRequirements needs;
  void* mapped = NULL;
  CHECK_OK(vkCreateBuffer(device, &buffer, NULL, &gpu.buffer));
  vkGetBufferMemoryRequirements(device, gpu.buffer, &needs);
  gpu.memory = allocate(&gpu, needs);
  CHECK_OK(vkBindBufferMemory(device, gpu.buffer, gpu.memory, 0));
  CHECK_OK(vkMapMemory(device, gpu.memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  gpu.mapped = mapped;
  return gpu;
}

void closeGpu(const Gpu* gpu) {
  vkDestroyCommandPool(gpu->device.handle, gpu->pool, NULL);
  vkDestroyBuffer(gpu->device.handle, gpu->buffer, NULL);
  vkFreeMemory(gpu->device.handle, gpu->memory, NULL);
  vkDestroyDevice(gpu->device.handle, NULL);
  // The instance stays: once lavapipe is unloaded, the leak sanitizer takes its globals for leaks.
}

VkDeviceMemory allocate(const Gpu* gpu, VkMemoryRequirements needs) {
  VkPhysicalDeviceMemoryProperties offered;
  vkGetPhysicalDeviceMemoryProperties(gpu->device.physical, &offered);
  VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
  for (uint32_t type = offered.memoryTypeCount; type-- > 0;) {
    if (!(needs.memoryTypeBits >> type & 1)) continue;
    info.memoryTypeIndex = type;
    if (offered.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) break;
  }
  VkDeviceMemory memory = VK_NULL_HANDLE;
  CHECK_OK(vkAllocateMemory(gpu->device.handle, &info, NULL, &memory));
  return memory;
}

void barrier(const Gpu* gpu) {
  const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                                  VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(gpu->commands, all, all | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0, NULL, 0, NULL);
}

void submitAndWait(const Gpu* gpu) {
  const VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &gpu->commands};
  barrier(gpu);
  CHECK_OK(vkEndCommandBuffer(gpu->commands));
  CHECK_OK(vkQueueSubmit(gpu->queue, 1, &info, VK_NULL_HANDLE));
  CHECK_OK(vkQueueWaitIdle(gpu->queue));
  beginCommands(gpu);
}

void beginRendering(const Gpu* gpu, VkImageView target, VkExtent2D size) {
  const VkRenderingAttachmentInfo color = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = target,
                                           .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  const VkRenderingInfo info = {VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea = {{0, 0}, size}, .layerCount = 1,
                                .colorAttachmentCount = 1, .pColorAttachments = &color};
  vkCmdBeginRendering(gpu->commands, &info);
}

static void createSet(Kernel* kernel, VkImageView target) {
  VkDevice device = kernel->gpu->device.handle;
  const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
  const VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
  const VkDescriptorSetLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0, 1,
                                                  &binding};
  CHECK_OK(vkCreateDescriptorSetLayout(device, &layout, NULL, &kernel->setLayout));
  const VkDescriptorPoolCreateInfo pool = {
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 1, 1, &(VkDescriptorPoolSize){type, 1}};
  CHECK_OK(vkCreateDescriptorPool(device, &pool, NULL, &kernel->pool));
  const VkDescriptorSetAllocateInfo one = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, kernel->pool, 1,
                                           &kernel->setLayout};
  CHECK_OK(vkAllocateDescriptorSets(device, &one, &kernel->set));
  const VkDescriptorImageInfo image = {VK_NULL_HANDLE, target, VK_IMAGE_LAYOUT_GENERAL};
  const VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = kernel->set,
                                      .descriptorCount = 1, .descriptorType = type, .pImageInfo = &image};
  vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

Kernel createKernel(const Gpu* gpu, const Shader* shader, VkDescriptorSetLayout secondSet, VkImageView target) {
  VkDevice device = gpu->device.handle;
  Kernel kernel = {.gpu = gpu};
  createSet(&kernel, target);
  const VkDescriptorSetLayout sets[] = {kernel.setLayout, secondSet};
  const VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 2,
                                             .pSetLayouts = sets};
  CHECK_OK(vkCreatePipelineLayout(device, &layout, NULL, &kernel.layout));

  const VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0,
                                         shader->count * sizeof(uint32_t), shader->words};
  VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .layout = kernel.layout,
                                      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"}};
  CHECK_OK(vkCreateShaderModule(device, &code, NULL, &info.stage.module));
  CHECK_OK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &kernel.pipeline));
  vkDestroyShaderModule(device, info.stage.module, NULL);
  return kernel;
}

void bindKernel(void* kernel) {
  const Kernel* self = kernel;
  vkCmdBindPipeline(self->gpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE, self->pipeline);
  vkCmdBindDescriptorSets(self->gpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE, self->layout, 0, 1, &self->set, 0, NULL);
}

void destroyKernel(const Kernel* kernel) {
  VkDevice device = kernel->gpu->device.handle;
  vkDestroyPipeline(device, kernel->pipeline, NULL);
  vkDestroyPipelineLayout(device, kernel->layout, NULL);
  vkDestroyDescriptorPool(device, kernel->pool, NULL);
  vkDestroyDescriptorSetLayout(device, kernel->setLayout, NULL);
}

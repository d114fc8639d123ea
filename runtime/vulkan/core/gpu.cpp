#include "runtime/vulkan/core/gpu.hpp"

#include "runtime/vulkan/core/default_allocator.hpp"
#include "runtime/vulkan/core/formats.hpp"

namespace renderscale::vulkan {
namespace {

constexpr VkAccessFlags kAnyAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

}  // namespace

Gpu::Gpu(const Device& host, const Functions& functions, ContextOptions options)
    : physical(host.physical),
      device(host.handle),
      vk(functions),
      mayBeConditional(vk.vkCmdBeginConditionalRenderingEXT != nullptr && !options.transfersAreUnconditional),
      allocator_(options.allocator.free ? std::move(options.allocator) : defaultAllocator(*this)) {
  VkPhysicalDeviceProperties properties;
  vk.vkGetPhysicalDeviceProperties(host.physical, &properties);
  limits = properties.limits;
  vk.vkGetPhysicalDeviceMemoryProperties(host.physical, &memory);
}

VkObjectType Gpu::objectTypeOf(VkStructureType createInfo) {
  switch (createInfo) {
    case VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO: return VK_OBJECT_TYPE_BUFFER;
    case VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO: return VK_OBJECT_TYPE_DESCRIPTOR_POOL;
    case VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO: return VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT;
    case VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO: return VK_OBJECT_TYPE_FRAMEBUFFER;
    case VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO: return VK_OBJECT_TYPE_IMAGE;
    case VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO: return VK_OBJECT_TYPE_IMAGE_VIEW;
    case VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO: return VK_OBJECT_TYPE_PIPELINE_LAYOUT;
    case VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO: return VK_OBJECT_TYPE_RENDER_PASS;
    case VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO: return VK_OBJECT_TYPE_SAMPLER;
    case VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO: return VK_OBJECT_TYPE_SHADER_MODULE;
    default: return VK_OBJECT_TYPE_UNKNOWN;
  }
}

std::shared_ptr<Allocation> Gpu::own(Allocation allocation) const {
  return {new Allocation(allocation),
          [this](Allocation* owned) { allocator_.free(*std::unique_ptr<Allocation>(owned)); }};
}

Status Gpu::createImage(Resource<VkImage>& out, const VkImageCreateInfo& info, const char* purpose) const {
  RENDERSCALE_TRY(create(out.handle, vk.vkCreateImage, vk.vkDestroyImage, info, "can't create an image"));
  name(VK_OBJECT_TYPE_IMAGE, *out.handle, purpose);
  Allocation allocation;
  RENDERSCALE_TRY(Status{allocator_.bindImage(*out.handle, allocation), "can't allocate an image's memory"});
  out.memory = own(allocation);
  return {};
}

Status Gpu::createView(Owned<VkImageView>& out, VkImage image, VkFormat format, VkImageAspectFlags aspects,
                       uint32_t layers) const {
  return create(out, vk.vkCreateImageView, vk.vkDestroyImageView,
                {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                 .image = image,
                 .viewType = layers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
                 .format = format,
                 .subresourceRange = {aspects, 0, 1, 0, layers}},
                "can't create an image view");
}

Status Gpu::createBuffer(Resource<VkBuffer>& out, VkDeviceSize size, VkBufferUsageFlags usage, bool mapped,
                         const char* purpose) const {
  RENDERSCALE_TRY(create(out.handle, vk.vkCreateBuffer, vk.vkDestroyBuffer,
                         {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage},
                         "can't create a buffer"));
  name(VK_OBJECT_TYPE_BUFFER, *out.handle, purpose);
  Allocation allocation;
  RENDERSCALE_TRY(Status{allocator_.bindBuffer(*out.handle, mapped, allocation), "can't allocate a buffer's memory"});
  out.memory = own(allocation);
  return require(!mapped || allocation.mapped != nullptr, "the allocator didn't map a buffer");
}

Status Gpu::createSampler(Owned<VkSampler>& out, VkFilter filter) const {
  return create(out, vk.vkCreateSampler, vk.vkDestroySampler,
                {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .magFilter = filter, .minFilter = filter},
                "can't create a sampler");
}

Status Gpu::createKernel(Owned<VkPipeline>& out, std::span<const uint32_t> words, VkPipelineLayout layout,
                         const char* purpose) const {
  Owned<VkShaderModule> shader;
  RENDERSCALE_TRY(createShader(shader, words));
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = shaderStage(VK_SHADER_STAGE_COMPUTE_BIT, *shader),
                                         .layout = layout};
  return createPipeline(out, vk.vkCreateComputePipelines, info, purpose);
}

Status Gpu::createShader(Owned<VkShaderModule>& out, std::span<const uint32_t> words) const {
  return create(
      out, vk.vkCreateShaderModule, vk.vkDestroyShaderModule,
      {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = words.size_bytes(), .pCode = words.data()},
      "can't create a shader module");
}

Status Gpu::createSetLayout(SetLayout& out, std::vector<VkDescriptorSetLayoutBinding> bindings) const {
  out.bindings = std::move(bindings);
  return create(out.handle, vk.vkCreateDescriptorSetLayout, vk.vkDestroyDescriptorSetLayout,
                {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                 .bindingCount = countOf(out.bindings),
                 .pBindings = out.bindings.data()},
                "can't create a descriptor set layout");
}

Status Gpu::createPipelineLayout(Owned<VkPipelineLayout>& out, const SetLayout& set,
                                 VkPushConstantRange constants) const {
  return create(out, vk.vkCreatePipelineLayout, vk.vkDestroyPipelineLayout,
                {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                 .setLayoutCount = 1,
                 .pSetLayouts = &*set.handle,
                 .pushConstantRangeCount = 1,
                 .pPushConstantRanges = &constants},
                "can't create a pipeline layout");
}

Status Gpu::createSet(DescriptorSet& out, const SetLayout& layout) const {
  std::vector<VkDescriptorPoolSize> sizes;
  for (const VkDescriptorSetLayoutBinding& binding : layout.bindings) sizes.push_back({binding.descriptorType, 1});
  RENDERSCALE_TRY(create(out.pool, vk.vkCreateDescriptorPool, vk.vkDestroyDescriptorPool,
                         {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                          .maxSets = 1,
                          .poolSizeCount = countOf(sizes),
                          .pPoolSizes = sizes.data()},
                         "can't create a descriptor pool"));
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = *out.pool,
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &*layout.handle};
  return {vk.vkAllocateDescriptorSets(device, &info, &out.handle), "can't allocate a descriptor set"};
}

void Gpu::writeDescriptor(const DescriptorSet& set, const VkDescriptorSetLayoutBinding& binding,
                          const VkDescriptorBufferInfo* buffer, const VkDescriptorImageInfo* image) const {
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set.handle,
                                   .dstBinding = binding.binding,
                                   .descriptorCount = 1,
                                   .descriptorType = binding.descriptorType,
                                   .pImageInfo = image,
                                   .pBufferInfo = buffer};
  vk.vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
}

void Gpu::barrier(VkCommandBuffer commands, VkPipelineStageFlags before, VkPipelineStageFlags after) const {
  const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT, kAnyAccess};
  vk.vkCmdPipelineBarrier(commands, before, after, 0, 1, &all, 0, nullptr, 0, nullptr);
}

void Gpu::transition(VkCommandBuffer commands, VkImage image, VkFormat format, VkImageLayout from,
                     VkImageLayout to) const {
  const VkImageMemoryBarrier whole{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = kAnyAccess,
      .oldLayout = from,
      .newLayout = to,
      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .image = image,
      .subresourceRange = {aspectsOf(format), 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}};
  vk.vkCmdPipelineBarrier(commands, kAllStages, kAllStages, 0, 0, nullptr, 0, nullptr, 1, &whole);
}

VkFormatProperties Gpu::formatProperties(VkFormat format) const {
  VkFormatProperties properties;
  vk.vkGetPhysicalDeviceFormatProperties(physical, format, &properties);
  return properties;
}

bool Gpu::supports(const VkImageCreateInfo& info) const {
  VkImageFormatProperties most;
  return vk.vkGetPhysicalDeviceImageFormatProperties(physical, info.format, info.imageType, info.tiling, info.usage,
                                                     info.flags, &most) == VK_SUCCESS &&
         info.extent.width <= most.maxExtent.width && info.extent.height <= most.maxExtent.height &&
         info.extent.depth <= most.maxExtent.depth && info.mipLevels <= most.maxMipLevels &&
         info.arrayLayers <= most.maxArrayLayers && (most.sampleCounts & info.samples) != 0;
}

}  // namespace renderscale::vulkan

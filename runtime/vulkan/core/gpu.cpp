#include "runtime/vulkan/core/gpu.hpp"

#include "runtime/vulkan/core/dedicated_allocator.hpp"
#include "runtime/vulkan/core/formats.hpp"

namespace renderscale::vulkan {
namespace {

constexpr VkAccessFlags kAnyAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

}  // namespace

Gpu::Gpu(const Device& host, const Functions& functions, Allocator allocator)
    : physical(host.physical),
      device(host.handle),
      vk(functions),
      allocator_(allocator.free ? std::move(allocator) : dedicatedAllocator(*this)) {
  VkPhysicalDeviceProperties properties;
  vk.vkGetPhysicalDeviceProperties(host.physical, &properties);
  limits = properties.limits;
  vk.vkGetPhysicalDeviceMemoryProperties(host.physical, &memory);
}

std::shared_ptr<Allocation> Gpu::own(Allocation allocation) const {
  return {new Allocation(allocation),
          [this](Allocation* owned) { allocator_.free(*std::unique_ptr<Allocation>(owned)); }};
}

Status Gpu::createImage(Resource<VkImage>& out, const VkImageCreateInfo& info) const {
  RENDERSCALE_TRY(create(out.handle, vk.vkCreateImage, vk.vkDestroyImage, info, "can't create an image"));
  Allocation allocation;
  RENDERSCALE_TRY(Status{allocator_.bindImage(*out.handle, allocation), "can't allocate an image's memory"});
  out.memory = own(allocation);
  return {};
}

Status Gpu::createBuffer(Resource<VkBuffer>& out, VkDeviceSize size, VkBufferUsageFlags usage, bool mapped) const {
  RENDERSCALE_TRY(create(out.handle, vk.vkCreateBuffer, vk.vkDestroyBuffer,
                         {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage},
                         "can't create a buffer"));
  Allocation allocation;
  RENDERSCALE_TRY(Status{allocator_.bindBuffer(*out.handle, mapped, allocation), "can't allocate a buffer's memory"});
  out.memory = own(allocation);
  return require(!mapped || allocation.mapped != nullptr, "the allocator didn't map a buffer");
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

}  // namespace renderscale::vulkan

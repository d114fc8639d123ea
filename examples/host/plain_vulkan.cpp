#include "plain_vulkan.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>

namespace {

constexpr VkFormat kFormat = VK_FORMAT_R8_UNORM;
constexpr uint32_t kQueueFamily = 0;  // the one for graphics and compute, on common devices

void check(VkResult result) {
  if (result < VK_SUCCESS) fail("a Vulkan call failed");
}

}  // namespace

void fail(const char* message) {
  std::fprintf(stderr, "example-host: %s\n", message);
  std::exit(1);
}

template <class Handle, class Create, class Info>
Handle PlainVulkan::make(Create create, void(VKAPI_PTR* destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
                         const Info& info) {
  Handle handle = VK_NULL_HANDLE;
  check(create(device, &info, nullptr, &handle));
  cleanups_.emplace_back([=, this] { destroy(device, handle, nullptr); });
  return handle;
}

PlainVulkan::PlainVulkan() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo instanceInfo{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                          .pApplicationInfo = &application};
  check(vkCreateInstance(&instanceInfo, nullptr, &instance));
  uint32_t count = 1;
  check(vkEnumeratePhysicalDevices(instance, &count, &physical));
  if (count == 0) fail("there is no Vulkan device");
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, kQueueFamily, 1, &priority};
  const VkDeviceCreateInfo deviceInfo{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queue};
  check(vkCreateDevice(physical, &deviceInfo, nullptr, &device));

  createRenderPass();
  createDescriptorObjects();
  VkCommandPool pool = make(vkCreateCommandPool, vkDestroyCommandPool,
                            VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                                    VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, kQueueFamily});
  const VkCommandBufferAllocateInfo one{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device, &one, &commands));
  begin();
}

void PlainVulkan::createRenderPass() {
  const VkAttachmentDescription color{.format = kFormat,
                                      .samples = VK_SAMPLE_COUNT_1_BIT,
                                      .initialLayout = kRestingLayout,
                                      .finalLayout = kRestingLayout};
  const VkAttachmentReference first{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &first};
  constexpr VkPipelineStageFlags kStages =
      VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT | VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  constexpr VkAccessFlags kWrite = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
  constexpr VkAccessFlags kAccess = kWrite | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_SHADER_READ_BIT;
  const std::array order{VkSubpassDependency{VK_SUBPASS_EXTERNAL, 0, kStages, kStages, kWrite, kAccess},
                         VkSubpassDependency{0, VK_SUBPASS_EXTERNAL, kStages, kStages, kWrite, kAccess}};
  renderPass = make(vkCreateRenderPass, vkDestroyRenderPass,
                    VkRenderPassCreateInfo{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 1, &color, 1,
                                           &subpass, order.size(), order.data()});
}

void PlainVulkan::createDescriptorObjects() {
  constexpr uint32_t kMostSets = 16;
  const VkDescriptorSetLayoutBinding texture{0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
                                             VK_SHADER_STAGE_FRAGMENT_BIT};
  const VkDescriptorPoolSize room{texture.descriptorType, kMostSets};
  const auto setLayout = [&](uint32_t bindings) {
    return make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                                bindings, &texture});
  };
  oneTexture = setLayout(1);
  emptySet = setLayout(0);
  sampler_ = make(vkCreateSampler, vkDestroySampler, VkSamplerCreateInfo{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO});
  descriptors_ =
      make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
           VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr,
                                      VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT, kMostSets, 1, &room});
}

void PlainVulkan::begin() const {
  const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands, &info));
}

PlainVulkan::~PlainVulkan() {
  for (; !cleanups_.empty(); cleanups_.pop_back()) cleanups_.back()();
  vkDestroyDevice(device, nullptr);
  vkDestroyInstance(instance, nullptr);
}

VkImageCreateInfo PlainVulkan::targetInfo(VkExtent2D size) {
  return {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
          .imageType = VK_IMAGE_TYPE_2D,
          .format = kFormat,
          .extent = {size.width, size.height, 1},
          .mipLevels = 1,
          .arrayLayers = 1,
          .samples = VK_SAMPLE_COUNT_1_BIT,
          .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT};
}

MappedBuffer PlainVulkan::createBuffer(size_t size) {
  VkBuffer buffer = make(vkCreateBuffer, vkDestroyBuffer,
                         VkBufferCreateInfo{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, size,
                                            VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  VkPhysicalDeviceMemoryProperties offered;
  vkGetPhysicalDeviceMemoryProperties(physical, &offered);
  uint32_t type = 0;  // Vulkan promises that there is one
  while (!(needs.memoryTypeBits >> type & 1) ||
         !(offered.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
    ++type;
  VkDeviceMemory memory = make(vkAllocateMemory, vkFreeMemory,
                               VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type});
  check(vkBindBufferMemory(device, buffer, memory, 0));
  void* bytes = nullptr;
  check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &bytes));
  return {buffer, {static_cast<uint8_t*>(bytes), size}};
}

VkPipelineLayout PlainVulkan::createLayout(std::span<const VkDescriptorSetLayout> sets) {
  return make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
              VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0,
                                         static_cast<uint32_t>(sets.size()), sets.data()});
}

VkPipeline PlainVulkan::createPipeline(std::span<const uint32_t> vertex, std::span<const uint32_t> fragment,
                                       VkPipelineLayout layout) {
  const auto stage = [&](VkShaderStageFlagBits which, std::span<const uint32_t> words) {
    const VkShaderModuleCreateInfo code{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, words.size_bytes(),
                                        words.data()};
    return VkPipelineShaderStageCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,     nullptr, 0, which,
                                           make(vkCreateShaderModule, vkDestroyShaderModule, code), "main"};
  };
  const std::array stages{stage(VK_SHADER_STAGE_VERTEX_BIT, vertex), stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
  const std::array states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineColorBlendAttachmentState red{.colorWriteMask = VK_COLOR_COMPONENT_R_BIT};
  const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                        nullptr, 0, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, nullptr, 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, nullptr,
                                                     0, VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1, .pAttachments = &red};
  const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0,
                                                 states.size(), states.data()};
  const auto create = [](VkDevice on, auto... rest) {
    return vkCreateGraphicsPipelines(on, VK_NULL_HANDLE, 1, rest...);
  };
  return make(create, vkDestroyPipeline,
              VkGraphicsPipelineCreateInfo{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, nullptr, 0, stages.size(),
                                           stages.data(), &input, &assembly, nullptr, &viewport, &raster, &samples,
                                           nullptr, &blend, &dynamic, layout, renderPass});
}

VkFramebuffer PlainVulkan::createFramebuffer(VkImageView target, VkExtent2D size) const {
  const VkFramebufferCreateInfo info{
      VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, renderPass, 1, &target, size.width, size.height, 1};
  VkFramebuffer framebuffer = VK_NULL_HANDLE;
  check(vkCreateFramebuffer(device, &info, nullptr, &framebuffer));
  return framebuffer;
}

VkDescriptorSet PlainVulkan::createSet(VkImageView texture) const {
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, descriptors_, 1,
                                         &oneTexture};
  VkDescriptorSet set = VK_NULL_HANDLE;
  check(vkAllocateDescriptorSets(device, &info, &set));
  const VkDescriptorImageInfo image{sampler_, texture, kRestingLayout};
  const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,    nullptr, set, 0, 0, 1,
                                   VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, &image};
  vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  return set;
}

void PlainVulkan::release(VkFramebuffer framebuffer, VkDescriptorSet set) const {
  vkDestroyFramebuffer(device, framebuffer, nullptr);
  vkFreeDescriptorSets(device, descriptors_, 1, &set);
}

void PlainVulkan::beginRenderPass(VkFramebuffer framebuffer, VkExtent2D size) const {
  const VkRenderPassBeginInfo info{
      VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, renderPass, framebuffer, {{0, 0}, size}};
  vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}

void PlainVulkan::submitAndWait() const {
  check(vkEndCommandBuffer(commands));
  VkQueue queue = VK_NULL_HANDLE;
  vkGetDeviceQueue(device, kQueueFamily, 0, &queue);
  const VkSubmitInfo submission{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  check(vkQueueSubmit(queue, 1, &submission, VK_NULL_HANDLE));
  check(vkQueueWaitIdle(queue));
  begin();
}

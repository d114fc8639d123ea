#include "layer/programs/gpu.hpp"

#include <algorithm>
#include <stdexcept>

namespace renderscale::test::plain {
namespace {

uint32_t countOf(const auto& items) { return static_cast<uint32_t>(items.size()); }

bool isDepth(VkFormat format) { return format == VK_FORMAT_D32_SFLOAT; }

bool runsOnCpu(VkPhysicalDevice device) {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(device, &properties);
  return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

constexpr VkPipelineVertexInputStateCreateInfo kNoVertices{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
constexpr VkPipelineInputAssemblyStateCreateInfo kTriangles{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
constexpr VkPipelineRasterizationStateCreateInfo kFilled{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
constexpr VkPipelineColorBlendAttachmentState kAllChannels{.colorWriteMask = 0xf};
constexpr VkPipelineColorBlendStateCreateInfo kOpaque{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                      .attachmentCount = 1,
                                                      .pAttachments = &kAllChannels};
constexpr std::array kViewportAndScissor{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
constexpr VkPipelineDynamicStateCreateInfo kDynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 2,
                                                    kViewportAndScissor.data()};

VkPipelineShaderStageCreateInfo stageOf(VkShaderStageFlagBits stage, VkShaderModule module) {
  return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, module, "main"};
}

}  // namespace

PipelineState::PipelineState(VkShaderModule vertex, VkShaderModule fragment, VkPipelineLayout layout, VkRenderPass pass)
    : stages{stageOf(VK_SHADER_STAGE_VERTEX_BIT, vertex), stageOf(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)},
      info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
           .stageCount = 2,
           .pStages = stages.data(),
           .pVertexInputState = &kNoVertices,
           .pInputAssemblyState = &kTriangles,
           .pViewportState = &viewport,
           .pRasterizationState = &kFilled,
           .pMultisampleState = &multisample,
           .pDepthStencilState = &depth,
           .pColorBlendState = &kOpaque,
           .pDynamicState = &kDynamic,
           .layout = layout,
           .renderPass = pass} {}

Gpu::Gpu(const Needs& needs) {
  const Extensions& extensions = needs.extensions;
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = needs.version};
  const VkInstanceCreateInfo instanceInfo{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                          .pApplicationInfo = &application,
                                          .enabledExtensionCount = countOf(extensions.instance),
                                          .ppEnabledExtensionNames = extensions.instance.data()};
  check(vkCreateInstance(&instanceInfo, nullptr, &instance));
  const auto devices = listOf<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance);
  if (devices.empty()) throw std::runtime_error("no Vulkan device");
  physical = *std::ranges::min_element(devices, {}, runsOnCpu);

  VkPhysicalDeviceFeatures2 offered{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, extensions.features};
  if (extensions.features) vkGetPhysicalDeviceFeatures2(physical, &offered);
  const VkPhysicalDeviceFeatures features{.occlusionQueryPrecise = VK_TRUE, .fragmentStoresAndAtomics = VK_TRUE};
  const auto families = listOf<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, physical);
  queues.resize(std::min(needs.queues, families[0].queueCount));
  if (needs.wantsCopyQueue && families.size() > 1 && (families[1].queueFlags & VK_QUEUE_TRANSFER_BIT) != 0)
    copyFamily = 1;
  const std::vector<float> priorities(queues.size(), 1);
  const std::array<VkDeviceQueueCreateInfo, 2> queueInfos{
      {{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, countOf(queues), priorities.data()},
       {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, copyFamily, 1, priorities.data()}}};
  const VkDeviceCreateInfo deviceInfo{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                      .pNext = extensions.features,
                                      .queueCreateInfoCount = copyFamily + 1,
                                      .pQueueCreateInfos = queueInfos.data(),
                                      .enabledExtensionCount = countOf(extensions.device),
                                      .ppEnabledExtensionNames = extensions.device.data(),
                                      .pEnabledFeatures = &features};
  check(vkCreateDevice(physical, &deviceInfo, nullptr, &device));
  for (uint32_t i = 0; i < queues.size(); ++i) vkGetDeviceQueue(device, 0, i, &queues[i]);
  vkGetDeviceQueue(device, copyFamily, 0, &copyQueue);
  sampler = make(
      vkCreateSampler, vkDestroySampler,
      {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR});
}

Gpu::~Gpu() {
  destroyDownTo(0);
  vkDestroyDevice(device, nullptr);
  vkDestroyInstance(instance, nullptr);
}

void Gpu::destroyDownTo(size_t objects) {
  vkDeviceWaitIdle(device);
  for (; destructors_.size() > objects; destructors_.pop_back()) destructors_.back()();
}

VkDeviceMemory Gpu::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical, &memory);
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1) != 0 && (memory.memoryTypes[type].propertyFlags & flags) == flags)
      return make(vkAllocateMemory, vkFreeMemory, {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type});
  }
  throw std::runtime_error("no suitable memory type");
}

Image Gpu::image(VkExtent2D size, VkImageUsageFlags usage, VkFormat format, VkSampleCountFlagBits samples,
                 uint32_t levels) {
  VkImage handle = make(vkCreateImage, vkDestroyImage,
                        {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .imageType = VK_IMAGE_TYPE_2D,
                         .format = format,
                         .extent = {size.width, size.height, 1},
                         .mipLevels = levels,
                         .arrayLayers = 1,
                         .samples = samples,
                         .usage = usage});
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, handle, &needs);
  check(vkBindImageMemory(device, handle, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
  return withView({handle, VK_NULL_HANDLE, size, format});
}

Image Gpu::withView(Image image) {
  const VkImageAspectFlags aspect = isDepth(image.format) ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  image.view = make(vkCreateImageView, vkDestroyImageView,
                    {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                     .image = image.handle,
                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                     .format = image.format,
                     .subresourceRange = {aspect, 0, VK_REMAINING_MIP_LEVELS, 0, 1}});
  return image;
}

Buffer Gpu::buffer(size_t words) {
  VkBuffer handle = make(vkCreateBuffer, vkDestroyBuffer,
                         {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .size = words * sizeof(uint32_t),
                          .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                   VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, handle, &needs);
  VkDeviceMemory memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  check(vkBindBufferMemory(device, handle, memory, 0));
  void* mapped = nullptr;
  check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  const Buffer made{handle, {static_cast<uint32_t*>(mapped), words}};
  std::ranges::fill(made.words, 0);
  return made;
}

VkRenderPass Gpu::renderPass(const std::vector<VkAttachmentDescription>& attachments,
                             const std::vector<VkSubpassDescription>& subpasses) {
  std::vector<VkSubpassDependency> order;
  for (uint32_t next = 0; next <= subpasses.size(); ++next) {
    const uint32_t from = next == 0 ? VK_SUBPASS_EXTERNAL : next - 1;
    const uint32_t to = next == subpasses.size() ? VK_SUBPASS_EXTERNAL : next;
    const auto stages = [](uint32_t subpass) -> VkPipelineStageFlags {
      return subpass == VK_SUBPASS_EXTERNAL ? VK_PIPELINE_STAGE_ALL_COMMANDS_BIT : VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
    };
    order.push_back({from, to, stages(from), stages(to), VK_ACCESS_MEMORY_WRITE_BIT,
                     VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT});
  }
  return make(vkCreateRenderPass, vkDestroyRenderPass,
              {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, countOf(attachments), attachments.data(),
               countOf(subpasses), subpasses.data(), countOf(order), order.data()});
}

VkFramebuffer Gpu::framebuffer(VkRenderPass pass, const std::vector<Image>& images) {
  std::vector<VkImageView> views(images.size());
  std::ranges::transform(images, views.begin(), &Image::view);
  return make(vkCreateFramebuffer, vkDestroyFramebuffer,
              {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass, countOf(views), views.data(),
               images[0].size.width, images[0].size.height, 1});
}

Target Gpu::target(const Image& image, VkImageLayout after) {
  const VkAttachmentReference color{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  VkRenderPass pass =
      renderPass({cleared(image.format, after)}, {{.colorAttachmentCount = 1, .pColorAttachments = &color}});
  return {image, pass, framebuffer(pass, {image})};
}

VkDescriptorSetLayout Gpu::setLayout(const std::vector<VkDescriptorType>& bindings, uint32_t elements,
                                     VkDescriptorSetLayoutCreateFlags flags, const void* next) {
  std::vector<VkDescriptorSetLayoutBinding> list;
  for (const VkDescriptorType type : bindings) {
    const VkShaderStageFlags compute = type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT ? 0 : VK_SHADER_STAGE_COMPUTE_BIT;
    list.push_back({countOf(list), type, elements, VK_SHADER_STAGE_FRAGMENT_BIT | compute});
  }
  return make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
              {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, next, flags, countOf(list), list.data()});
}

VkDescriptorSet Gpu::set(VkDescriptorSetLayout layout, VkDescriptorPoolCreateFlags flags) {
  const std::vector<VkDescriptorPoolSize> sizes{{kSampled, 1024},
                                                {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1},
                                                {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
                                                {VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, 1}};
  VkDescriptorPool pool =
      make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
           {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, flags, 1, countOf(sizes), sizes.data()});
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1, &layout};
  VkDescriptorSet made = VK_NULL_HANDLE;
  check(vkAllocateDescriptorSets(device, &info, &made));
  return made;
}

void Gpu::write(VkDescriptorSet set, const Image& image, VkDescriptorType type, uint32_t binding,
                uint32_t element) const {
  const VkDescriptorImageInfo info{sampler, image.view,
                                   type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ? VK_IMAGE_LAYOUT_GENERAL : kReadOnly};
  const VkWriteDescriptorSet update{
      VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, binding, element, 1, type, &info};
  vkUpdateDescriptorSets(device, 1, &update, 0, nullptr);
}

VkPipelineLayout Gpu::layout(const std::vector<VkDescriptorSetLayout>& sets) {
  const VkPushConstantRange turn{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(float)};
  return make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
              {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, countOf(sets), sets.data(), 1, &turn});
}

VkShaderModule Gpu::shader(Code code) {
  return make(vkCreateShaderModule, vkDestroyShaderModule,
              {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size_bytes(), code.data()});
}

VkPipeline Gpu::pipeline(const VkGraphicsPipelineCreateInfo& info) {
  VkPipeline made = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &made));
  atEnd([=, this] { vkDestroyPipeline(device, made, nullptr); });
  return made;
}

VkPipeline Gpu::pipeline(Code vertex, Code fragment, VkPipelineLayout layout, VkRenderPass pass) {
  return pipeline(PipelineState(shader(vertex), shader(fragment), layout, pass).info);
}

VkPipeline Gpu::kernel(Code code, VkPipelineLayout layout) {
  const VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0,
                                         stageOf(VK_SHADER_STAGE_COMPUTE_BIT, shader(code)), layout};
  VkPipeline made = VK_NULL_HANDLE;
  check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &made));
  atEnd([=, this] { vkDestroyPipeline(device, made, nullptr); });
  return made;
}

VkCommandBuffer Gpu::commands(VkCommandBufferLevel level, uint32_t family) {
  VkCommandPool pool = make(
      vkCreateCommandPool, vkDestroyCommandPool,
      {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family});
  const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool, level, 1};
  VkCommandBuffer made = VK_NULL_HANDLE;
  check(vkAllocateCommandBuffers(device, &info, &made));
  return made;
}

VkSemaphore Gpu::semaphore(const void* next) {
  return make(vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, next});
}

void Gpu::submit(std::span<const VkCommandBuffer> buffers, VkSemaphore wait, VkSemaphore signal) const {
  const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          nullptr,
                          wait ? 1U : 0U,
                          &wait,
                          &all,
                          countOf(buffers),
                          buffers.data(),
                          signal ? 1U : 0U,
                          &signal};
  check(vkQueueSubmit(queues[0], 1, &info, VK_NULL_HANDLE));
}

VkAttachmentDescription cleared(VkFormat format, VkImageLayout after, VkSampleCountFlagBits samples) {
  return {0,
          format,
          samples,
          VK_ATTACHMENT_LOAD_OP_CLEAR,
          VK_ATTACHMENT_STORE_OP_STORE,
          VK_ATTACHMENT_LOAD_OP_DONT_CARE,
          VK_ATTACHMENT_STORE_OP_DONT_CARE,
          VK_IMAGE_LAYOUT_UNDEFINED,
          after};
}

VkViewport viewportOf(VkExtent2D size) {
  return {0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0, 1};
}

VkCommandBuffer record(VkCommandBuffer commands, const Recorder& content, VkCommandBufferUsageFlags usage,
                       const VkCommandBufferInheritanceInfo* inheritance) {
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr, usage, inheritance};
  check(vkBeginCommandBuffer(commands, &begin));
  content(commands);
  check(vkEndCommandBuffer(commands));
  return commands;
}

void transition(VkCommandBuffer commands, const Image& image, VkImageLayout from, VkImageLayout to) {
  const VkImageMemoryBarrier change{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    nullptr,
                                    VK_ACCESS_MEMORY_WRITE_BIT,
                                    VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    from,
                                    to,
                                    VK_QUEUE_FAMILY_IGNORED,
                                    VK_QUEUE_FAMILY_IGNORED,
                                    image.handle,
                                    {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, 1}};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr,
                       0, nullptr, 1, &change);
}

void setViewport(VkCommandBuffer commands, VkExtent2D size) {
  const VkViewport viewport = viewportOf(size);
  const VkRect2D scissor{{}, size};
  vkCmdSetViewport(commands, 0, 1, &viewport);
  vkCmdSetScissor(commands, 0, 1, &scissor);
}

void inPass(VkCommandBuffer commands, const Target& target, const Recorder& content, VkSubpassContents contents,
            const void* next) {
  const std::array clears{kBackground, VkClearValue{.depthStencil = {1, 0}}};
  const VkRenderPassBeginInfo begin{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                    next,
                                    target.pass,
                                    target.framebuffer,
                                    {{}, target.size},
                                    countOf(clears),
                                    clears.data()};
  vkCmdBeginRenderPass(commands, &begin, contents);
  if (contents == VK_SUBPASS_CONTENTS_INLINE) setViewport(commands, target.size);
  content(commands);
  vkCmdEndRenderPass(commands);
}

void drawScreen(VkCommandBuffer commands, VkPipeline pipeline, VkPipelineLayout layout, VkDescriptorSet set) {
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  if (set) vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0, nullptr);
  vkCmdDraw(commands, 3, 1, 0, 0);
}

}  // namespace renderscale::test::plain

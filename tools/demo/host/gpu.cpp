#include "host/gpu.hpp"

#include <stdexcept>
#include <string>

namespace renderscale::demo {

void must(VkResult result) { must(vulkan::Status{result, "a Vulkan call failed"}); }

void must(vulkan::Status status) {
  if (!status) throw std::runtime_error(status.message + (" (VkResult " + std::to_string(status.code) + ")"));
}

void fullBarrier(VkCommandBuffer commands) {
  const VkMemoryBarrier written{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  constexpr VkPipelineStageFlags kAll = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  vkCmdPipelineBarrier(commands, kAll, kAll | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &written, 0, nullptr, 0, nullptr);
}

VkImageCreateInfo imageInfo(Extent size, VkFormat format, VkImageUsageFlags usage, uint32_t levels) {
  return {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
          .imageType = VK_IMAGE_TYPE_2D,
          .format = format,
          .extent = {size.width, size.height, 1},
          .mipLevels = levels,
          .arrayLayers = 1,
          .samples = VK_SAMPLE_COUNT_1_BIT,
          .usage = usage | VK_IMAGE_USAGE_SAMPLED_BIT};
}

VkBufferImageCopy wholeLevel(Extent size, uint32_t level) {
  return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1}, .imageExtent = {size.width, size.height, 1}};
}

Gpu::Gpu(DeviceHandles handles)
    : handles_(std::move(handles)),
      context_(must(vulkan::Context::create(handles_.device, {.allocator = allocator()}))),
      immediate_(createBatch()) {
  vkGetPhysicalDeviceProperties(handles_.device.physical, &properties_);
  for (Batch& frame : frames_) frame = createBatch();
}

Gpu::~Gpu() { waitIdle(); }

// Submitting.

Gpu::Batch Gpu::createBatch() const {
  constexpr uint32_t kSets = 64;
  const std::array sizes{VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 2 * kSets},
                         VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, kSets},
                         VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, kSets}};
  Batch batch{
      .pool = create(vkCreateCommandPool, vkDestroyCommandPool,
                     {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = handles_.queueFamily}),
      .descriptors =
          create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                 {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, kSets, sizes.size(), sizes.data()}),
      .finished = create(vkCreateFence, vkDestroyFence,
                         {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, VK_FENCE_CREATE_SIGNALED_BIT})};
  const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, batch.pool.get(),
                                         VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  must(vkAllocateCommandBuffers(device(), &info, &batch.commands));
  return batch;
}

void Gpu::begin(const Batch& batch) {
  must(vkResetCommandPool(device(), batch.pool.get(), 0));
  must(vkResetDescriptorPool(device(), batch.descriptors.get(), 0));
  const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                      VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  must(vkBeginCommandBuffer(batch.commands, &info));
  recorder_.begin(batch.commands);
}

void Gpu::submit(const Batch& batch, VkSemaphore signal) const {
  fullBarrier(commands());
  must(vkEndCommandBuffer(batch.commands));
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &batch.commands,
                          .signalSemaphoreCount = signal == VK_NULL_HANDLE ? 0U : 1U,
                          .pSignalSemaphores = &signal};
  VkFence fence = batch.finished.get();
  must(vkResetFences(device(), 1, &fence));
  must(vkQueueSubmit(handles_.queue.handle, 1, &info, fence));
}

void Gpu::waitFor(const Batch& batch) const {
  VkFence fence = batch.finished.get();
  must(vkWaitForFences(device(), 1, &fence, VK_TRUE, UINT64_MAX));
}

void Gpu::waitForRoom() const { waitFor(frames_[submittedFrames_ % kQueueLength]); }

void Gpu::beginFrame() {
  waitForRoom();
  const uint64_t unfinished = std::min<uint64_t>(submittedFrames_, kQueueLength - 1);
  must(context_.advance(submittedFrames_, submittedFrames_ - unfinished));
  begin(frames_[submittedFrames_ % kQueueLength]);
}

void Gpu::submitFrame(VkSemaphore signal) { submit(frames_[submittedFrames_++ % kQueueLength], signal); }

void Gpu::runNow(const std::function<void()>& record) {
  begin(immediate_);
  record();
  submit(immediate_, VK_NULL_HANDLE);
  waitFor(immediate_);
}

void Gpu::waitIdle() const { vkQueueWaitIdle(handles_.queue.handle); }

VkDescriptorSet Gpu::allocateSet(VkDescriptorSetLayout layout) {
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                         frames_[submittedFrames_ % kQueueLength].descriptors.get(), 1, &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  must(vkAllocateDescriptorSets(device(), &info, &set));
  return set;
}

// Memory.

uint64_t Gpu::allocatedBytes() const {
  uint64_t sum = 0;
  for (const auto& [id, memory] : memory_) sum += memory.bytes;
  return sum;
}

MappedBuffer Gpu::createBuffer(size_t size, VkBufferUsageFlags usage) {
  const Owned<VkBuffer> buffer =
      create(vkCreateBuffer, vkDestroyBuffer, {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, size, usage});
  vulkan::Allocation allocation;
  must(bindBuffer(buffer.get(), /*mapped=*/true, allocation));
  return {{buffer.get(), [this, buffer, id = allocation.handle](VkBuffer) { memory_.erase(id); }},
          {static_cast<std::byte*>(allocation.mapped), size}};
}

vulkan::Allocator Gpu::allocator() {
  return {.bindImage =
              [this](VkImage image, vulkan::Allocation& allocation) {
                VkMemoryRequirements needs;
                vkGetImageMemoryRequirements(device(), image, &needs);
                if (const VkResult result = allocate(needs, /*mapped=*/false, allocation)) return result;
                return vkBindImageMemory(device(), image, memory_[allocation.handle].handle.get(), 0);
              },
          .bindBuffer = std::bind_front(&Gpu::bindBuffer, this),
          .free = [this](vulkan::Allocation allocation) { memory_.erase(allocation.handle); }};
}

VkResult Gpu::bindBuffer(VkBuffer buffer, bool mapped, vulkan::Allocation& allocation) {
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device(), buffer, &needs);
  if (const VkResult result = allocate(needs, mapped, allocation)) return result;
  return vkBindBufferMemory(device(), buffer, memory_[allocation.handle].handle.get(), 0);
}

VkResult Gpu::allocate(const VkMemoryRequirements& needs, bool mapped, vulkan::Allocation& allocation) {
  VkPhysicalDeviceMemoryProperties offered;
  vkGetPhysicalDeviceMemoryProperties(handles_.device.physical, &offered);
  const VkMemoryPropertyFlags flag =
      mapped ? VK_MEMORY_PROPERTY_HOST_COHERENT_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size};
  uint32_t& type = info.memoryTypeIndex;  // Vulkan promises one of each kind
  while ((needs.memoryTypeBits >> type & 1) == 0 || (offered.memoryTypes[type].propertyFlags & flag) == 0) ++type;

  VkDeviceMemory memory = VK_NULL_HANDLE;
  if (const VkResult result = vkAllocateMemory(device(), &info, nullptr, &memory)) return result;
  allocation.handle = ++lastAllocation_;
  memory_[allocation.handle] = {own(memory, vkFreeMemory), needs.size};
  return mapped ? vkMapMemory(device(), memory, 0, VK_WHOLE_SIZE, 0, &allocation.mapped) : VK_SUCCESS;
}

}  // namespace renderscale::demo

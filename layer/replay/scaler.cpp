#include "layer/replay/scaler.hpp"

namespace renderscale::layer {
namespace {

void addLists(Replayer& replayer, const VkSubmitInfo& batch) {
  for (VkCommandBuffer list : std::span(batch.pCommandBuffers, batch.commandBufferCount))
    replayer.add(CommandList::of(list));
}

void addLists(Replayer& replayer, const VkSubmitInfo2& batch) {
  for (const VkCommandBufferSubmitInfo& list : std::span(batch.pCommandBufferInfos, batch.commandBufferInfoCount))
    replayer.add(CommandList::of(list.commandBuffer));
}

bool hasLists(const VkSubmitInfo& batch) { return batch.commandBufferCount != 0; }
bool hasLists(const VkSubmitInfo2& batch) { return batch.commandBufferInfoCount != 0; }

void replaceLists(VkSubmitInfo& batch, VkCommandBuffer commands, Arena& arena) {
  batch.commandBufferCount = 1;
  batch.pCommandBuffers = arena.add(commands);
  if (auto* group = editIn<VkDeviceGroupSubmitInfo>(batch.pNext, arena)) group->commandBufferCount = 1;
}

void replaceLists(VkSubmitInfo2& batch, VkCommandBuffer commands, Arena& arena) {
  batch.commandBufferInfoCount = 1;
  batch.pCommandBufferInfos = arena.add(typed(VkCommandBufferSubmitInfo{.commandBuffer = commands}));
}

}  // namespace

void Scaler::apply(const control::Settings& settings) {
  const std::scoped_lock lock(gpu.mutex);
  if (settings.scale != gpu.settings.scale) {
    fit_.stop();
    gpu.policy.setScale(settings.scale.value_or(1));
  }
  windows_.holdNative(!settings.scale);
  gpu.settings = settings;
  gpu.hasHadRules = gpu.hasHadRules || !settings.rules.empty();
  if (!gpu.hasHadRules) return;
  const auto error = settings.rules.empty() ? gpu.rules.read("version = 1", "") : gpu.rules.load(settings.rules);
  if (error) control::say(*error);
  objects.images.applyRules();
}

void Scaler::describe(control::DeviceStatus& status) {
  const std::scoped_lock lock(gpu.mutex);
  status.scale = gpu.policy.scale().x;
  status.conversions = gpu.policy.statistics().conversions;
  status.addedBytes = gpu.policy.addedBytes();
  for (const TextureId texture : gpu.policy.textures()) {
    const Image& image = objects.images.of(texture);
    if (image.texture == texture && image.isDrawn)
      status.targets.push_back({*gpu.policy.info(texture), *gpu.policy.state(texture), image.isWindow});
  }
}

void Scaler::endFrame() {
  constexpr uint64_t kSpareFrames = 8;
  gpu.policy.endFrame();
  ++gpu.frame;
  objects.images.dropSpares(kSpareFrames);
}

template <class Batch, class Submit>
VkResult Scaler::replayAndSubmit(VkQueue queue, uint32_t family, std::span<const Batch> batches, VkFence fence,
                                 Submit function) {
  std::unique_lock lock(gpu.mutex);
  if (gpu.isLost) return VK_ERROR_DEVICE_LOST;
  queue_ = queue;
  gpu.submittingFamily = family;
  scratch_.clear();
  Batch* changed = scratch_.copy(batches.data(), batches.size());
  for (Batch& batch : std::span(changed, batches.size())) {
    if (!hasLists(batch)) continue;
    VkCommandBuffer commands = submissions_.begin();
    if (commands == VK_NULL_HANDLE) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    addLists(replayer_, batch);
    if (!replayer_.replay(commands)) control::say("memory has run out, so a draw is missing");
    if (gpu.isLost) {
      // An error about memory would tell the program that nothing has changed, but the conversions so far are lost.
      control::say("the driver has no memory for a view or a framebuffer, so the device is lost");
      return VK_ERROR_DEVICE_LOST;
    }
    if (const VkResult result = gpu.vk.vkEndCommandBuffer(commands); result != VK_SUCCESS) return result;
    replaceLists(batch, commands, scratch_);
  }
  if (windows_.empty()) endFrame();
  return submissions_.submit(lock, queue, fence, std::exchange(converter_.hasConverted, false),
                             [&](VkFence chosen) { return function(queue, countOf(batches), changed, chosen); });
}

VkResult Scaler::submit(VkQueue queue, uint32_t family, std::span<const VkSubmitInfo> batches, VkFence fence) {
  return replayAndSubmit(queue, family, batches, fence, gpu.vk.vkQueueSubmit);
}

VkResult Scaler::submit(VkQueue queue, uint32_t family, std::span<const VkSubmitInfo2> batches, VkFence fence) {
  return replayAndSubmit(queue, family, batches, fence, gpu.vk.vkQueueSubmit2);
}

VkResult Scaler::preparePresent(VkQueue queue, VkPresentInfoKHR& info) {
  std::unique_lock lock(gpu.mutex);
  if (gpu.isLost) return VK_ERROR_DEVICE_LOST;
  VkCommandBuffer commands = VK_NULL_HANDLE;
  const Image* largest = nullptr;
  for (uint32_t i = 0; i < info.swapchainCount; ++i) {
    const Image* image = windows_.imageOf(info.pSwapchains[i], info.pImageIndices[i]);
    if (image == nullptr) continue;
    if (largest == nullptr || image->size().width > largest->size().width) largest = image;
    // Even a native image may be converted now: it may be on loan, or a new rule may give it a scale.
    const auto read = [&] { return &gpu.policy.touch(image->texture, Touch::GpuRead); };
    const Decision* first = read();
    if (!image->twin && first->conversions.empty()) continue;
    if (commands == VK_NULL_HANDLE) {
      if ((commands = submissions_.begin()) == VK_NULL_HANDLE) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
      converter_.recorder.begin(commands);
    }
    converter_.decide([&]() -> auto& { return *(first != nullptr ? std::exchange(first, nullptr) : read()); });
    if ((filtered_ = windows_.filter(info.pSwapchains[i], info.pImageIndices[i])) == VK_NULL_HANDLE)
      return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  }
  if (largest != nullptr && !gpu.settings.scale) fit_.endFrame(*largest);
  endFrame();
  if (commands == VK_NULL_HANDLE) return VK_SUCCESS;

  if (const VkResult result = gpu.vk.vkEndCommandBuffer(commands); result != VK_SUCCESS) return result;
  scratch_.clear();
  auto* stages = scratch_.array<VkPipelineStageFlags>(info.waitSemaphoreCount);
  std::fill_n(stages, info.waitSemaphoreCount, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  const auto batch = typed(
      VkSubmitInfo{{}, nullptr, info.waitSemaphoreCount, info.pWaitSemaphores, stages, 1, &commands, 1, &filtered_});
  info.waitSemaphoreCount = 1;
  info.pWaitSemaphores = &filtered_;
  return submissions_.submit(lock, queue, VK_NULL_HANDLE, /*mayBeAwaited=*/true,
                             [&](VkFence ours) { return gpu.vk.vkQueueSubmit(queue, 1, &batch, ours); });
}

VkResult Scaler::createSwapchain(VkSwapchainCreateInfoKHR info, const VkAllocationCallbacks* allocator,
                                 VkSwapchainKHR* out) {
  windows_.prepare(info);
  const VkResult result = gpu.vk.vkCreateSwapchainKHR(gpu.device, &info, allocator, out);
  if (result != VK_SUCCESS) return result;
  const std::scoped_lock lock(gpu.mutex);
  windows_.add(*out, info);
  hasWindows_ = true;
  return result;
}

void Scaler::destroySwapchain(VkSwapchainKHR handle, const VkAllocationCallbacks* allocator) {
  {
    std::unique_lock lock(gpu.mutex);
    uint64_t lastConverted = 0;
    for (uint32_t index = 0; const Image* image = windows_.imageOf(handle, index); ++index)
      lastConverted = std::max(lastConverted, image->lastConverted);
    windows_.remove(handle);
    hasWindows_ = !windows_.empty();
    submissions_.await(lock, lastConverted);
  }
  gpu.vk.vkDestroySwapchainKHR(gpu.device, handle, allocator);
}

void Scaler::destroyImage(VkImage handle, const VkAllocationCallbacks* allocator) {
  {
    std::unique_lock lock(gpu.mutex);
    const Image* image = objects.images.images.get(handle);
    const uint64_t lastConverted = image != nullptr ? image->lastConverted : 0;
    objects.images.remove(handle);
    objects.placements.remove(handle);
    // The layer may have converted the image only because a descriptor named it, though no shader reached that
    // descriptor. The program need not wait for such a submission before it destroys the image, so the layer must.
    submissions_.await(lock, lastConverted);
  }
  gpu.vk.vkDestroyImage(gpu.device, handle, allocator);
}

bool Scaler::giveBackMemory(VkDeviceSize wanted) {
  // The wait is limited to avoid a deadlock: the thread that is using the queue may be waiting for this thread.
  const std::unique_lock queueLock(queueMutex, std::chrono::seconds(1));
  std::unique_lock lock(gpu.mutex);
  const uint64_t added = gpu.policy.addedBytes();
  if (!queueLock || gpu.isLost) return false;
  gpu.policy.setMemoryBudget(added - std::min<uint64_t>(added, wanted));
  VkCommandBuffer commands = submissions_.begin();
  if (commands == VK_NULL_HANDLE) return false;
  converter_.recorder.begin(commands);
  for (const auto& [handle, image] : objects.images.images) {
    // Copying a twin back writes to the program's image. The layer may write to a window's image only while the program
    // has acquired it, and aliased memory may hold another resource's content by now.
    if (image->twin && !image->isWindow && objects.placements.isAlone(handle)) converter_.makeNative(*image);
  }
  objects.images.dropSpares(0);
  const uint64_t submission = gpu.submission;
  const auto batch = typed(VkSubmitInfo{.commandBufferCount = 1, .pCommandBuffers = &commands});
  if (gpu.vk.vkEndCommandBuffer(commands) != VK_SUCCESS) return false;
  submissions_.submit(lock, queue_, VK_NULL_HANDLE, /*mayBeAwaited=*/true,
                      [&](VkFence ours) { return gpu.vk.vkQueueSubmit(queue_, 1, &batch, ours); });
  submissions_.await(lock, submission);
  return true;
}

VkResult Scaler::allocateMemory(const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* allocator,
                                VkDeviceMemory* out) {
  const VkResult result = gpu.vk.vkAllocateMemory(gpu.device, info, allocator, out);
  // Freeing twins helps only if they are in the same heap. Small heaps, such as the one that the CPU can map, fill up
  // in ordinary use.
  const uint32_t heap = gpu.memory.memoryTypes[info->memoryTypeIndex].heapIndex;
  if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY || heap != objects.images.heapOfTwins ||
      !giveBackMemory(info->allocationSize))
    return result;
  return gpu.vk.vkAllocateMemory(gpu.device, info, allocator, out);
}

void Scaler::freeMemory(VkDeviceMemory handle, const VkAllocationCallbacks* allocator) {
  objects.placements.removeImagesIn(handle);
  gpu.vk.vkFreeMemory(gpu.device, handle, allocator);
}

}  // namespace renderscale::layer

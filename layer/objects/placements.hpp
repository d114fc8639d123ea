// Tracks where the program has bound its images and buffers in memory. Several may alias the same bytes, and copying a
// twin back into such an image could overwrite the content of another.
#pragma once

#include "layer/objects/gpu.hpp"

namespace renderscale::layer {

/// This class has its own lock, so that binding a buffer's memory never waits for a replay.
class Placements {
public:
  explicit Placements(Gpu& gpu) : gpu_(gpu) {}

  VkResult bindImage(VkImage image, VkDeviceMemory memory, VkDeviceSize offset) {
    addImage(image, memory, offset);
    return gpu_.vk.vkBindImageMemory(gpu_.device, image, memory, offset);
  }

  VkResult bindImages(uint32_t count, const VkBindImageMemoryInfo* infos) {
    for (const VkBindImageMemoryInfo& info : std::span(infos, count))
      addImage(info.image, info.memory, info.memoryOffset, findIn<VkBindImagePlaneMemoryInfo>(info.pNext) != nullptr);
    return gpu_.vk.vkBindImageMemory2(gpu_.device, count, infos);
  }

  VkResult bindBuffer(VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
    addBuffer(buffer, memory, offset);
    return gpu_.vk.vkBindBufferMemory(gpu_.device, buffer, memory, offset);
  }

  VkResult bindBuffers(uint32_t count, const VkBindBufferMemoryInfo* infos) {
    for (const VkBindBufferMemoryInfo& info : std::span(infos, count))
      addBuffer(info.buffer, info.memory, info.memoryOffset);
    return gpu_.vk.vkBindBufferMemory2(gpu_.device, count, infos);
  }

  void destroyBuffer(VkBuffer buffer, const VkAllocationCallbacks* allocator) {
    {
      const std::scoped_lock lock(mutex_);
      buffers_.erase(buffer);
    }
    gpu_.vk.vkDestroyBuffer(gpu_.device, buffer, allocator);
  }

  void remove(VkImage image) {
    const std::scoped_lock lock(mutex_);
    images_.erase(image);
  }

  /// Call this when memory is freed, since the program may destroy the images in it only later.
  void removeImagesIn(VkDeviceMemory memory) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(images_, [&](const auto& each) { return each.second.memory == memory; });
  }

  /// Whether the image still has its memory, and no other image or buffer overlaps it.
  [[nodiscard]] bool isAlone(VkImage image) {
    const std::scoped_lock lock(mutex_);
    const auto own = images_.find(image);
    if (own == images_.end()) return false;
    const Place& place = own->second;
    const auto overlaps = [&](const auto& each) {
      const Place& other = each.second;
      return &other != &place && other.memory == place.memory && other.begin < place.end && place.begin < other.end;
    };
    return std::ranges::none_of(images_, overlaps) && std::ranges::none_of(buffers_, overlaps);
  }

private:
  struct Place {
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkDeviceSize begin = 0;
    VkDeviceSize end = 0;
  };

  /// For a plane that is bound by itself, the size isn't asked for. The plane is taken to fill the rest of the memory.
  void addImage(VkImage image, VkDeviceMemory memory, VkDeviceSize offset, bool isPlane = false) {
    if (memory == VK_NULL_HANDLE) return;  // the image is bound to a swapchain's memory
    VkMemoryRequirements needs{.size = VK_WHOLE_SIZE - offset};
    if (!isPlane) gpu_.vk.vkGetImageMemoryRequirements(gpu_.device, image, &needs);
    const std::scoped_lock lock(mutex_);
    images_.emplace(image, Place{memory, offset, offset + needs.size});
  }

  void addBuffer(VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
    VkMemoryRequirements needs;
    gpu_.vk.vkGetBufferMemoryRequirements(gpu_.device, buffer, &needs);
    const std::scoped_lock lock(mutex_);
    buffers_[buffer] = {memory, offset, offset + needs.size};
  }

  Gpu& gpu_;
  std::mutex mutex_;
  std::unordered_multimap<VkImage, Place> images_;
  std::unordered_map<VkBuffer, Place> buffers_;
};

}  // namespace renderscale::layer

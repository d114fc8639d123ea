// An occlusion query counts host samples, but the program expects native ones. At scale 2, a count of 400 becomes 100.
#pragma once

#include "layer/objects/gpu.hpp"

namespace renderscale::layer {

class Queries {
public:
  explicit Queries(Gpu& gpu) : gpu_(gpu) {}

  VkResult createPool(const VkQueryPoolCreateInfo* info, const VkAllocationCallbacks* allocator, VkQueryPool* out) {
    const VkResult result = gpu_.vk.vkCreateQueryPool(gpu_.device, info, allocator, out);
    const std::scoped_lock lock(gpu_.mutex);
    if (result == VK_SUCCESS && info->queryType == VK_QUERY_TYPE_OCCLUSION)
      targets[*out] = std::make_shared<std::vector<Resolution>>(info->queryCount);
    return result;
  }

  void destroyPool(VkQueryPool handle, const VkAllocationCallbacks* allocator) {
    const std::scoped_lock lock(gpu_.mutex);
    targets.erase(handle);
    gpu_.vk.vkDestroyQueryPool(gpu_.device, handle, allocator);
  }

  VkResult getResults(VkQueryPool pool, uint32_t first, uint32_t count, size_t size, void* data, VkDeviceSize stride,
                      VkQueryResultFlags flags) {
    std::unique_lock lock(gpu_.mutex);
    const std::vector<Resolution>* drawn = targets.get(pool);
    lock.unlock();
    if (drawn == nullptr)
      return gpu_.vk.vkGetQueryPoolResults(gpu_.device, pool, first, count, size, data, stride, flags);

    // Vulkan leaves the program's old value in place of a result that isn't ready, and that value must not be divided
    // again. So the results go into a buffer of ours first, with their availability.
    thread_local std::vector<std::array<uint64_t, 2>> results;
    results.assign(count, {});
    const VkResult result = gpu_.vk.vkGetQueryPoolResults(
        gpu_.device, pool, first, count, count * sizeof(results[0]), results.data(), sizeof(results[0]),
        flags | VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT);
    if (result < VK_SUCCESS) return result;
    lock.lock();
    for (uint32_t i = 0; i < count; ++i) {
      const auto put = [&](size_t index, uint64_t value) {
        void* to = static_cast<std::byte*>(data) + i * stride;
        if ((flags & VK_QUERY_RESULT_64_BIT) != 0) {
          std::memcpy(static_cast<uint64_t*>(to) + index, &value, sizeof(value));
        } else {
          static_cast<uint32_t*>(to)[index] = static_cast<uint32_t>(std::min<uint64_t>(value, UINT32_MAX));
        }
      };
      const auto [samples, isReady] = results[i];
      if (isReady != 0 || (flags & VK_QUERY_RESULT_PARTIAL_BIT) != 0)
        put(0, (*drawn)[first + i].nativeSamples(samples));
      if ((flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) != 0) put(1, isReady);
    }
    return result;
  }

  /// For each query of each occlusion pool, the resolution of the target of the last draw that the query counted.
  Known<VkQueryPool, std::vector<Resolution>> targets;

private:
  Gpu& gpu_;
};

}  // namespace renderscale::layer

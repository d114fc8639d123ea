// A layer for tests, which lies beneath the product's and so sees what the window gets. Variables switch it on:
//
//   PROBE_FRAMES  each presented image is saved as this prefix, its number and ".ppm"
//   PROBE_LOG     each present adds a line to this file: the bytes of device memory, and of the heap
//   PROBE_MEMORY  the device runs out of memory beyond this many bytes
//   PROBE_REFUSE  this function, vkCreateImageView or vkCreateFramebuffer, fails once a twin has been allocated
//   PROBE_OLD     the driver claims to know only Vulkan 1.0
//   PROBE_QUEUES  the driver claims two queues in its first family, and a second family, but makes only one queue
//   PROBE_COPIES  each present adds a line to this file: the descriptors that were copied since the last
//   PROBE_VIEWS   each query has the first one's result, as if a multiview pass had counted each view by itself
//   PROBE_SLOW    each submit takes 300 ms, and the program aborts if an image is destroyed meanwhile
#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <fstream>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include <vulkan/vk_layer.h>

namespace {

// Tests have one driver, so all instances and devices share what lies beneath.
PFN_vkGetInstanceProcAddr nextForInstance;
PFN_vkGetDeviceProcAddr nextForDevice;
PFN_vkGetPhysicalDeviceProperties nextProperties;
PFN_vkGetPhysicalDeviceQueueFamilyProperties nextFamilies;
PFN_vkGetPhysicalDeviceMemoryProperties nextMemory;
VkInstance latestInstance;
uint32_t mappableType;

#define NEXT(function) reinterpret_cast<PFN_##function>(nextForDevice(device, #function))

struct Swapchain {
  VkDevice device;
  VkExtent2D size;
};

std::mutex mutex;
std::map<VkSwapchainKHR, Swapchain> swapchains;
std::map<VkDeviceMemory, VkDeviceSize> allocations;
VkDeviceSize allocated = 0;
uint32_t saved = 0;
std::atomic<uint64_t> copied = 0;
std::atomic<bool> isSubmitting = false;
std::atomic<bool> hasTwin = false;

/// Takes this layer's link off the loader's chain.
template <class LinkInfo>
auto takeLink(const void* chain, VkStructureType type) {
  auto* info = static_cast<LinkInfo*>(const_cast<void*>(chain));
  while (info->sType != type || info->function != VK_LAYER_LINK_INFO)
    info = static_cast<LinkInfo*>(const_cast<void*>(info->pNext));
  const auto link = *info->u.pLayerInfo;
  info->u.pLayerInfo = link.pNext;
  return link;
}

VkResult createInstance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                        VkInstance* instance) {
  nextForInstance = takeLink<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                        .pfnNextGetInstanceProcAddr;
  const VkResult result =
      reinterpret_cast<PFN_vkCreateInstance>(nextForInstance(nullptr, "vkCreateInstance"))(info, allocator, instance);
  if (result != VK_SUCCESS) return result;
  latestInstance = *instance;
  // Asked later, Debian's loader would answer with the top of the chain.
  nextProperties =
      reinterpret_cast<PFN_vkGetPhysicalDeviceProperties>(nextForInstance(*instance, "vkGetPhysicalDeviceProperties"));
  nextFamilies = reinterpret_cast<PFN_vkGetPhysicalDeviceQueueFamilyProperties>(
      nextForInstance(*instance, "vkGetPhysicalDeviceQueueFamilyProperties"));
  nextMemory = reinterpret_cast<PFN_vkGetPhysicalDeviceMemoryProperties>(
      nextForInstance(*instance, "vkGetPhysicalDeviceMemoryProperties"));
  return result;
}

VkResult createDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo* info, const VkAllocationCallbacks* allocator,
                      VkDevice* device) {
  nextForDevice = takeLink<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
                      .pfnNextGetDeviceProcAddr;
  VkPhysicalDeviceMemoryProperties memory;
  nextMemory(physical, &memory);
  mappableType = 0;
  while ((memory.memoryTypes[mappableType].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) == 0) ++mappableType;
  const VkDeviceQueueCreateInfo* queue = info->pQueueCreateInfos;
  if (std::getenv("PROBE_QUEUES") && (info->queueCreateInfoCount != 1 || queue->queueCount != 1))
    return VK_ERROR_INITIALIZATION_FAILED;
  return reinterpret_cast<PFN_vkCreateDevice>(nextForInstance(latestInstance, "vkCreateDevice"))(physical, info,
                                                                                                 allocator, device);
}

void getOldProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties* properties) {
  nextProperties(physical, properties);
  properties->apiVersion = VK_API_VERSION_1_0;
}

void getMoreFamilies(VkPhysicalDevice physical, uint32_t* count, VkQueueFamilyProperties* families) {
  *count = families ? std::min(*count, 2U) : 2;
  for (uint32_t i = 0, one = 1; families && i < *count; ++i) {
    nextFamilies(physical, &one, &families[i]);
    families[i].queueCount = 2 - i;
    if (i == 1) families[i].queueFlags = VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
  }
}

void getMoreFamilies2(VkPhysicalDevice physical, uint32_t* count, VkQueueFamilyProperties2* families) {
  std::vector<VkQueueFamilyProperties> plain(2);
  getMoreFamilies(physical, count, families ? plain.data() : nullptr);
  for (uint32_t i = 0; families && i < *count; ++i) families[i].queueFamilyProperties = plain[i];
}

void updateSets(VkDevice device, uint32_t writeCount, const VkWriteDescriptorSet* writes, uint32_t copyCount,
                const VkCopyDescriptorSet* copies) {
  for (uint32_t i = 0; i < copyCount; ++i) copied += copies[i].descriptorCount;
  NEXT(vkUpdateDescriptorSets)(device, writeCount, writes, copyCount, copies);
}

VkResult repeatFirstResult(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count, size_t /*size*/,
                           void* data, VkDeviceSize stride, VkQueryResultFlags flags) {
  VkResult result = VK_SUCCESS;
  for (uint32_t i = 0; i < count; ++i)
    result = NEXT(vkGetQueryPoolResults)(device, pool, first, 1, stride, static_cast<char*>(data) + i * stride, stride,
                                         flags);
  return result;
}

VkResult submitSlowly(VkQueue queue, uint32_t count, const VkSubmitInfo* batches, VkFence fence) {
  VkDevice device = swapchains.begin()->second.device;
  isSubmitting = true;
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  isSubmitting = false;
  return NEXT(vkQueueSubmit)(queue, count, batches, fence);
}

void destroyUnlessSubmitting(VkDevice device, VkImage image, const VkAllocationCallbacks* allocator) {
  if (isSubmitting) std::abort();
  NEXT(vkDestroyImage)(device, image, allocator);
}

VkResult allocateMemory(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* allocator,
                        VkDeviceMemory* memory) {
  const std::scoped_lock lock(mutex);
  const char* limit = std::getenv("PROBE_MEMORY");
  if (limit && allocated + info->allocationSize > std::stoull(limit)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  const VkResult result = NEXT(vkAllocateMemory)(device, info, allocator, memory);
  if (result == VK_SUCCESS) allocated += allocations[*memory] = info->allocationSize;
  if (info->pNext) hasTwin = true;  // no scene asks for dedicated memory
  return result;
}

VkResult refuseOnceScaled(VkDevice device, const void* info, const VkAllocationCallbacks* allocator, void* made) {
  const auto next = reinterpret_cast<decltype(&refuseOnceScaled)>(nextForDevice(device, std::getenv("PROBE_REFUSE")));
  return hasTwin ? VK_ERROR_OUT_OF_HOST_MEMORY : next(device, info, allocator, made);
}

void freeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
  const std::scoped_lock lock(mutex);
  if (const auto gone = allocations.extract(memory)) allocated -= gone.mapped();
  NEXT(vkFreeMemory)(device, memory, allocator);
}

VkResult createSwapchain(VkDevice device, const VkSwapchainCreateInfoKHR* given, const VkAllocationCallbacks* allocator,
                         VkSwapchainKHR* swapchain) {
  VkSwapchainCreateInfoKHR info = *given;
  info.imageUsage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  const VkResult result = NEXT(vkCreateSwapchainKHR)(device, &info, allocator, swapchain);
  const std::scoped_lock lock(mutex);
  if (result == VK_SUCCESS) swapchains[*swapchain] = {device, info.imageExtent};
  return result;
}

/// The first queue family must do everything, and windows must be BGRA.
void save(VkQueue queue, VkSwapchainKHR swapchain, uint32_t index, const std::string& path) {
  const auto [device, size] = swapchains.at(swapchain);
  std::vector<VkImage> images(16);
  auto count = static_cast<uint32_t>(images.size());
  NEXT(vkGetSwapchainImagesKHR)(device, swapchain, &count, images.data());

  const VkBufferCreateInfo bufferInfo{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0,
                                      VkDeviceSize{4} * size.width * size.height, VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  VkBuffer buffer;
  NEXT(vkCreateBuffer)(device, &bufferInfo, nullptr, &buffer);
  const VkMemoryAllocateInfo memoryInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, bufferInfo.size + 4096,
                                        mappableType};
  VkDeviceMemory memory;
  NEXT(vkAllocateMemory)(device, &memoryInfo, nullptr, &memory);
  NEXT(vkBindBufferMemory)(device, buffer, memory, 0);
  const VkCommandPoolCreateInfo poolInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  VkCommandPool pool;
  NEXT(vkCreateCommandPool)(device, &poolInfo, nullptr, &pool);
  const VkCommandBufferAllocateInfo commandsInfo{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                                 VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBuffer commands;
  NEXT(vkAllocateCommandBuffers)(device, &commandsInfo, &commands);
  *reinterpret_cast<void**>(commands) = *reinterpret_cast<void**>(device);  // the loader's table

  const auto change = [&, device = device](VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       nullptr,
                                       VK_ACCESS_MEMORY_WRITE_BIT,
                                       VK_ACCESS_MEMORY_READ_BIT,
                                       from,
                                       to,
                                       0,
                                       0,
                                       images[index],
                                       {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    NEXT(vkCmdPipelineBarrier)
    (commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1,
     &barrier);
  };
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  const VkBufferImageCopy all{0, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {}, {size.width, size.height, 1}};
  NEXT(vkBeginCommandBuffer)(commands, &begin);
  change(VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, VK_IMAGE_LAYOUT_GENERAL);
  NEXT(vkCmdCopyImageToBuffer)(commands, images[index], VK_IMAGE_LAYOUT_GENERAL, buffer, 1, &all);
  change(VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
  NEXT(vkEndCommandBuffer)(commands);
  const VkSubmitInfo submission{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  NEXT(vkQueueSubmit)(queue, 1, &submission, VK_NULL_HANDLE);
  NEXT(vkQueueWaitIdle)(queue);

  char* texels = nullptr;
  NEXT(vkMapMemory)(device, memory, 0, VK_WHOLE_SIZE, 0, reinterpret_cast<void**>(&texels));
  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << size.width << ' ' << size.height << "\n255\n";
  for (const char* texel = texels; texel != texels + bufferInfo.size; texel += 4)
    file.put(texel[2]).put(texel[1]).put(texel[0]);
  NEXT(vkDestroyCommandPool)(device, pool, nullptr);
  NEXT(vkDestroyBuffer)(device, buffer, nullptr);
  NEXT(vkFreeMemory)(device, memory, nullptr);
}

VkResult present(VkQueue queue, const VkPresentInfoKHR* info) {
  std::unique_lock lock(mutex);
  VkDevice device = swapchains.at(info->pSwapchains[0]).device;
  if (const char* prefix = std::getenv("PROBE_FRAMES")) {
    for (uint32_t i = 0; i < info->swapchainCount; ++i)
      save(queue, info->pSwapchains[i], info->pImageIndices[i], prefix + std::to_string(saved++) + ".ppm");
  }
  if (const char* log = std::getenv("PROBE_LOG")) {
    const struct mallinfo2 heap = mallinfo2();
    std::ofstream(log, std::ios::app) << allocated << ' ' << heap.uordblks + heap.hblkhd << '\n';
  }
  if (const char* log = std::getenv("PROBE_COPIES")) std::ofstream(log, std::ios::app) << copied.exchange(0) << '\n';
  lock.unlock();
  return NEXT(vkQueuePresentKHR)(queue, info);
}

template <class Function>
PFN_vkVoidFunction erased(Function function) {
  return reinterpret_cast<PFN_vkVoidFunction>(function);
}

PFN_vkVoidFunction forDevice(VkDevice device, const char* name) {
  const std::string_view wanted = name;
  const PFN_vkVoidFunction next = nextForDevice(device, name);
  if (!next) return nullptr;
  if (wanted == "vkGetDeviceProcAddr") return erased(forDevice);
  if (wanted == "vkAllocateMemory") return erased(allocateMemory);
  if (wanted == "vkUpdateDescriptorSets" && std::getenv("PROBE_COPIES")) return erased(updateSets);
  if (wanted == "vkGetQueryPoolResults" && std::getenv("PROBE_VIEWS")) return erased(repeatFirstResult);
  if (wanted == "vkQueueSubmit" && std::getenv("PROBE_SLOW")) return erased(submitSlowly);
  if (wanted == "vkDestroyImage" && std::getenv("PROBE_SLOW")) return erased(destroyUnlessSubmitting);
  if (const char* refused = std::getenv("PROBE_REFUSE"); refused && wanted == refused) return erased(refuseOnceScaled);
  if (wanted == "vkFreeMemory") return erased(freeMemory);
  if (wanted == "vkCreateSwapchainKHR") return erased(createSwapchain);
  return wanted == "vkQueuePresentKHR" ? erased(present) : next;
}

PFN_vkVoidFunction forInstance(VkInstance instance, const char* name) {
  const std::string_view wanted = name;
  if (wanted == "vkGetInstanceProcAddr") return erased(forInstance);
  if (wanted == "vkGetDeviceProcAddr") return erased(forDevice);
  if (wanted == "vkCreateInstance") return erased(createInstance);
  if (wanted == "vkCreateDevice") return erased(createDevice);
  if (wanted == "vkGetPhysicalDeviceProperties" && std::getenv("PROBE_OLD")) return erased(getOldProperties);
  if (wanted.starts_with("vkGetPhysicalDeviceQueueFamilyProperties") && std::getenv("PROBE_QUEUES"))
    return wanted.ends_with("Properties") ? erased(getMoreFamilies) : erased(getMoreFamilies2);
  return nextForInstance ? nextForInstance(instance, name) : nullptr;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* pVersionStruct) {
  *pVersionStruct = {LAYER_NEGOTIATE_INTERFACE_STRUCT, nullptr, 2, forInstance, forDevice, nullptr};
  return VK_SUCCESS;
}

// A Vulkan layer that gives any driver a headless surface, whose swapchain shows nothing and never waits.
// A GPU with no display server has no swapchain, and lavapipe's own waits for the frame in each present, so that no
// frames could queue. It serves one instance and one device at a time, for a program whose submissions use
// no semaphores but the swapchain's, and which acquires with no fence. In FIFO it offers present wait, on a clock
// of 100 Hz, and ends the process if that is misused.
#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include <vulkan/vk_layer.h>

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr Clock::duration kPeriod = 10ms;

struct NullSwapchain {
  std::vector<VkImage> images;
  std::vector<VkDeviceMemory> memories;
  uint32_t next = 0;
  std::mutex mutex;
  std::map<uint64_t, Clock::time_point> shown;  ///< by present id
  std::atomic<int> waiters = 0;
};

PFN_vkGetInstanceProcAddr nextInstanceProcAddr;
PFN_vkGetDeviceProcAddr nextDeviceProcAddr;
PFN_vkEnumerateDeviceExtensionProperties nextGetExtensions;
VkDevice theDevice;
PFN_vkGetPhysicalDeviceFeatures2 nextGetFeatures;
bool presentWaitEnabled;
PFN_vkQueueSubmit nextSubmit;

#define NEXT_OF(instance, name) reinterpret_cast<PFN_##name>(nextInstanceProcAddr(instance, #name))
#define NEXT(name) reinterpret_cast<PFN_##name>(nextDeviceProcAddr(theDevice, #name))

void require(bool kept, const char* rule) {
  if (kept) return;
  std::fprintf(stderr, "null display: %s\n", rule);
  std::abort();
}

template <class T>
T* find(const void* chain, VkStructureType type) {
  const auto* link = static_cast<const VkBaseInStructure*>(chain);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<T*>(const_cast<VkBaseInStructure*>(link));
}
auto* idFeatures(const void* chain) {
  return find<VkPhysicalDevicePresentIdFeaturesKHR>(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRESENT_ID_FEATURES_KHR);
}
auto* waitFeatures(const void* chain) {
  return find<VkPhysicalDevicePresentWaitFeaturesKHR>(chain,
                                                      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRESENT_WAIT_FEATURES_KHR);
}

NullSwapchain* chainOf(VkSwapchainKHR handle) {
  return reinterpret_cast<NullSwapchain*>(static_cast<uintptr_t>(std::bit_cast<uint64_t>(handle)));
}
template <class Handle>
Handle handleOf(const void* object) {
  return std::bit_cast<Handle>(uint64_t{reinterpret_cast<uintptr_t>(object)});
}

template <class Info>
auto* takeLink(const void* chain, VkStructureType type) {
  auto* info = static_cast<Info*>(const_cast<void*>(chain));
  while (info->sType != type || info->function != VK_LAYER_LINK_INFO) {
    info = static_cast<Info*>(const_cast<void*>(info->pNext));
  }
  auto* link = info->u.pLayerInfo;
  info->u.pLayerInfo = link->pNext;
  return link;
}

template <class Item>
VkResult enumerate(const std::vector<Item>& items, uint32_t* count, Item* out) {
  *count = std::min(out != nullptr ? *count : UINT32_MAX, static_cast<uint32_t>(items.size()));
  if (out != nullptr) std::copy_n(items.begin(), *count, out);
  return *count < items.size() ? VK_INCOMPLETE : VK_SUCCESS;
}

VkResult createInstance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator, VkInstance* out) {
  nextInstanceProcAddr = takeLink<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                             ->pfnNextGetInstanceProcAddr;
  const VkResult result = NEXT_OF(VK_NULL_HANDLE, vkCreateInstance)(info, allocator, out);
  if (result != VK_SUCCESS) return result;
  nextGetExtensions = NEXT_OF(*out, vkEnumerateDeviceExtensionProperties);
  nextGetFeatures = NEXT_OF(*out, vkGetPhysicalDeviceFeatures2);
  return result;
}

VkResult createDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo* info, const VkAllocationCallbacks* allocator,
                      VkDevice* out) {
  const auto* link = takeLink<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  nextDeviceProcAddr = link->pfnNextGetDeviceProcAddr;
  const auto create = reinterpret_cast<PFN_vkCreateDevice>(link->pfnNextGetInstanceProcAddr(nullptr, "vkCreateDevice"));
  // The driver may refuse these features, so they are turned off in the caller's own structures.
  const auto take = [](VkBool32& feature) { return std::exchange(feature, VK_FALSE) == VK_TRUE; };
  const bool ids = idFeatures(info->pNext) != nullptr && take(idFeatures(info->pNext)->presentId);
  const bool waits = waitFeatures(info->pNext) != nullptr && take(waitFeatures(info->pNext)->presentWait);
  const std::vector<std::string_view> names(info->ppEnabledExtensionNames,
                                            info->ppEnabledExtensionNames + info->enabledExtensionCount);
  presentWaitEnabled = ids && waits && std::ranges::count(names, VK_KHR_PRESENT_WAIT_EXTENSION_NAME) == 1;
  const VkResult result = create(physical, info, allocator, out);
  if (result != VK_SUCCESS) return result;
  theDevice = *out;
  nextSubmit = NEXT(vkQueueSubmit);
  return result;
}

VkResult getExtensions(VkPhysicalDevice physical, const char* layer, uint32_t* count, VkExtensionProperties* out) {
  if (layer != nullptr) return nextGetExtensions(physical, layer, count, out);
  uint32_t drivers = 0;
  nextGetExtensions(physical, nullptr, &drivers, nullptr);
  std::vector<VkExtensionProperties> all(drivers);
  nextGetExtensions(physical, nullptr, &drivers, all.data());
  all.insert(all.end(), {{VK_KHR_PRESENT_ID_EXTENSION_NAME, 1}, {VK_KHR_PRESENT_WAIT_EXTENSION_NAME, 1}});
  return enumerate(all, count, out);
}

void getFeatures(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2* out) {
  nextGetFeatures(physical, out);
  if (auto* id = idFeatures(out)) id->presentId = VK_TRUE;
  if (auto* wait = waitFeatures(out)) wait->presentWait = VK_TRUE;
}

VkResult createSurface(VkInstance, const VkHeadlessSurfaceCreateInfoEXT*, const VkAllocationCallbacks*,
                       VkSurfaceKHR* out) {
  *out = handleOf<VkSurfaceKHR>(&theDevice);
  return VK_SUCCESS;
}

void destroySurface(VkInstance, VkSurfaceKHR, const VkAllocationCallbacks*) {}

VkResult getPresentModes(VkPhysicalDevice, VkSurfaceKHR, uint32_t* count, VkPresentModeKHR* out) {
  return enumerate({VK_PRESENT_MODE_IMMEDIATE_KHR, VK_PRESENT_MODE_FIFO_KHR}, count, out);
}

VkResult getCapabilities(VkPhysicalDevice, VkSurfaceKHR, VkSurfaceCapabilitiesKHR* out) {
  *out = {.minImageCount = 2,
          .currentExtent = {UINT32_MAX, UINT32_MAX},
          .minImageExtent = {1, 1},
          .maxImageExtent = {4096, 4096},
          .maxImageArrayLayers = 1,
          .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
          .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
          .supportedCompositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
          .supportedUsageFlags = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                                 VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  return VK_SUCCESS;
}

VkResult getCapabilities2(VkPhysicalDevice physical, const VkPhysicalDeviceSurfaceInfo2KHR* info,
                          VkSurfaceCapabilities2KHR* out) {
  return getCapabilities(physical, info->surface, &out->surfaceCapabilities);
}

VkResult createSwapchain(VkDevice device, const VkSwapchainCreateInfoKHR* info, const VkAllocationCallbacks*,
                         VkSwapchainKHR* out) {
  auto* chain = new NullSwapchain;
  *out = handleOf<VkSwapchainKHR>(chain);
  const VkImageCreateInfo image{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                .imageType = VK_IMAGE_TYPE_2D,
                                .format = info->imageFormat,
                                .extent = {info->imageExtent.width, info->imageExtent.height, 1},
                                .mipLevels = 1,
                                .arrayLayers = 1,
                                .samples = VK_SAMPLE_COUNT_1_BIT,
                                .usage = info->imageUsage};
  VkResult result = VK_SUCCESS;
  for (uint32_t i = 0; i < info->minImageCount && result == VK_SUCCESS; ++i) {
    result = NEXT(vkCreateImage)(device, &image, nullptr, &chain->images.emplace_back());
    if (result != VK_SUCCESS) break;
    VkMemoryRequirements needs;
    NEXT(vkGetImageMemoryRequirements)(device, chain->images.back(), &needs);
    const VkMemoryAllocateInfo memory{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size,
                                      static_cast<uint32_t>(std::countr_zero(needs.memoryTypeBits))};
    result = NEXT(vkAllocateMemory)(device, &memory, nullptr, &chain->memories.emplace_back());
    if (result == VK_SUCCESS) result = NEXT(vkBindImageMemory)(device, chain->images.back(), chain->memories.back(), 0);
  }
  return result;
}

void destroySwapchain(VkDevice device, VkSwapchainKHR handle, const VkAllocationCallbacks*) {
  if (handle == VK_NULL_HANDLE) return;
  require(chainOf(handle)->waiters == 0, "a swapchain was destroyed during a wait on it");
  for (VkImage image : chainOf(handle)->images) NEXT(vkDestroyImage)(device, image, nullptr);
  for (VkDeviceMemory memory : chainOf(handle)->memories) NEXT(vkFreeMemory)(device, memory, nullptr);
  delete chainOf(handle);
}

VkResult getImages(VkDevice, VkSwapchainKHR handle, uint32_t* count, VkImage* out) {
  return enumerate(chainOf(handle)->images, count, out);
}

VkResult acquire(VkDevice, VkSwapchainKHR handle, uint64_t, VkSemaphore, VkFence, uint32_t* index) {
  NullSwapchain& chain = *chainOf(handle);
  *index = chain.next++ % static_cast<uint32_t>(chain.images.size());
  return VK_SUCCESS;
}

VkResult present(VkQueue, const VkPresentInfoKHR* info) {
  if (info->pResults != nullptr) std::fill_n(info->pResults, info->swapchainCount, VK_SUCCESS);
  const auto* ids = find<VkPresentIdKHR>(info->pNext, VK_STRUCTURE_TYPE_PRESENT_ID_KHR);
  if (ids == nullptr) return VK_SUCCESS;
  NullSwapchain& chain = *chainOf(info->pSwapchains[0]);
  const std::lock_guard lock(chain.mutex);
  Clock::time_point shown{(Clock::now().time_since_epoch() / kPeriod + 2) * kPeriod};
  if (!chain.shown.empty()) {
    require(ids->pPresentIds[0] > chain.shown.rbegin()->first, "present ids must rise");
    shown = std::max(shown, chain.shown.rbegin()->second + kPeriod);
  }
  chain.shown[ids->pPresentIds[0]] = shown;
  return VK_SUCCESS;
}

VkResult waitForPresent(VkDevice, VkSwapchainKHR handle, uint64_t id, uint64_t timeout) {
  NullSwapchain& chain = *chainOf(handle);
  std::unique_lock lock(chain.mutex);
  require(presentWaitEnabled && chain.shown.contains(id), "present wait is not enabled, or the id was never presented");
  const Clock::time_point shown = chain.shown[id];
  lock.unlock();
  ++chain.waiters;
  std::this_thread::sleep_until(std::min(shown, Clock::now() + std::chrono::nanoseconds(timeout)));
  --chain.waiters;
  return Clock::now() >= shown ? VK_SUCCESS : VK_TIMEOUT;
}

/// Real semaphores won't do: lavapipe blocks a submission until those that it waits for are signalled.
VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  std::vector<VkSubmitInfo> bare(infos, infos + count);
  for (VkSubmitInfo& info : bare) info.waitSemaphoreCount = info.signalSemaphoreCount = 0;
  return nextSubmit(queue, count, bare.data(), fence);
}

PFN_vkVoidFunction getDeviceProcAddr(VkDevice device, const char* name);
PFN_vkVoidFunction getInstanceProcAddr(VkInstance instance, const char* name);

PFN_vkVoidFunction findOurs(std::string_view name) {
#define OURS(vulkan, ours) \
  if (name == #vulkan) return reinterpret_cast<PFN_vkVoidFunction>(PFN_##vulkan{ours})
  OURS(vkAcquireNextImageKHR, acquire);
  OURS(vkCreateDevice, createDevice);
  OURS(vkCreateHeadlessSurfaceEXT, createSurface);
  OURS(vkCreateInstance, createInstance);
  OURS(vkCreateSwapchainKHR, createSwapchain);
  OURS(vkDestroySurfaceKHR, destroySurface);
  OURS(vkDestroySwapchainKHR, destroySwapchain);
  OURS(vkEnumerateDeviceExtensionProperties, getExtensions);
  OURS(vkGetDeviceProcAddr, getDeviceProcAddr);
  OURS(vkGetInstanceProcAddr, getInstanceProcAddr);
  OURS(vkGetPhysicalDeviceFeatures2, getFeatures);
  OURS(vkGetPhysicalDeviceFeatures2KHR, getFeatures);
  OURS(vkGetPhysicalDeviceSurfaceCapabilities2KHR, getCapabilities2);
  OURS(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, getCapabilities);
  OURS(vkGetPhysicalDeviceSurfacePresentModesKHR, getPresentModes);
  OURS(vkGetSwapchainImagesKHR, getImages);
  OURS(vkQueuePresentKHR, present);
  OURS(vkQueueSubmit, submit);
  OURS(vkWaitForPresentKHR, waitForPresent);
#undef OURS
  return nullptr;
}

PFN_vkVoidFunction getDeviceProcAddr(VkDevice device, const char* name) {
  const PFN_vkVoidFunction ours = findOurs(name);
  return ours != nullptr ? ours : nextDeviceProcAddr(device, name);
}

PFN_vkVoidFunction getInstanceProcAddr(VkInstance instance, const char* name) {
  const PFN_vkVoidFunction ours = findOurs(name);
  return ours != nullptr ? ours : nextInstanceProcAddr(instance, name);
}

}  // namespace

extern "C" VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* pVersionStruct) {
  pVersionStruct->loaderLayerInterfaceVersion = 2;
  pVersionStruct->pfnGetInstanceProcAddr = getInstanceProcAddr;
  pVersionStruct->pfnGetDeviceProcAddr = getDeviceProcAddr;
  return VK_SUCCESS;
}

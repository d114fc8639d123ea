// The Vulkan entry points that lead to the presentation engines. All others go to the real device.
#include "support/pacing/virtual_display.hpp"

#include <algorithm>
#include <shared_mutex>
#include <span>
#include <string_view>
#include <utility>

#include "support/pacing/presentation_engine.hpp"

namespace renderscale::test {
namespace {

/// Fences, semaphores and queues don't say which display they concern, so all are asked.
std::vector<PresentationEngine*> engines;
std::shared_mutex enginesMutex;

template <class Visit>
void forEachEngine(Visit visit) {
  const std::shared_lock lock(enginesMutex);
  for (PresentationEngine* engine : engines) visit(*engine);
}

PresentationEngine& engineOf(VkSurfaceKHR surface) { return *reinterpret_cast<PresentationEngine*>(surface); }
VirtualSwapchain& chainOf(VkSwapchainKHR swapchain) { return *reinterpret_cast<VirtualSwapchain*>(swapchain); }

template <class Item>
VkResult enumerate(const std::vector<Item>& items, uint32_t* count, Item* out) {
  *count = std::min(out != nullptr ? *count : UINT32_MAX, static_cast<uint32_t>(items.size()));
  if (out != nullptr) std::copy_n(items.begin(), *count, out);
  return *count < items.size() ? VK_INCOMPLETE : VK_SUCCESS;
}

VkResult VKAPI_CALL getCapabilities(VkPhysicalDevice, VkSurfaceKHR surface, VkSurfaceCapabilitiesKHR* out) {
  const DisplayBehaviour behaviour = engineOf(surface).behaviour();
  const VkExtent2D size = behaviour.size;
  *out = {.minImageCount = 2,
          .maxImageCount = 8,
          .currentExtent = behaviour.sizeless ? VkExtent2D{UINT32_MAX, UINT32_MAX} : size,
          .minImageExtent = size,
          .maxImageExtent = size,
          .maxImageArrayLayers = 1,
          .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
          .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
          .supportedCompositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
          .supportedUsageFlags = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  return VK_SUCCESS;
}

VkResult VKAPI_CALL getFormats(VkPhysicalDevice, VkSurfaceKHR, uint32_t* count, VkSurfaceFormatKHR* out) {
  return enumerate({{VK_FORMAT_R8G8B8A8_SRGB}, {VK_FORMAT_R8G8B8A8_UNORM}}, count, out);
}

VkResult VKAPI_CALL getModes(VkPhysicalDevice, VkSurfaceKHR surface, uint32_t* count, VkPresentModeKHR* out) {
  return enumerate(engineOf(surface).behaviour().modes, count, out);
}

VkResult VKAPI_CALL createSwapchain(VkDevice, const VkSwapchainCreateInfoKHR* info, const VkAllocationCallbacks*,
                                    VkSwapchainKHR* out) {
  VirtualSwapchain* created = nullptr;
  const VkResult result = engineOf(info->surface).create(*info, created);
  *out = reinterpret_cast<VkSwapchainKHR>(created);
  return result;
}

void VKAPI_CALL destroySwapchain(VkDevice, VkSwapchainKHR swapchain, const VkAllocationCallbacks*) {
  if (swapchain != VK_NULL_HANDLE) chainOf(swapchain).engine->destroy(chainOf(swapchain));
}

VkResult VKAPI_CALL getImages(VkDevice, VkSwapchainKHR swapchain, uint32_t* count, VkImage* out) {
  std::vector<VkImage> images;
  for (const auto& slot : chainOf(swapchain).slots) images.push_back(slot.image.handle());
  return enumerate(images, count, out);
}

VkResult VKAPI_CALL acquire(VkDevice, VkSwapchainKHR swapchain, uint64_t timeout, VkSemaphore semaphore, VkFence fence,
                            uint32_t* index) {
  return chainOf(swapchain).engine->acquire(chainOf(swapchain), timeout, semaphore, fence, *index);
}

VkResult VKAPI_CALL present(VkQueue queue, const VkPresentInfoKHR* info) {
  VkResult worst = VK_SUCCESS;
  for (uint32_t index = 0; index < info->swapchainCount; ++index) {
    VirtualSwapchain& chain = chainOf(info->pSwapchains[index]);
    const VkResult result = chain.engine->present(chain, queue, *info, index);
    if (info->pResults != nullptr) info->pResults[index] = result;
    if (worst >= VK_SUCCESS && result != VK_SUCCESS) worst = result;
  }
  return worst;
}

VkResult VKAPI_CALL waitForPresent(VkDevice, VkSwapchainKHR swapchain, uint64_t id, uint64_t timeout) {
  return chainOf(swapchain).engine->waitForPresent(chainOf(swapchain), id, timeout, /*second=*/false);
}

#ifdef VK_KHR_present_wait2
VkResult VKAPI_CALL waitForPresent2(VkDevice, VkSwapchainKHR swapchain, const VkPresentWait2InfoKHR* info) {
  return chainOf(swapchain).engine->waitForPresent(chainOf(swapchain), info->presentId, info->timeout, /*second=*/true);
}

VkResult VKAPI_CALL getCapabilities2(VkPhysicalDevice physical, const VkPhysicalDeviceSurfaceInfo2KHR* info,
                                     VkSurfaceCapabilities2KHR* out) {
  const VkBool32 offered = engineOf(info->surface).behaviour().offersPresentWait2 ? VK_TRUE : VK_FALSE;
  for (auto* link = static_cast<VkBaseOutStructure*>(out->pNext); link != nullptr; link = link->pNext) {
    if (link->sType == VK_STRUCTURE_TYPE_SURFACE_CAPABILITIES_PRESENT_ID_2_KHR) {
      reinterpret_cast<VkSurfaceCapabilitiesPresentId2KHR*>(link)->presentId2Supported = offered;
    } else if (link->sType == VK_STRUCTURE_TYPE_SURFACE_CAPABILITIES_PRESENT_WAIT_2_KHR) {
      reinterpret_cast<VkSurfaceCapabilitiesPresentWait2KHR*>(link)->presentWait2Supported = offered;
    }
  }
  return getCapabilities(physical, info->surface, &out->surfaceCapabilities);
}
#endif

VkResult VKAPI_CALL waitForFences(VkDevice device, uint32_t count, const VkFence* fences, VkBool32 all,
                                  uint64_t timeout) {
  std::optional<VkResult> result;
  forEachEngine([&](PresentationEngine& engine) {
    if (!result) result = engine.waitForFence(fences[0], timeout);
  });
  if (result) return *result;
  const VkResult real = vkWaitForFences(device, count, fences, all, timeout);
  if (real == VK_SUCCESS) forEachEngine([&](auto& engine) { engine.fenceIsSignalled(fences[0]); });
  return real;
}

VkResult VKAPI_CALL queueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo* submits, VkFence fence) {
  if (fence != VK_NULL_HANDLE) forEachEngine([&](auto& engine) { engine.submittingFence(fence); });
  return vkQueueSubmit(queue, count, submits, fence);
}

VkResult VKAPI_CALL resetFences(VkDevice device, uint32_t count, const VkFence* fences) {
  for (VkFence fence : std::span(fences, count)) forEachEngine([&](auto& engine) { engine.forgetFence(fence); });
  return vkResetFences(device, count, fences);
}

void VKAPI_CALL destroyFence(VkDevice device, VkFence fence, const VkAllocationCallbacks* allocator) {
  forEachEngine([&](auto& engine) { engine.forgetFence(fence); });
  vkDestroyFence(device, fence, allocator);
}

void VKAPI_CALL destroySemaphore(VkDevice device, VkSemaphore semaphore, const VkAllocationCallbacks* allocator) {
  forEachEngine([&](auto& engine) { engine.destroyingSemaphore(semaphore); });
  vkDestroySemaphore(device, semaphore, allocator);
}

VkResult VKAPI_CALL queueWaitIdle(VkQueue queue) {
  const VkResult result = vkQueueWaitIdle(queue);
  forEachEngine([](auto& engine) { engine.queueIsIdle(); });
  return result;
}

PFN_vkVoidFunction VKAPI_CALL getDeviceProcAddr(VkDevice device, const char* name);

PFN_vkVoidFunction findOurs(std::string_view name) {
#define OURS(vulkan, ours) \
  if (name == #vulkan) return reinterpret_cast<PFN_vkVoidFunction>(PFN_##vulkan{ours})
  OURS(vkAcquireNextImageKHR, acquire);
  OURS(vkCreateSwapchainKHR, createSwapchain);
  OURS(vkDestroyFence, destroyFence);
  OURS(vkDestroySemaphore, destroySemaphore);
  OURS(vkDestroySwapchainKHR, destroySwapchain);
  OURS(vkGetDeviceProcAddr, getDeviceProcAddr);
  OURS(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, getCapabilities);
  OURS(vkGetPhysicalDeviceSurfaceFormatsKHR, getFormats);
  OURS(vkGetPhysicalDeviceSurfacePresentModesKHR, getModes);
  OURS(vkGetSwapchainImagesKHR, getImages);
  OURS(vkQueuePresentKHR, present);
  OURS(vkQueueSubmit, queueSubmit);
  OURS(vkQueueWaitIdle, queueWaitIdle);
  OURS(vkResetFences, resetFences);
  OURS(vkWaitForFences, waitForFences);
  OURS(vkWaitForPresentKHR, waitForPresent);
#ifdef VK_KHR_present_wait2
  OURS(vkGetPhysicalDeviceSurfaceCapabilities2KHR, getCapabilities2);
  OURS(vkWaitForPresent2KHR, waitForPresent2);
#endif
#undef OURS
  return nullptr;
}

PFN_vkVoidFunction VKAPI_CALL getDeviceProcAddr(VkDevice device, const char* name) {
  const PFN_vkVoidFunction ours = findOurs(name);
  return ours != nullptr ? ours : vkGetDeviceProcAddr(device, name);
}

PFN_vkVoidFunction VKAPI_CALL getInstanceProcAddr(VkInstance instance, const char* name) {
  const PFN_vkVoidFunction ours = findOurs(name);
  return ours != nullptr ? ours : vkGetInstanceProcAddr(instance, name);
}

}  // namespace

VirtualDisplay::VirtualDisplay(Device& device, DisplayBehaviour behaviour)
    : device_(device), engine_(std::make_unique<PresentationEngine>(device, std::move(behaviour))) {
  const std::lock_guard lock(enginesMutex);
  engines.push_back(engine_.get());
}

VirtualDisplay::~VirtualDisplay() {
  const std::lock_guard lock(enginesMutex);
  std::erase(engines, engine_.get());
}

vulkan::Device VirtualDisplay::device() const {
  return {getInstanceProcAddr, device_.instance(), device_.physical(), device_.handle()};
}

VkSurfaceKHR VirtualDisplay::surface() const { return reinterpret_cast<VkSurfaceKHR>(engine_.get()); }

void VirtualDisplay::change(const std::function<void(DisplayBehaviour&)>& apply) { engine_->change(apply); }

DisplayRecord VirtualDisplay::record() const { return engine_->record(); }

}  // namespace renderscale::test

// Submitting and presenting, for every device.
#include "layer/entry/device.hpp"

namespace renderscale::layer {
namespace {

template <class Batch, auto kNext>
VkResult sendCommands(Device& device, VkQueue queue, uint32_t family, std::span<const Batch> batches, VkFence fence) {
  const std::shared_lock lock = device.shareQueue();
  if (device.scaler && !device.scaler->hasWindows() && device.link->hasNewSettings()) device.applySettings();
  const VkResult result = device.scaler ? device.scaler->submit(queue, family, batches, fence)
                                        : (device.vk.*kNext)(queue, countOf(batches), batches.data(), fence);
  if (result == VK_SUCCESS && !batches.empty()) device.pacing->submitted(queue);
  return result;
}

VkResult sendBinds(Device& device, VkQueue queue, uint32_t /*family*/, std::span<const VkBindSparseInfo> batches,
                   VkFence fence) {
  const std::shared_lock lock = device.shareQueue();
  return device.vk.vkQueueBindSparse(queue, countOf(batches), batches.data(), fence);
}

template <class Batch, Send<Batch> kSend>
VKAPI_ATTR VkResult VKAPI_CALL queueSubmit(VkQueue queue, uint32_t count, const Batch* batches, VkFence fence) {
  Device& device = deviceOf(queue);
  return device.folded ? device.folded->submit(queue, std::span(batches, count), fence, kSend)
                       : kSend(device, queue, kQueueFamily, {batches, count}, fence);
}

/// Returns the present's result, and whether the present was paced.
std::pair<VkResult, bool> sendPresent(Device& device, VkQueue queue, VkPresentInfoKHR info) {
  const auto borrowed = device.folded ? device.folded->borrowToPresent(queue) : std::unique_lock<std::mutex>();
  const std::shared_lock lock = device.shareQueue();
  const VkResult result = device.scaler ? device.scaler->preparePresent(queue, info) : VK_SUCCESS;
  return result == VK_SUCCESS ? device.pacing->present(queue, info) : std::pair(result, false);
}

VKAPI_ATTR VkResult VKAPI_CALL queuePresent(VkQueue queue, const VkPresentInfoKHR* info) {
  Device& device = deviceOf(queue);
  const auto [result, isPaced] = sendPresent(device, queue, *info);
  if (isPaced) device.pacing->awaitNextFrame();
  if (device.link->endFrame()) device.applySettings();
  return result;
}

template <auto kNext, class Handle, class... Arguments>
VKAPI_ATTR VkResult VKAPI_CALL useQueue(Handle handle, Arguments... arguments) {
  const Device& device = deviceOf(handle);
  const std::shared_lock lock = device.shareQueue();
  return (device.vk.*kNext)(handle, arguments...);
}

VKAPI_ATTR VkResult VKAPI_CALL createSwapchain(VkDevice handle, const VkSwapchainCreateInfoKHR* info,
                                               const VkAllocationCallbacks* allocator, VkSwapchainKHR* out) {
  Device& device = deviceOf(handle);
  Arena arena;
  VkSwapchainCreateInfoKHR changed = device.pacing->beforeSwapchain(*info, arena);
  if (device.scaler) shareWithRealQueue(changed, changed.imageSharingMode, arena);
  const VkResult result = device.scaler ? device.scaler->createSwapchain(changed, allocator, out)
                                        : device.vk.vkCreateSwapchainKHR(handle, &changed, allocator, out);
  if (result == VK_SUCCESS) device.pacing->addSwapchain(*out, changed);
  return result;
}

VKAPI_ATTR void VKAPI_CALL destroySwapchain(VkDevice handle, VkSwapchainKHR swapchain,
                                            const VkAllocationCallbacks* allocator) {
  Device& device = deviceOf(handle);
  device.pacing->removeSwapchain(swapchain);
  if (device.scaler) return device.scaler->destroySwapchain(swapchain, allocator);
  device.vk.vkDestroySwapchainKHR(handle, swapchain, allocator);
}

VKAPI_ATTR void VKAPI_CALL destroySemaphore(VkDevice handle, VkSemaphore semaphore,
                                            const VkAllocationCallbacks* allocator) {
  Device& device = deviceOf(handle);
  if (device.folded) device.folded->forget(semaphore);
  if (device.pacing->features().lowLatency) device.pacing->lowLatency().forget(semaphore);
  device.vk.vkDestroySemaphore(handle, semaphore, allocator);
}

}  // namespace

PFN_vkVoidFunction queueFunction(std::string_view name) {
  const std::array functions{
      RENDERSCALE_FUNCTION(vkQueueSubmit,
                           queueSubmit<VkSubmitInfo, sendCommands<VkSubmitInfo, &DeviceFunctions::vkQueueSubmit>>),
      RENDERSCALE_FUNCTION(vkQueueSubmit2,
                           queueSubmit<VkSubmitInfo2, sendCommands<VkSubmitInfo2, &DeviceFunctions::vkQueueSubmit2>>),
      RENDERSCALE_FUNCTION(vkQueueBindSparse, queueSubmit<VkBindSparseInfo, sendBinds>),
      RENDERSCALE_FUNCTION(vkQueueWaitIdle, useQueue<&DeviceFunctions::vkQueueWaitIdle>),
      RENDERSCALE_FUNCTION(vkDeviceWaitIdle, useQueue<&DeviceFunctions::vkDeviceWaitIdle>),
      RENDERSCALE_FUNCTION(vkDestroySemaphore, destroySemaphore),
      RENDERSCALE_FUNCTION(vkQueuePresentKHR, queuePresent),
      RENDERSCALE_FUNCTION(vkCreateSwapchainKHR, createSwapchain),
      RENDERSCALE_FUNCTION(vkDestroySwapchainKHR, destroySwapchain)};
  return findFunction(functions, name);
}

}  // namespace renderscale::layer

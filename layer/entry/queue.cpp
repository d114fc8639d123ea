// Submitting and presenting, for every device.
#include "layer/entry/device.hpp"

namespace renderscale::layer {
namespace {

template <class Batch, auto kNext>
VKAPI_ATTR VkResult VKAPI_CALL queueSubmit(VkQueue queue, uint32_t count, const Batch* batches, VkFence fence) {
  Device& device = deviceOf(queue);
  const std::shared_lock lock = device.shareQueue();
  if (device.scaler && !device.scaler->hasWindows() && device.link->hasNewSettings()) device.applySettings();
  const VkResult result = device.scaler ? device.scaler->submit(queue, std::span(batches, count), fence)
                                        : (device.vk.*kNext)(queue, count, batches, fence);
  if (result == VK_SUCCESS && count > 0) device.pacing->submitted(queue);
  return result;
}

VKAPI_ATTR VkResult VKAPI_CALL queuePresent(VkQueue queue, const VkPresentInfoKHR* info) {
  Device& device = deviceOf(queue);
  const std::shared_lock lock = device.shareQueue();
  VkPresentInfoKHR changed = *info;
  VkResult result = device.scaler ? device.scaler->preparePresent(queue, changed) : VK_SUCCESS;
  if (result == VK_SUCCESS) result = device.pacing->present(queue, changed);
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
  const VkSwapchainCreateInfoKHR changed = device.pacing->beforeSwapchain(*info, arena);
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

}  // namespace

PFN_vkVoidFunction queueFunction(std::string_view name) {
  const std::array functions{
      RENDERSCALE_FUNCTION(vkQueueSubmit, queueSubmit<VkSubmitInfo, &DeviceFunctions::vkQueueSubmit>),
      RENDERSCALE_FUNCTION(vkQueueSubmit2, queueSubmit<VkSubmitInfo2, &DeviceFunctions::vkQueueSubmit2>),
      RENDERSCALE_FUNCTION(vkQueueBindSparse, useQueue<&DeviceFunctions::vkQueueBindSparse>),
      RENDERSCALE_FUNCTION(vkQueueWaitIdle, useQueue<&DeviceFunctions::vkQueueWaitIdle>),
      RENDERSCALE_FUNCTION(vkDeviceWaitIdle, useQueue<&DeviceFunctions::vkDeviceWaitIdle>),
      RENDERSCALE_FUNCTION(vkQueuePresentKHR, queuePresent),
      RENDERSCALE_FUNCTION(vkCreateSwapchainKHR, createSwapchain),
      RENDERSCALE_FUNCTION(vkDestroySwapchainKHR, destroySwapchain)};
  return findFunction(functions, name);
}

}  // namespace renderscale::layer

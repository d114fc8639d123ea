// The functions that are hooked only for a device whose queues are folded.
#include "layer/entry/device.hpp"

namespace renderscale::layer {
namespace {

FoldedQueues& foldedOf(const void* handle) { return *deviceOf(handle).folded; }

VKAPI_ATTR void VKAPI_CALL getQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue* out) {
  *out = foldedOf(device).standIn(family, index);
}

VKAPI_ATTR void VKAPI_CALL getQueue2(VkDevice device, const VkDeviceQueueInfo2* info, VkQueue* out) {
  getQueue(device, info->queueFamilyIndex, info->queueIndex, out);
}

VKAPI_ATTR VkResult VKAPI_CALL createCommandPool(VkDevice handle, const VkCommandPoolCreateInfo* info,
                                                 const VkAllocationCallbacks* allocator, VkCommandPool* out) {
  VkCommandPoolCreateInfo changed = *info;
  changed.queueFamilyIndex = kQueueFamily;
  return deviceOf(handle).vk.vkCreateCommandPool(handle, &changed, allocator, out);
}

VKAPI_ATTR VkResult VKAPI_CALL waitForQueue(VkQueue standIn) {
  const Device& device = deviceOf(standIn);
  VkQueue real = standIn;
  auto [lock, hasPresented] = device.folded->borrowEmpty(real);
  std::shared_lock shared = device.shareQueue();
  // Waiting for a fence needs no lock, so other threads can go on submitting. But a fence doesn't cover presents, so a
  // stand-in that has presented must wait for the real queue to be idle.
  const auto info = typed(VkFenceCreateInfo{});
  VkFence fence = VK_NULL_HANDLE;
  if (hasPresented || device.vk.vkCreateFence(device.handle, &info, nullptr, &fence) != VK_SUCCESS)
    return device.vk.vkQueueWaitIdle(real);
  VkResult result = device.vk.vkQueueSubmit(real, 0, nullptr, fence);
  shared.unlock();
  lock.unlock();
  if (result == VK_SUCCESS) result = device.vk.vkWaitForFences(device.handle, 1, &fence, VK_TRUE, UINT64_MAX);
  device.vk.vkDestroyFence(device.handle, fence, nullptr);
  return result;
}

VKAPI_ATTR VkResult VKAPI_CALL waitForDevice(VkDevice handle) {
  const Device& device = deviceOf(handle);
  const std::unique_lock lock = device.folded->borrowAllEmpty();
  const std::shared_lock shared = device.shareQueue();
  return device.vk.vkDeviceWaitIdle(handle);
}

VKAPI_ATTR VkResult VKAPI_CALL createSemaphore(VkDevice handle, const VkSemaphoreCreateInfo* info,
                                               const VkAllocationCallbacks* allocator, VkSemaphore* out) {
  const VkResult result = deviceOf(handle).vk.vkCreateSemaphore(handle, info, allocator, out);
  const auto* type = findIn<VkSemaphoreTypeCreateInfo>(info->pNext);
  const auto* exported = findIn<VkExportSemaphoreCreateInfo>(info->pNext);
  if (result == VK_SUCCESS && type != nullptr && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE &&
      (exported == nullptr || exported->handleTypes == 0)) {
    foldedOf(handle).watch(*out);
  }
  return result;
}

VKAPI_ATTR VkResult VKAPI_CALL importSemaphore(VkDevice handle, const VkImportSemaphoreFdInfoKHR* info) {
  foldedOf(handle).forget(info->semaphore);
  return deviceOf(handle).vk.vkImportSemaphoreFdKHR(handle, info);
}

VKAPI_ATTR VkResult VKAPI_CALL signalSemaphore(VkDevice handle, const VkSemaphoreSignalInfo* info) {
  const VkResult result = deviceOf(handle).vk.vkSignalSemaphore(handle, info);
  return result == VK_SUCCESS ? foldedOf(handle).signalled() : result;
}

VKAPI_ATTR VkResult VKAPI_CALL setQueueData(VkDevice handle, VkObjectType type, uint64_t object, VkPrivateDataSlot slot,
                                            uint64_t data) {
  if (type != VK_OBJECT_TYPE_QUEUE)
    return deviceOf(handle).scaler->objects.commandBuffers.setPrivateData(type, object, slot, data);
  foldedOf(handle).privateData(object, slot) = data;
  return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL getQueueData(VkDevice handle, VkObjectType type, uint64_t object, VkPrivateDataSlot slot,
                                        uint64_t* out) {
  if (type != VK_OBJECT_TYPE_QUEUE)
    return deviceOf(handle).scaler->objects.commandBuffers.getPrivateData(type, object, slot, out);
  *out = foldedOf(handle).privateData(object, slot);
}

}  // namespace

PFN_vkVoidFunction foldingFunction(std::string_view name) {
  const std::array functions{RENDERSCALE_FUNCTION(vkGetDeviceQueue, getQueue),
                             RENDERSCALE_FUNCTION(vkGetDeviceQueue2, getQueue2),
                             RENDERSCALE_FUNCTION(vkCreateCommandPool, createCommandPool),
                             RENDERSCALE_FUNCTION(vkQueueWaitIdle, waitForQueue),
                             RENDERSCALE_FUNCTION(vkDeviceWaitIdle, waitForDevice),
                             RENDERSCALE_FUNCTION(vkCreateSemaphore, createSemaphore),
                             RENDERSCALE_FUNCTION(vkImportSemaphoreFdKHR, importSemaphore),
                             RENDERSCALE_FUNCTION(vkSignalSemaphore, signalSemaphore),
                             RENDERSCALE_FUNCTION(vkSetPrivateData, setQueueData),
                             RENDERSCALE_FUNCTION(vkGetPrivateData, getQueueData)};
  return findFunction(functions, name);
}

}  // namespace renderscale::layer

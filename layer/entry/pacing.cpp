// The functions that are hooked only for pacing, for every device.
#include "layer/entry/device.hpp"

namespace renderscale::layer {
namespace {

VKAPI_ATTR VkResult VKAPI_CALL beginRecording(VkCommandBuffer commands, const VkCommandBufferBeginInfo* info) {
  Device& device = deviceOf(commands);
  device.pacing->starts().noteRecording();
  static const auto kOurs = reinterpret_cast<PFN_vkBeginCommandBuffer>(commandBufferFunction("vkBeginCommandBuffer"));
  return (device.scaler ? kOurs : device.vk.vkBeginCommandBuffer)(commands, info);
}

VKAPI_ATTR VkResult VKAPI_CALL acquireImage(VkDevice handle, VkSwapchainKHR swapchain, uint64_t timeout,
                                            VkSemaphore semaphore, VkFence fence, uint32_t* index) {
  Device& device = deviceOf(handle);
  const Time began = std::chrono::steady_clock::now();
  const VkResult result = device.vk.vkAcquireNextImageKHR(handle, swapchain, timeout, semaphore, fence, index);
  device.pacing->acquired(swapchain, began);
  return result;
}

VKAPI_ATTR VkResult VKAPI_CALL acquireImage2(VkDevice handle, const VkAcquireNextImageInfoKHR* info, uint32_t* index) {
  Device& device = deviceOf(handle);
  const Time began = std::chrono::steady_clock::now();
  const VkResult result = device.vk.vkAcquireNextImage2KHR(handle, info, index);
  device.pacing->acquired(info->swapchain, began);
  return result;
}

VKAPI_ATTR void VKAPI_CALL antiLagUpdate(VkDevice handle, const VkAntiLagDataAMD* data) {
  updateAntiLag(deviceOf(handle).pacing->starts(), data);
}

LowLatency& lowLatencyOf(VkDevice handle) { return deviceOf(handle).pacing->lowLatency(); }

VKAPI_ATTR VkResult VKAPI_CALL setSleepMode(VkDevice handle, VkSwapchainKHR, const VkLatencySleepModeInfoNV* info) {
  lowLatencyOf(handle).setSleepMode(info);
  return VK_SUCCESS;
}

VKAPI_ATTR VkResult VKAPI_CALL latencySleep(VkDevice handle, VkSwapchainKHR, const VkLatencySleepInfoNV* info) {
  // LowLatency's thread signals this semaphore without telling FoldedQueues, so no batch may be held back for it.
  if (const auto& folded = deviceOf(handle).folded) folded->forget(info->signalSemaphore);
  lowLatencyOf(handle).sleep(*info);
  return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL setMarker(VkDevice handle, VkSwapchainKHR, const VkSetLatencyMarkerInfoNV* info) {
  lowLatencyOf(handle).setMarker(*info);
}

VKAPI_ATTR void VKAPI_CALL getTimings(VkDevice handle, VkSwapchainKHR, VkGetLatencyMarkerInfoNV* info) {
  lowLatencyOf(handle).getTimings(*info);
}

/// There is nothing to do, since the pacer watches only the queue that presents.
VKAPI_ATTR void VKAPI_CALL notifyOutOfBand(VkQueue, const VkOutOfBandQueueTypeInfoNV*) {}

}  // namespace

PFN_vkVoidFunction pacingFunction(std::string_view name) {
  const std::array functions{RENDERSCALE_FUNCTION(vkAcquireNextImageKHR, acquireImage),
                             RENDERSCALE_FUNCTION(vkAcquireNextImage2KHR, acquireImage2),
                             RENDERSCALE_FUNCTION(vkBeginCommandBuffer, beginRecording)};
  return findFunction(functions, name);
}

PFN_vkVoidFunction markerFunction(const Device& device, std::string_view name) {
  const std::array amd{RENDERSCALE_FUNCTION(vkAntiLagUpdateAMD, antiLagUpdate)};
  const std::array nvidia{
      RENDERSCALE_FUNCTION(vkSetLatencySleepModeNV, setSleepMode), RENDERSCALE_FUNCTION(vkLatencySleepNV, latencySleep),
      RENDERSCALE_FUNCTION(vkSetLatencyMarkerNV, setMarker), RENDERSCALE_FUNCTION(vkGetLatencyTimingsNV, getTimings),
      RENDERSCALE_FUNCTION(vkQueueNotifyOutOfBandNV, notifyOutOfBand)};
  const PacingFeatures& features = device.pacing->features();
  if (const PFN_vkVoidFunction function = findFunction(amd, name); function && features.antiLag) return function;
  if (features.lowLatency) return findFunction(nvidia, name);
  return nullptr;
}

}  // namespace renderscale::layer

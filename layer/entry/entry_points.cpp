// The functions that the loader gets from us.
#include "layer/entry/device.hpp"

namespace renderscale::layer {
namespace {

template <auto kMethod>
struct Method;

/// A Vulkan function that calls a method of one of the scaler's parts.
template <class Result, class Part, class... Arguments, Result (Part::*kMethod)(Arguments...)>
struct Method<kMethod> {
  static VKAPI_ATTR Result VKAPI_CALL call(VkDevice device, Arguments... arguments) {
    Scaler& scaler = *deviceOf(device).scaler;
    Objects& all = scaler.objects;
    const auto parts = std::tie(scaler, all.images, all.placements, all.layouts, all.sets, all.passes, all.pipelines,
                                all.queries, all.commandBuffers);
    return (std::get<Part&>(parts).*kMethod)(arguments...);
  }
};

#define RENDERSCALE_METHOD(name, ...) RENDERSCALE_FUNCTION(name, Method<&__VA_ARGS__>::call)

/// Adds transfer-source usage to a buffer that may hold indirect arguments or receive query results. The layer scales
/// group counts and occlusion results on the GPU, and reads the program's buffer with a copy to do so.
VkBufferCreateInfo readable(VkBufferCreateInfo info, Arena& arena) {
  shareWithRealQueue(info, info.sharingMode, arena);
  constexpr VkBufferUsageFlags kMayBeRead = VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  if ((info.usage & kMayBeRead) != 0) info.usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
  auto* flags = editIn<VkBufferUsageFlags2CreateInfoKHR>(info.pNext, arena);
  if (flags != nullptr && (flags->usage & kMayBeRead) != 0) flags->usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
  return info;
}

VKAPI_ATTR VkResult VKAPI_CALL createBuffer(VkDevice device, const VkBufferCreateInfo* info,
                                            const VkAllocationCallbacks* allocator, VkBuffer* out) {
  Arena arena;
  const VkBufferCreateInfo changed = readable(*info, arena);
  return deviceOf(device).vk.vkCreateBuffer(device, &changed, allocator, out);
}

VKAPI_ATTR void VKAPI_CALL getBufferRequirements(VkDevice device, const VkDeviceBufferMemoryRequirements* query,
                                                 VkMemoryRequirements2* out) {
  Arena arena;
  const VkBufferCreateInfo info = readable(*query->pCreateInfo, arena);
  VkDeviceBufferMemoryRequirements changed = *query;
  changed.pCreateInfo = &info;
  deviceOf(device).vk.vkGetDeviceBufferMemoryRequirements(device, &changed, out);
}

PFN_vkVoidFunction scalerFunction(std::string_view name) {
  const std::array functions{
      RENDERSCALE_METHOD(vkAllocateMemory, Scaler::allocateMemory),
      RENDERSCALE_METHOD(vkFreeMemory, Scaler::freeMemory),
      RENDERSCALE_METHOD(vkBindImageMemory, Placements::bindImage),
      RENDERSCALE_METHOD(vkBindImageMemory2, Placements::bindImages),
      RENDERSCALE_METHOD(vkBindBufferMemory, Placements::bindBuffer),
      RENDERSCALE_METHOD(vkBindBufferMemory2, Placements::bindBuffers),
      RENDERSCALE_METHOD(vkDestroyBuffer, Placements::destroyBuffer),
      RENDERSCALE_FUNCTION(vkCreateBuffer, createBuffer),
      RENDERSCALE_FUNCTION(vkGetDeviceBufferMemoryRequirements, getBufferRequirements),
      RENDERSCALE_METHOD(vkCreateImage, Images::createImage),
      RENDERSCALE_METHOD(vkDestroyImage, Scaler::destroyImage),
      RENDERSCALE_METHOD(vkGetDeviceImageMemoryRequirements, Images::getRequirements),
      RENDERSCALE_METHOD(vkCreateImageView, Images::createView),
      RENDERSCALE_METHOD(vkDestroyImageView, Images::destroyView),
      RENDERSCALE_METHOD(vkCreateSampler, DescriptorLayouts::createSampler),
      RENDERSCALE_METHOD(vkDestroySampler, DescriptorLayouts::destroySampler),
      RENDERSCALE_METHOD(vkCreateDescriptorSetLayout, DescriptorLayouts::createSetLayout),
      RENDERSCALE_METHOD(vkDestroyDescriptorSetLayout, DescriptorLayouts::destroySetLayout),
      RENDERSCALE_METHOD(vkCreatePipelineLayout, DescriptorLayouts::createPipelineLayout),
      RENDERSCALE_METHOD(vkDestroyPipelineLayout, DescriptorLayouts::destroyPipelineLayout),
      RENDERSCALE_METHOD(vkCreateDescriptorUpdateTemplate, DescriptorLayouts::createTemplate),
      RENDERSCALE_METHOD(vkDestroyDescriptorUpdateTemplate, DescriptorLayouts::destroyTemplate),
      RENDERSCALE_METHOD(vkCreateDescriptorPool, DescriptorSets::createPool),
      RENDERSCALE_METHOD(vkResetDescriptorPool, DescriptorSets::resetPool),
      RENDERSCALE_METHOD(vkDestroyDescriptorPool, DescriptorSets::destroyPool),
      RENDERSCALE_METHOD(vkAllocateDescriptorSets, DescriptorSets::allocate),
      RENDERSCALE_METHOD(vkFreeDescriptorSets, DescriptorSets::free),
      RENDERSCALE_METHOD(vkUpdateDescriptorSets, DescriptorSets::update),
      RENDERSCALE_METHOD(vkUpdateDescriptorSetWithTemplate, DescriptorSets::updateWithTemplate),
      RENDERSCALE_METHOD(vkCreateRenderPass, RenderPasses::createPass),
      RENDERSCALE_METHOD(vkCreateRenderPass2, RenderPasses::createPass2),
      RENDERSCALE_METHOD(vkDestroyRenderPass, RenderPasses::destroyPass),
      RENDERSCALE_METHOD(vkCreateFramebuffer, RenderPasses::createFramebuffer),
      RENDERSCALE_METHOD(vkDestroyFramebuffer, RenderPasses::destroyFramebuffer),
      RENDERSCALE_METHOD(vkCreateShaderModule, Pipelines::createModule),
      RENDERSCALE_METHOD(vkDestroyShaderModule, Pipelines::destroyModule),
      RENDERSCALE_METHOD(vkCreateGraphicsPipelines, Pipelines::createGraphics),
      RENDERSCALE_METHOD(vkCreateComputePipelines, Pipelines::createCompute),
      RENDERSCALE_METHOD(vkDestroyPipeline, Pipelines::destroy),
      RENDERSCALE_METHOD(vkCreateQueryPool, Queries::createPool),
      RENDERSCALE_METHOD(vkDestroyQueryPool, Queries::destroyPool),
      RENDERSCALE_METHOD(vkGetQueryPoolResults, Queries::getResults),
      RENDERSCALE_METHOD(vkAllocateCommandBuffers, CommandBuffers::allocate),
      RENDERSCALE_METHOD(vkFreeCommandBuffers, CommandBuffers::free),
      RENDERSCALE_METHOD(vkDestroyCommandPool, CommandBuffers::destroyPool),
      RENDERSCALE_METHOD(vkSetPrivateData, CommandBuffers::setPrivateData),
      RENDERSCALE_METHOD(vkGetPrivateData, CommandBuffers::getPrivateData),
  };
  const PFN_vkVoidFunction function = findFunction(functions, name);
  return function != nullptr ? function : commandBufferFunction(name);
}

template <class Info, auto kNext>
VKAPI_ATTR VkResult VKAPI_CALL describeObject(VkDevice handle, const Info* info) {
  const Device& device = deviceOf(handle);
  const bool isOurs = (device.scaler && info->objectType == VK_OBJECT_TYPE_COMMAND_BUFFER) ||
                      (device.folded && info->objectType == VK_OBJECT_TYPE_QUEUE);
  return isOurs || device.vk.*kNext == nullptr ? VK_SUCCESS : (device.vk.*kNext)(handle, info);
}

template <class Label, auto kNext, class... Arguments>
VKAPI_ATTR void VKAPI_CALL addLabel(VkCommandBuffer commands, Arguments... arguments) {
  const Device& device = deviceOf(commands);
  if (device.vk.*kNext == nullptr) return;
  if (!device.scaler) return (device.vk.*kNext)(commands, arguments...);
  static const auto kRecord = reinterpret_cast<std::remove_cvref_t<decltype(device.vk.*kNext)>>(recorderOf(Label()()));
  kRecord(commands, arguments...);
}

/// Labels on stand-in queues are dropped, since the labels of several queues wouldn't nest on the one real queue.
template <auto kNext, class... Arguments>
VKAPI_ATTR void VKAPI_CALL labelQueue(VkQueue queue, Arguments... arguments) {
  const Device& device = deviceOf(queue);
  if (!device.folded && device.vk.*kNext != nullptr) (device.vk.*kNext)(queue, arguments...);
}

#define RENDERSCALE_QUEUE_LABEL(name) RENDERSCALE_FUNCTION(name, labelQueue<&DeviceFunctions::name>)
#define RENDERSCALE_LABEL(name) \
  RENDERSCALE_FUNCTION(name, addLabel<decltype([] { return #name; }), &DeviceFunctions::name>)

/// VK_EXT_debug_utils is an instance extension, so the loader may ask for its functions without naming a device. Each
/// function must therefore serve both scaled and passed-through devices.
PFN_vkVoidFunction debugFunction(std::string_view name) {
  const std::array functions{
      RENDERSCALE_FUNCTION(
          vkSetDebugUtilsObjectNameEXT,
          describeObject<VkDebugUtilsObjectNameInfoEXT, &DeviceFunctions::vkSetDebugUtilsObjectNameEXT>),
      RENDERSCALE_FUNCTION(vkSetDebugUtilsObjectTagEXT,
                           describeObject<VkDebugUtilsObjectTagInfoEXT, &DeviceFunctions::vkSetDebugUtilsObjectTagEXT>),
      RENDERSCALE_LABEL(vkCmdBeginDebugUtilsLabelEXT),
      RENDERSCALE_LABEL(vkCmdEndDebugUtilsLabelEXT),
      RENDERSCALE_LABEL(vkCmdInsertDebugUtilsLabelEXT),
      RENDERSCALE_QUEUE_LABEL(vkQueueBeginDebugUtilsLabelEXT),
      RENDERSCALE_QUEUE_LABEL(vkQueueEndDebugUtilsLabelEXT),
      RENDERSCALE_QUEUE_LABEL(vkQueueInsertDebugUtilsLabelEXT)};
  return findFunction(functions, name);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL getDeviceProcAddr(VkDevice handle, const char* given) {
  const std::array own{RENDERSCALE_FUNCTION(vkGetDeviceProcAddr, getDeviceProcAddr),
                       RENDERSCALE_FUNCTION(vkDestroyDevice, destroyDevice)};
  if (const PFN_vkVoidFunction function = findFunction(own, given)) return function;
  const Device& device = deviceOf(handle);
  if (const PFN_vkVoidFunction function = markerFunction(device, given)) return function;
  const PFN_vkVoidFunction next = device.getProcAddr(handle, given);
  if (next == nullptr) return nullptr;
  const std::string_view name = canonicalName(given);
  if (const PFN_vkVoidFunction function = device.folded ? foldingFunction(name) : nullptr) return function;
  for (const auto find : {queueFunction, pacingFunction, debugFunction}) {
    if (const PFN_vkVoidFunction function = find(name)) return function;
  }
  if (!device.scaler) return next;
  if (const PFN_vkVoidFunction function = scalerFunction(name)) return function;
  return name.starts_with("vkCmd") ? nullptr : next;  // the driver must never get one of our command buffers
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL getInstanceProcAddr(VkInstance handle, const char* given) {
  const std::array own{RENDERSCALE_FUNCTION(vkGetInstanceProcAddr, getInstanceProcAddr),
                       RENDERSCALE_FUNCTION(vkGetDeviceProcAddr, getDeviceProcAddr),
                       RENDERSCALE_FUNCTION(vkCreateInstance, createInstance),
                       RENDERSCALE_FUNCTION(vkCreateDevice, createDevice)};
  if (const PFN_vkVoidFunction function = findFunction(own, given)) return function;
  const PFN_vkVoidFunction next = handle != VK_NULL_HANDLE ? instanceOf(handle).getProcAddr(handle, given) : nullptr;
  if (next == nullptr) return nullptr;
  for (const auto find : {instanceFunction, debugFunction}) {
    if (const PFN_vkVoidFunction function = find(canonicalName(given))) return function;
  }
  return next;
}

}  // namespace
}  // namespace renderscale::layer

extern "C" [[gnu::visibility("default")]] VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* pVersionStruct) {
  constexpr uint32_t kVersion = 2;
  if (pVersionStruct->loaderLayerInterfaceVersion < kVersion) return VK_ERROR_INITIALIZATION_FAILED;
  pVersionStruct->loaderLayerInterfaceVersion = kVersion;
  pVersionStruct->pfnGetInstanceProcAddr = renderscale::layer::getInstanceProcAddr;
  pVersionStruct->pfnGetDeviceProcAddr = renderscale::layer::getDeviceProcAddr;
  pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}

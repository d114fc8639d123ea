#include "runtime/vulkan/functions.hpp"

namespace renderscale::vulkan {

Expected<Functions> Functions::load(const Device& device) {
  if (!device.getInstanceProcAddr || !device.instance || !device.physical || !device.handle) {
    return Status{kMisuse, "a member of Device is null"};
  }
  Functions vk;
#define FROM_INSTANCE(name) vk.name = reinterpret_cast<PFN_##name>(device.getInstanceProcAddr(device.instance, #name));
#define FROM_DEVICE(name) vk.name = reinterpret_cast<PFN_##name>(vk.vkGetDeviceProcAddr(device.handle, #name));
#define REQUIRE(name) \
  if (!vk.name) return Status{VK_ERROR_INITIALIZATION_FAILED, "the loader has no " #name};
  RENDERSCALE_INSTANCE_FUNCTIONS(FROM_INSTANCE)
  if (device.getDeviceProcAddr) vk.vkGetDeviceProcAddr = device.getDeviceProcAddr;
  RENDERSCALE_INSTANCE_FUNCTIONS(REQUIRE)
  RENDERSCALE_DEVICE_FUNCTIONS(FROM_DEVICE)
  RENDERSCALE_DEVICE_FUNCTIONS(REQUIRE)
  RENDERSCALE_OPTIONAL_INSTANCE_FUNCTIONS(FROM_INSTANCE)
  RENDERSCALE_OPTIONAL_DEVICE_FUNCTIONS(FROM_DEVICE)
  if (device.getDeviceProcAddr) FROM_DEVICE(vkSetDebugUtilsObjectNameEXT)
  return vk;
}

}  // namespace renderscale::vulkan

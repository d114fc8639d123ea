// The real Vulkan loader, except that a shader can ask it to fail, by the name of a variable.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>

#include <vulkan/vulkan_core.h>

namespace {

PFN_vkCreateShaderModule createRealModule;

VkResult createModule(VkDevice device, const VkShaderModuleCreateInfo* info, const VkAllocationCallbacks* allocator,
                      VkShaderModule* module) {
  const std::string_view code(reinterpret_cast<const char*>(info->pCode), info->codeSize);
  const auto has = [&](const char* name) { return code.find(name) != std::string_view::npos; };
  while (has("sleepForEver")) pause();
  if (has("crashAlways") || (has("crashIfPatched") && has("renderScale"))) std::abort();
  if (has("loseDevice")) return VK_ERROR_DEVICE_LOST;
  return createRealModule(device, info, allocator, module);
}

}  // namespace

extern "C" PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
  static const auto real =
      reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(dlopen(REAL_LOADER, RTLD_NOW), "vkGetInstanceProcAddr"));
  if (std::string_view(name) != "vkCreateShaderModule") return real(instance, name);
  createRealModule = reinterpret_cast<PFN_vkCreateShaderModule>(real(instance, name));
  return reinterpret_cast<PFN_vkVoidFunction>(createModule);
}

#include "host/device.hpp"

#include <stdexcept>
#include <string_view>
#include <vector>

namespace renderscale::demo {
namespace {

constexpr const char* kNoDevice =
    "found no Vulkan 1.3 device to run on. Install your GPU's Vulkan driver. On Debian and Ubuntu, "
    "`apt-get install mesa-vulkan-drivers` brings those for AMD and Intel, and one that needs no GPU";

/// Calls a function that lists things: once for their count, and once for them.
template <class T, class... Arguments>
std::vector<T> list(auto function, Arguments... arguments) {
  uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<T> things(count);
  function(arguments..., &count, things.data());
  return things;
}

bool offers(VkPhysicalDevice device, std::string_view extension) {
  return std::ranges::any_of(list<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, device, nullptr),
                             [&](const VkExtensionProperties& offered) { return offered.extensionName == extension; });
}

/// 0 if it can't run the demo.
int rank(VkPhysicalDevice device) {
  VkPhysicalDeviceProperties properties;
  VkPhysicalDeviceFeatures features;
  vkGetPhysicalDeviceProperties(device, &properties);
  vkGetPhysicalDeviceFeatures(device, &features);
  if (properties.apiVersion < VK_API_VERSION_1_3 || !features.largePoints || !features.occlusionQueryPrecise) return 0;
  switch (properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 3;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 1;
    default: return 2;
  }
}

}  // namespace

Device::Device(const std::optional<WindowSupport>& window) {
  const auto extensions = window ? window->instanceExtensions : std::span<const char* const>();
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "renderscale-demo",
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application,
                                  .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
  handles_.device.getInstanceProcAddr = vkGetInstanceProcAddr;
  const VkResult result = vkCreateInstance(&info, nullptr, &handles_.device.instance);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) throw std::runtime_error(kNoDevice);
  must(result);
  instance_.reset(handles_.device.instance, [](VkInstance instance) { vkDestroyInstance(instance, nullptr); });
  choose(window);
  open(window.has_value());
}

void Device::choose(const std::optional<WindowSupport>& window) {
  int best = 0;
  for (VkPhysicalDevice device : list<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance_.get())) {
    const auto families = list<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
    for (uint32_t family = 0; family < families.size() && rank(device) > best; ++family) {
      constexpr VkQueueFlags kNeeded = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
      if ((families[family].queueFlags & kNeeded) != kNeeded || families[family].timestampValidBits == 0) continue;
      if (window && !window->canPresent(instance_.get(), device, family)) continue;
      best = rank(device);
      handles_.device.physical = device;
      handles_.queueFamily = family;
    }
  }
  if (best == 0) throw std::runtime_error(kNoDevice);
}

void Device::open(bool presents) {
  VkPhysicalDevice physical = handles_.device.physical;
  std::vector<const char*> extensions;
  if (presents) extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);

  VkPhysicalDevicePresentWaitFeaturesKHR wait{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRESENT_WAIT_FEATURES_KHR};
  VkPhysicalDevicePresentIdFeaturesKHR id{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRESENT_ID_FEATURES_KHR, &wait};
  if (presents && offers(physical, VK_KHR_PRESENT_WAIT_EXTENSION_NAME)) {
    VkPhysicalDeviceFeatures2 offered{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &id};
    vkGetPhysicalDeviceFeatures2(physical, &offered);
  }
  handles_.queue.presentWait = id.presentId && wait.presentWait;
  if (handles_.queue.presentWait) {
    extensions.insert(extensions.end(), {VK_KHR_PRESENT_ID_EXTENSION_NAME, VK_KHR_PRESENT_WAIT_EXTENSION_NAME});
  }

  const VkPhysicalDeviceDynamicRenderingFeatures rendering{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES,
                                                           handles_.queue.presentWait ? &id : nullptr, VK_TRUE};
  const VkPhysicalDeviceFeatures features{.largePoints = VK_TRUE, .occlusionQueryPrecise = VK_TRUE};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = handles_.queueFamily,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &rendering,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data(),
                                .pEnabledFeatures = &features};
  must(vkCreateDevice(physical, &info, nullptr, &handles_.device.handle));
  device_.reset(handles_.device.handle, [](VkDevice device) { vkDestroyDevice(device, nullptr); });
  vkGetDeviceQueue(device_.get(), handles_.queueFamily, 0, &handles_.queue.handle);
}

}  // namespace renderscale::demo

#include "tools/verify/device.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>

#include "tools/verify/obstacle.hpp"

namespace renderscale::verify {
namespace {

#ifdef __APPLE__
constexpr const char* kLoader = "libvulkan.1.dylib";
#else
constexpr const char* kLoader = "libvulkan.so.1";
#endif

constexpr const char* kAdvice =
    "; install a driver, such as Debian's mesa-vulkan-drivers, which also runs without a GPU";

/// Ranks the devices. One on the CPU comes first, because made-up values can make a shader run very long, and on a GPU
/// that would stall every other program.
int merit(VkPhysicalDeviceType type) {
  if (type == VK_PHYSICAL_DEVICE_TYPE_CPU) return 3;
  return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 2 : 1;
}

}  // namespace

Device::Device(const std::string& wanted) {
  createInstance();
  try {
    pick(wanted);
    createDevice();
  } catch (...) {
    vkDestroyInstance(instance_, nullptr);
    throw;
  }
}

Device::~Device() {
  vkDestroyDevice(handle, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

void Device::createInstance() {
  void* loader = dlopen(kLoader, RTLD_NOW | RTLD_LOCAL);  // never closed, as drivers may leave threads behind
  const auto find =
      reinterpret_cast<PFN_vkGetInstanceProcAddr>(loader ? dlsym(loader, "vkGetInstanceProcAddr") : nullptr);
  if (!find) throw std::runtime_error(std::string("there is no Vulkan device: ") + kLoader + " is missing" + kAdvice);

  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "renderscale verify",
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  const auto create = reinterpret_cast<PFN_vkCreateInstance>(find(nullptr, "vkCreateInstance"));
  if (create(&info, nullptr, &instance_) != VK_SUCCESS)
    throw std::runtime_error(std::string("there is no Vulkan device") + kAdvice);
#define LOAD(name) name = reinterpret_cast<PFN_##name>(find(instance_, #name));
  RENDERSCALE_HOST_FUNCTIONS(LOAD)
#undef LOAD
}

void Device::pick(const std::string& wanted) {
  std::array<VkPhysicalDevice, 32> all{};
  auto count = static_cast<uint32_t>(all.size());
  if (vkEnumeratePhysicalDevices(instance_, &count, all.data()) < 0) count = 0;
  std::string names;
  for (uint32_t i = 0; i < count; ++i) {
    VkPhysicalDeviceProperties its;
    vkGetPhysicalDeviceProperties(all[i], &its);
    if (its.apiVersion < VK_API_VERSION_1_3) continue;
    names += std::string(names.empty() ? "" : ", ") + its.deviceName;
    if (std::string_view(its.deviceName).find(wanted) == std::string_view::npos) continue;
    if (physical_ != VK_NULL_HANDLE && merit(its.deviceType) <= merit(properties.deviceType)) continue;
    physical_ = all[i];
    properties = its;
  }
  if (names.empty()) throw std::runtime_error(std::string("there is no Vulkan device of version 1.3") + kAdvice);
  if (physical_ == VK_NULL_HANDLE)
    throw std::runtime_error("no Vulkan device has '" + wanted + "' in its name; there is " + names);
}

void Device::createDevice() {
  std::array<VkQueueFamilyProperties, 16> families{};
  auto count = static_cast<uint32_t>(families.size());
  vkGetPhysicalDeviceQueueFamilyProperties(physical_, &count, families.data());
  constexpr VkQueueFlags kBoth = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  while (queueFamily < count && (families[queueFamily].queueFlags & kBoth) != kBoth) ++queueFamily;

  abilities.subgroups.pNext = &abilities.floats;
  VkPhysicalDeviceProperties2 more{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &abilities.subgroups};
  vkGetPhysicalDeviceProperties2(physical_, &more);
  // Every feature that the device has is switched on. That includes robust access to buffers and images, which Vulkan
  // 1.3 guarantees. We need it, since a made-up index may be out of bounds.
  abilities.core.pNext = &abilities.v11;
  abilities.v11.pNext = &abilities.v12;
  abilities.v12.pNext = &abilities.v13;
  vkGetPhysicalDeviceFeatures2(physical_, &abilities.core);

  const float priority = 1;
  const VkDeviceQueueCreateInfo queues{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       .queueFamilyIndex = queueFamily,
                                       .queueCount = 1,
                                       .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &abilities.core,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queues};
  if (queueFamily == count || vkCreateDevice(physical_, &info, nullptr, &handle) != VK_SUCCESS)
    throw std::runtime_error(std::string("can't draw on the Vulkan device ") + properties.deviceName +
                             "; see --device");
  vkGetDeviceQueue(handle, queueFamily, 0, &queue);
}

void Device::check(VkResult result) {
  if (result == VK_SUCCESS) return;
  lost_ |= result == VK_ERROR_DEVICE_LOST;
  throw Unrunnable(lost_ ? "the device was lost" : "the driver refused it, with error " + std::to_string(result),
                   Obstacle::Driver);
}

void Device::requireFormat(VkFormat format, VkFormatFeatureFlags features, bool forBuffers) const {
  VkFormatProperties offered;
  vkGetPhysicalDeviceFormatProperties(physical_, format, &offered);
  if (((forBuffers ? offered.bufferFeatures : offered.optimalTilingFeatures) & features) != features)
    throw Unrunnable("the device can't use VkFormat " + std::to_string(format) + " as it needs; see --device");
}

void Device::requireSamples(VkFormat format, VkImageUsageFlags usage, VkSampleCountFlagBits samples) const {
  VkImageFormatProperties offered{};
  const VkResult result = vkGetPhysicalDeviceImageFormatProperties(physical_, format, VK_IMAGE_TYPE_2D,
                                                                   VK_IMAGE_TILING_OPTIMAL, usage, 0, &offered);
  if (result != VK_SUCCESS || (offered.sampleCounts & samples) == 0)
    throw Unrunnable("the device can't multisample VkFormat " + std::to_string(format) + "; see --device");
}

uint32_t Device::memoryType(uint32_t allowed, VkMemoryPropertyFlags flags) const {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
  // Reading memory that isn't cached is very slow.
  const VkMemoryPropertyFlags cached = flags == 0 ? 0 : flags | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  for (const VkMemoryPropertyFlags wanted : {cached, flags}) {
    for (uint32_t type = 0; type < memory.memoryTypeCount; ++type)
      if ((allowed >> type & 1U) != 0 && (memory.memoryTypes[type].propertyFlags & wanted) == wanted) return type;
  }
  throw Unrunnable("the device has no suitable memory");
}

}  // namespace renderscale::verify

#include "support/device.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>
#include <utility>
#include <vector>

namespace renderscale::test {
namespace {

VKAPI_ATTR VkBool32 VKAPI_CALL collectMessage(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                              VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                              const VkDebugUtilsMessengerCallbackDataEXT* data, void* messages) {
  static_cast<std::string*>(messages)->append(data->pMessage).push_back('\n');
  return VK_FALSE;
}

Owned<VkDebugUtilsMessengerEXT> listen(VkInstance instance, std::string& messages) {
  const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"));
  const auto destroy = reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"));
  const VkDebugUtilsMessengerCreateInfoEXT info{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                                                                   VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                .pfnUserCallback = collectMessage,
                                                .pUserData = &messages};
  VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
  check(create(instance, &info, nullptr, &messenger));
  return {messenger, [=](VkDebugUtilsMessengerEXT owned) { destroy(instance, owned, nullptr); }};
}

/// Once a driver is unloaded, the leak sanitizer takes its globals for leaks. An instance that stays keeps it loaded.
void keepDriversLoaded() {
  static VkInstance kept = VK_NULL_HANDLE;
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
  if (kept == VK_NULL_HANDLE) check(vkCreateInstance(&info, nullptr, &kept));
}

/// Higher is better, and 0 is unusable.
int merit(VkPhysicalDevice device) {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(device, &properties);
  if (properties.apiVersion < VK_API_VERSION_1_3) return 0;
  if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) return 1;
  return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3 : 2;
}

VkPhysicalDevice bestDevice(VkInstance instance) {
  uint32_t count = 0;
  check(vkEnumeratePhysicalDevices(instance, &count, nullptr));
  std::vector<VkPhysicalDevice> devices(count);
  check(vkEnumeratePhysicalDevices(instance, &count, devices.data()));
  const auto best = std::ranges::max_element(devices, {}, merit);
  if (best == devices.end() || merit(*best) == 0) throw std::runtime_error("no Vulkan 1.3 device");
  return *best;
}

uint32_t graphicsAndComputeFamily(VkPhysicalDevice device) {
  uint32_t count = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
  constexpr VkQueueFlags kBoth = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  for (uint32_t i = 0; i < count; ++i) {
    if ((families[i].queueFlags & kBoth) == kBoth) return i;
  }
  throw std::runtime_error("no queue for both graphics and compute");
}

}  // namespace

void check(VkResult result) {
  if (result != VK_SUCCESS) throw std::runtime_error("a Vulkan call returned " + std::to_string(result));
}

void barrier(VkCommandBuffer commands) {
  const VkMemoryBarrier all{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                            .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                            .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, nullptr, 0,
                       nullptr);
}

void recordTimed(VkCommandBuffer commands, VkQueryPool timestamps, const Recorder& record) {
  vkCmdResetQueryPool(commands, timestamps, 0, 2);
  vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps, 0);
  record(commands);
  vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps, 1);
}

Device::Device(Validation validation, const Extensions& extensions) {
  createInstance(std::getenv("RENDERSCALE_NO_VALIDATION") == nullptr ? validation : Validation::Off,
                 extensions.instance);
  keepDriversLoaded();
  physical_ = bestDevice(instance());
  vkGetPhysicalDeviceProperties(physical_, &properties_);
  queueFamily_ = graphicsAndComputeFamily(physical_);
  createDevice(extensions);
  vkGetDeviceQueue(handle(), queueFamily_, 0, &queue_);
}

void Device::createInstance(Validation validation, std::vector<const char*> extensions) {
  const bool validate = validation != Validation::Off;
  const char* layer = "VK_LAYER_KHRONOS_validation";
  if (validate) extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  const bool checksHazards = validation == Validation::Synchronization;
  if (checksHazards) extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
  const auto hazards = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT features{VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, nullptr, 1, &hazards};
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pNext = checksHazards ? &features : nullptr,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = validate ? 1U : 0U,
                                  .ppEnabledLayerNames = &layer,
                                  .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
  VkInstance created = VK_NULL_HANDLE;
  const VkResult result = vkCreateInstance(&info, nullptr, &created);
  if (result == VK_ERROR_LAYER_NOT_PRESENT) {
    throw std::runtime_error("no Vulkan validation layer: install it, or set RENDERSCALE_NO_VALIDATION=1");
  }
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) throw std::runtime_error("no Vulkan driver");
  check(result);
  instance_ = {created, [](VkInstance owned) { vkDestroyInstance(owned, nullptr); }};
  if (validate) messenger_ = listen(created, messages_);
}

void Device::createDevice(const Extensions& extensions) {
  VkPhysicalDeviceVulkan13Features features13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                              .pNext = extensions.features};
  VkPhysicalDeviceVulkan12Features features12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                              .pNext = &features13};
  VkPhysicalDeviceVulkan11Features features11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                              .pNext = &features12};
  VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &features11};
  vkGetPhysicalDeviceFeatures2(physical_, &features);

  const float priority = 1;
  const VkDeviceQueueCreateInfo queueInfo{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                          .queueFamilyIndex = queueFamily_,
                                          .queueCount = 1,
                                          .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queueInfo,
                                .enabledExtensionCount = static_cast<uint32_t>(extensions.device.size()),
                                .ppEnabledExtensionNames = extensions.device.data()};
  VkDevice created = VK_NULL_HANDLE;
  check(vkCreateDevice(physical_, &info, nullptr, &created));
  device_ = {created, [](VkDevice owned) { vkDestroyDevice(owned, nullptr); }};
}

void Device::throwOnMessages() const {
  if (!messages_.empty()) throw std::runtime_error(std::exchange(messages_, {}));
}

Owned<VkCommandPool> Device::commandPool() const {
  return create(vkCreateCommandPool, vkDestroyCommandPool,
                {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = queueFamily_});
}

VkCommandBuffer Device::beginIn(VkCommandPool pool) const {
  const VkCommandBufferAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  check(vkAllocateCommandBuffers(handle(), &allocation, &commands));
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands, &begin));
  return commands;
}

VkCommandBuffer Device::recordIn(VkCommandPool pool, const Recorder& record) const {
  VkCommandBuffer commands = beginIn(pool);
  record(commands);
  barrier(commands);
  check(vkEndCommandBuffer(commands));
  return commands;
}

void Device::submit(const Recorder& record) {
  const auto pool = commandPool();
  VkCommandBuffer commands = recordIn(pool.get(), record);
  throwOnMessages();  // invalid commands could crash the driver

  const VkSubmitInfo submission{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  check(vkQueueSubmit(queue_, 1, &submission, VK_NULL_HANDLE));
  check(vkQueueWaitIdle(queue_));
  throwOnMessages();
}

double Device::time(const Recorder& record) {
  const auto pool = timestampPool();
  submit([&](VkCommandBuffer commands) { recordTimed(commands, pool.get(), record); });
  std::array<uint64_t, 2> ticks{};
  check(vkGetQueryPoolResults(handle(), pool.get(), 0, 2, sizeof(ticks), ticks.data(), sizeof(uint64_t),
                              VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
  return static_cast<double>(ticks[1] - ticks[0]) * properties_.limits.timestampPeriod * 1e-9;
}

Owned<VkQueryPool> Device::timestampPool() const {
  return create(
      vkCreateQueryPool, vkDestroyQueryPool,
      {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2});
}

Owned<VkDeviceMemory> Device::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) const {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1U) == 0 || (memory.memoryTypes[type].propertyFlags & flags) != flags) continue;
    return create(
        vkAllocateMemory, vkFreeMemory,
        {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type});
  }
  throw std::runtime_error("no suitable memory type");
}

Device& testDevice() {
  // Never destroyed: at exit, the layer's own statics may be gone before ours.
  static auto* const device = new Device(Validation::On);
  return *device;
}

}  // namespace renderscale::test

// Debian's layer leaks what it keeps to validate synchronization, and its lavapipe a few bytes. The layer itself
// reports any Vulkan object that is left.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() {
  return "leak:libVkLayer_khronos_validation.so\nleak:libvulkan_lvp.so";
}

#include "layer/entry/device.hpp"

namespace renderscale::layer {
namespace {

std::span<const VkDeviceQueueCreateInfo> queuesOf(const VkDeviceCreateInfo& info) {
  return {info.pQueueCreateInfos, info.queueCreateInfoCount};
}

bool asksForOnlyRealQueue(const VkDeviceCreateInfo& info) {
  const std::span queues = queuesOf(info);
  return queues.size() == 1 && queues[0].queueFamilyIndex == kQueueFamily && queues[0].queueCount == 1;
}

void keepOnlyRealQueue(VkDeviceCreateInfo& info, Arena& arena) {
  static constexpr float kPriority = 1;
  auto real = typed(VkDeviceQueueCreateInfo{.queueFamilyIndex = kQueueFamily, .pQueuePriorities = &kPriority});
  for (const VkDeviceQueueCreateInfo& queues : queuesOf(info)) {
    if (queues.queueFamilyIndex == kQueueFamily) real = queues;
  }
  real.queueCount = info.queueCreateInfoCount = 1;
  info.pQueueCreateInfos = arena.add(real);
}

/// Empty if the device can be scaled.
std::string whyPassedThrough(const Instance& instance, VkPhysicalDevice physical, const VkDeviceCreateInfo& info) {
  if (const char* obstacle = instance.obstacle(physical)) return obstacle;
  for (const char* extension : extensionsOf(info)) {
    if (supportFor(extension) != Support::Scaled) return std::string("the program uses ") + extension;
  }
  for (const VkDeviceQueueCreateInfo& queues : queuesOf(info)) {
    if (queues.flags != 0) return "the program uses a special kind of queue, such as a protected one";
  }
  const auto* group = findIn<VkDeviceGroupDeviceCreateInfo>(info.pNext);
  return group != nullptr && group->physicalDeviceCount > 1 ? "the program joins several GPUs" : "";
}

/// Enables wide lines and large points if the device has them, so that lines and points can grow with the scale.
/// Returns all the core features that are then enabled.
VkPhysicalDeviceFeatures addFeatures(const Instance& instance, VkPhysicalDevice physical, VkDeviceCreateInfo& info,
                                     Arena& arena) {
  VkPhysicalDeviceFeatures* features = nullptr;
  if (const auto* linked = findIn<VkPhysicalDeviceFeatures2>(info.pNext)) {
    auto* copy = editIn<VkPhysicalDeviceFeatures2>(info.pNext, arena);
    if (copy == nullptr) return linked->features;
    features = &copy->features;
  } else {
    features = arena.add(info.pEnabledFeatures != nullptr ? *info.pEnabledFeatures : VkPhysicalDeviceFeatures{});
    info.pEnabledFeatures = features;
  }
  VkPhysicalDeviceFeatures offered;
  instance.vk.vkGetPhysicalDeviceFeatures(physical, &offered);
  features->wideLines |= offered.wideLines;
  features->largePoints |= offered.largePoints;
  return *features;
}

void startScaling(Device& device, const VkPhysicalDeviceFeatures& features) {
  auto context = vulkan::Context::create(device.handles(), {.wideLines = features.wideLines != VK_FALSE,
                                                            .transfersAreUnconditional = true,
                                                            .largePoints = features.largePoints != VK_FALSE});
  if (!context) {
    device.passedThrough = context.error().message;
    return;
  }
  device.scaler = std::make_unique<Scaler>(device.handles(), device.instance.vk, device.vk, *std::move(context));
  device.scaler->gpu.hasLargePoints = features.largePoints != VK_FALSE;
  if (device.scaler->objects.layouts.createTableLayout() == VK_SUCCESS) return;
  device.scaler.reset();
  device.passedThrough = "memory has run out";
}

}  // namespace

control::DeviceStatus Device::status() const {
  control::DeviceStatus status{
      .name = name, .passedThrough = passedThrough, .pacer = pacing->status(), .latency = pacing->latency()};
  if (scaler) scaler->describe(status);
  return status;
}

void Device::applySettings() {
  const control::Settings settings = link->settings();
  if (scaler) scaler->apply(settings);
  pacing->starts().setOptions(settings.pacing, settings.frameRate);
}

VKAPI_ATTR VkResult VKAPI_CALL createDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                                            const VkAllocationCallbacks* allocator, VkDevice* out) {
  const Instance& instance = instanceOf(physical);
  const VkLayerDeviceLink next =
      *takeLink<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  if (instance.lacksHidden(physical, extensionsOf(*info))) return VK_ERROR_EXTENSION_NOT_PRESENT;
  const std::string why = whyPassedThrough(instance, physical, *info);
  Arena arena;
  VkDeviceCreateInfo changed = *info;
  const auto features = why.empty() ? addFeatures(instance, physical, changed, arena) : VkPhysicalDeviceFeatures{};
  const bool hasFormatLists =
      why.empty() && lists(driversExtensions(instance.vk, physical), VK_KHR_IMAGE_FORMAT_LIST_EXTENSION_NAME);
  if (hasFormatLists) setEnabled(changed, VK_KHR_IMAGE_FORMAT_LIST_EXTENSION_NAME, true, arena);
  if (why.empty()) keepOnlyRealQueue(changed, arena);
  const PacingFeatures pacing = enablePacing(instance.vk, physical, changed, arena);
  const auto create =
      reinterpret_cast<PFN_vkCreateDevice>(next.pfnNextGetInstanceProcAddr(instance.handle, "vkCreateDevice"));
  const VkResult result = createPacedDevice(create, pacing, physical, changed, allocator, out);
  if (result != VK_SUCCESS) return result;

  auto device = std::make_unique<Device>(*out, physical, next.pfnNextGetDeviceProcAddr);
  VkPhysicalDeviceProperties properties;
  instance.vk.vkGetPhysicalDeviceProperties(physical, &properties);
  device->name = properties.deviceName;
  device->passedThrough = why;
  if (why.empty()) startScaling(*device, features);
  if (device->scaler) device->scaler->gpu.hasFormatLists = hasFormatLists;
  if (device->scaler && !asksForOnlyRealQueue(*info))
    device->folded = std::make_unique<FoldedQueues>(*device, *out, device->vk);
  if (why.empty() && !device->scaler && !asksForOnlyRealQueue(*info)) {
    // The device was created with only the real queue. Without a scaler there is no replay, and so no way to run the
    // work of the other queues that the program asked for.
    control::say("the device can't be made: " + device->passedThrough);
    device->vk.vkDestroyDevice(*out, allocator);
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  }
  if (!device->scaler) control::say("nothing is scaled on " + device->name + ": " + device->passedThrough);
  device->pacing.emplace(device->handles(), device->vk, pacing);
  device->link.emplace([&made = *device] { return made.status(); });
  device->applySettings();
  ByLoaderKey<Device>::all().add(*out, std::move(device));
  return result;
}

VKAPI_ATTR void VKAPI_CALL destroyDevice(VkDevice handle, const VkAllocationCallbacks* allocator) {
  if (handle == VK_NULL_HANDLE) return;
  std::unique_ptr device = ByLoaderKey<Device>::all().take(handle);
  const PFN_vkDestroyDevice destroy = device->vk.vkDestroyDevice;
  device->vk.vkDeviceWaitIdle(handle);  // the program can't have waited for the layer's own submissions
  device.reset();
  destroy(handle, allocator);
}

}  // namespace renderscale::layer

#include "layer/entry/instance.hpp"

#include "layer/pacing/offers.hpp"
#include "layer/replay/state.hpp"

namespace renderscale::layer {
namespace {

/// Implements a Vulkan function that is called once for a count and again for the items.
template <class T>
VkResult giveList(std::span<const T> items, uint32_t* count, T* out) {
  *count = out != nullptr ? std::min(*count, countOf(items)) : countOf(items);
  if (out != nullptr) std::copy_n(items.begin(), *count, out);
  return *count < items.size() ? VK_INCOMPLETE : VK_SUCCESS;
}

/// The loader adds the hidden extensions of our manifest to the driver's list, where the driver lacks them. The
/// manifest gives them version 0, which tells them apart.
bool isOnlyInManifest(const VkExtensionProperties& extension) { return extension.specVersion == 0; }

std::vector<VkExtensionProperties> offeredExtensions(const Instance& instance, VkPhysicalDevice physical) {
  auto extensions = driversExtensions(instance.vk, physical);
  std::erase_if(extensions, isOnlyInManifest);
  if (instance.obstacle(physical) == nullptr)
    std::erase_if(extensions, [](const auto& each) { return supportFor(each.extensionName) == Support::Hidden; });
  offerPacing(extensions);
  return extensions;
}

VKAPI_ATTR VkResult VKAPI_CALL enumerateExtensions(VkPhysicalDevice physical, const char* layer, uint32_t* count,
                                                   VkExtensionProperties* out) {
  const Instance& instance = instanceOf(physical);
  if (layer != nullptr && std::string_view(layer).starts_with("VK_LAYER_RENDERSCALE_scale"))
    return giveList<VkExtensionProperties>({}, count, out);
  if (layer != nullptr && *layer != '\0')
    return instance.vk.vkEnumerateDeviceExtensionProperties(physical, layer, count, out);
  return giveList<VkExtensionProperties>(offeredExtensions(instance, physical), count, out);
}

void lowerProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties& properties) {
  constexpr uint32_t kLeastSets = 4;
  if (instanceOf(physical).obstacle(physical) != nullptr) return;
  if (VK_API_VERSION_MINOR(properties.apiVersion) > 3)
    properties.apiVersion = VK_MAKE_API_VERSION(0, 1, 3, VK_HEADER_VERSION);
  VkPhysicalDeviceLimits& limits = properties.limits;
  limits.maxBoundDescriptorSets = std::clamp(limits.maxBoundDescriptorSets - 1, kLeastSets, kMostSets);
  limits.maxViewports = std::min(limits.maxViewports, kMostViewports);
  limits.maxPushConstantsSize = std::min(limits.maxPushConstantsSize, kMostConstantBytes);
}

VKAPI_ATTR void VKAPI_CALL getProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties* out) {
  instanceOf(physical).vk.vkGetPhysicalDeviceProperties(physical, out);
  lowerProperties(physical, *out);
}

VKAPI_ATTR void VKAPI_CALL getProperties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2* out) {
  instanceOf(physical).vk.vkGetPhysicalDeviceProperties2(physical, out);
  lowerProperties(physical, out->properties);
}

VKAPI_ATTR void VKAPI_CALL getFeatures2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2* out) {
  getFeaturesWithPacing(instanceOf(physical).vk, physical, out);
}

VKAPI_ATTR VkResult VKAPI_CALL getCapabilities2(VkPhysicalDevice physical, const VkPhysicalDeviceSurfaceInfo2KHR* info,
                                                VkSurfaceCapabilities2KHR* out) {
  return getCapabilitiesWithPacing(instanceOf(physical).vk, physical, info, out);
}

VkQueueFlags& flagsOf(VkQueueFamilyProperties& family) { return family.queueFlags; }
VkQueueFlags& flagsOf(VkQueueFamilyProperties2& family) { return family.queueFamilyProperties.queueFlags; }

/// All work runs on the one real queue, so each family reports only the capabilities that the real queue has too.
template <class Family, class Get>
void getFamilies(Get get, VkPhysicalDevice physical, uint32_t* count, Family* out) {
  get(physical, count, out);
  if (out == nullptr || instanceOf(physical).obstacle(physical) != nullptr) return;
  for (Family& family : std::span(out, *count)) flagsOf(family) &= flagsOf(out[kQueueFamily]) | VK_QUEUE_TRANSFER_BIT;
}

VKAPI_ATTR void VKAPI_CALL getQueueFamilies(VkPhysicalDevice physical, uint32_t* count, VkQueueFamilyProperties* out) {
  getFamilies(instanceOf(physical).vk.vkGetPhysicalDeviceQueueFamilyProperties, physical, count, out);
}

VKAPI_ATTR void VKAPI_CALL getQueueFamilies2(VkPhysicalDevice physical, uint32_t* count,
                                             VkQueueFamilyProperties2* out) {
  getFamilies(instanceOf(physical).vk.vkGetPhysicalDeviceQueueFamilyProperties2, physical, count, out);
}

VKAPI_ATTR void VKAPI_CALL destroyInstance(VkInstance handle, const VkAllocationCallbacks* allocator) {
  if (handle != VK_NULL_HANDLE) ByLoaderKey<Instance>::all().take(handle)->vk.vkDestroyInstance(handle, allocator);
}

}  // namespace

bool Instance::lacksHidden(VkPhysicalDevice physical, std::span<const char* const> extensions) const {
  return std::ranges::any_of(driversExtensions(vk, physical), [&](const VkExtensionProperties& each) {
    return isOnlyInManifest(each) && std::ranges::count(extensions, std::string_view(each.extensionName)) != 0;
  });
}

const char* Instance::obstacle(VkPhysicalDevice physical) const {
  constexpr VkQueueFlags kNeeded = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  VkPhysicalDeviceProperties properties;
  vk.vkGetPhysicalDeviceProperties(physical, &properties);
  if (properties.apiVersion < VK_API_VERSION_1_1) return "its driver lacks Vulkan 1.1";
  const auto families = listOf<VkQueueFamilyProperties>(vk.vkGetPhysicalDeviceQueueFamilyProperties, physical);
  if (families.empty() || (families[kQueueFamily].queueFlags & kNeeded) != kNeeded)
    return "its first queue doesn't do both graphics and compute";
  return nullptr;
}

VKAPI_ATTR VkResult VKAPI_CALL createInstance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                                              VkInstance* out) {
  const PFN_vkGetInstanceProcAddr getProcAddr =
      takeLink<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
          ->pfnNextGetInstanceProcAddr;
  // The runtime needs Vulkan 1.1, which changes nothing for a program of 1.0.
  auto application = info->pApplicationInfo != nullptr ? *info->pApplicationInfo : typed(VkApplicationInfo{});
  application.apiVersion = std::max(application.apiVersion, VK_API_VERSION_1_1);
  VkInstanceCreateInfo changed = *info;
  changed.pApplicationInfo = &application;
  const auto create = reinterpret_cast<PFN_vkCreateInstance>(getProcAddr(VK_NULL_HANDLE, "vkCreateInstance"));
  const VkResult result = create(&changed, allocator, out);
  if (result == VK_SUCCESS)
    ByLoaderKey<Instance>::all().add(*out, std::make_unique<Instance>(Instance{*out, getProcAddr}));
  return result;
}

PFN_vkVoidFunction instanceFunction(std::string_view name) {
  const std::array functions{RENDERSCALE_FUNCTION(vkDestroyInstance, destroyInstance),
                             RENDERSCALE_FUNCTION(vkEnumerateDeviceExtensionProperties, enumerateExtensions),
                             RENDERSCALE_FUNCTION(vkGetPhysicalDeviceFeatures2, getFeatures2),
                             RENDERSCALE_FUNCTION(vkGetPhysicalDeviceSurfaceCapabilities2KHR, getCapabilities2),
                             RENDERSCALE_FUNCTION(vkGetPhysicalDeviceProperties, getProperties),
                             RENDERSCALE_FUNCTION(vkGetPhysicalDeviceProperties2, getProperties2),
                             RENDERSCALE_FUNCTION(vkGetPhysicalDeviceQueueFamilyProperties, getQueueFamilies),
                             RENDERSCALE_FUNCTION(vkGetPhysicalDeviceQueueFamilyProperties2, getQueueFamilies2)};
  return findFunction(functions, name);
}

}  // namespace renderscale::layer

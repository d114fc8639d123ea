#include "layer/pacing/offers.hpp"

#include <algorithm>
#include <optional>

namespace renderscale::layer {
namespace {

/// Unlinks the T from the program's own pNext chain, so that the driver doesn't see it. The destructor restores it.
template <class T>
class Withheld {
public:
  explicit Withheld(void* head) {
    for (before_ = static_cast<VkBaseOutStructure*>(head); before_->pNext != nullptr; before_ = before_->pNext) {
      if (before_->pNext->sType != kTypeOf<T>) continue;
      taken_ = before_->pNext;
      before_->pNext = taken_->pNext;
      return;
    }
  }
  Withheld(const Withheld&) = delete;
  Withheld& operator=(const Withheld&) = delete;
  ~Withheld() {
    if (taken_ != nullptr) before_->pNext = taken_;
  }

  /// Returns the unlinked structure, or null if the chain had no T.
  [[nodiscard]] T* get() const { return reinterpret_cast<T*>(taken_); }

private:
  VkBaseOutStructure* before_ = nullptr;
  VkBaseOutStructure* taken_ = nullptr;
};

template <class Features>
bool hasFeature(const void* chain, VkBool32 Features::*feature) {
  const auto* features = findIn<Features>(chain);
  return features != nullptr && features->*feature;
}

/// Enables a feature in a copy of the chain. Returns false if its structure comes after one that editIn() can't copy.
template <class Features>
bool enableFeature(const void*& chain, VkBool32 Features::*feature, Arena& arena) {
  if (hasFeature(chain, feature)) return true;
  if (findIn<Features>(chain) == nullptr) chain = arena.add(Features{kTypeOf<Features>, const_cast<void*>(chain)});
  Features* features = editIn<Features>(chain, arena);
  if (features != nullptr) features->*feature = VK_TRUE;
  return features != nullptr;
}

template <class Features>
bool driverHas(const InstanceFunctions& vk, VkPhysicalDevice physical, const char* extension,
               VkBool32 Features::*feature) {
  VkPhysicalDeviceProperties properties;
  vk.vkGetPhysicalDeviceProperties(physical, &properties);
  if (properties.apiVersion < VK_API_VERSION_1_1 || !lists(driversExtensions(vk, physical), extension)) return false;
  auto features = typed(Features{});
  auto all = typed(VkPhysicalDeviceFeatures2{.pNext = &features});
  vk.vkGetPhysicalDeviceFeatures2(physical, &all);
  return features.*feature;
}

}  // namespace

void offerPacing(std::vector<VkExtensionProperties>& extensions) {
  if (!lists(extensions, VK_KHR_SWAPCHAIN_EXTENSION_NAME)) return;
  const auto offer = [&](const VkExtensionProperties& extension) {
    std::erase_if(extensions, [&](const auto& each) { return lists({&each, 1}, extension.extensionName); });
    extensions.push_back(extension);
  };
  offer({VK_AMD_ANTI_LAG_EXTENSION_NAME, 1});
  // VK_NV_low_latency2 depends on timeline semaphores and on VK_KHR_present_id. The layer can offer the latter on any
  // driver, since a present's id does nothing unless something waits for it.
  if (!lists(extensions, VK_KHR_TIMELINE_SEMAPHORE_EXTENSION_NAME)) return;
  offer({VK_KHR_PRESENT_ID_EXTENSION_NAME, 1});
  offer({VK_NV_LOW_LATENCY_2_EXTENSION_NAME, 2});
}

void getFeaturesWithPacing(const InstanceFunctions& vk, VkPhysicalDevice physical, VkPhysicalDeviceFeatures2* out) {
  const Withheld<VkPhysicalDeviceAntiLagFeaturesAMD> antiLag(out);
  const Withheld<VkPhysicalDevicePresentIdFeaturesKHR> id(out);
  vk.vkGetPhysicalDeviceFeatures2(physical, out);
  if (antiLag.get() == nullptr && id.get() == nullptr) return;
  auto extensions = driversExtensions(vk, physical);
  offerPacing(extensions);
  if (antiLag.get() != nullptr) antiLag.get()->antiLag = lists(extensions, VK_AMD_ANTI_LAG_EXTENSION_NAME);
  if (id.get() != nullptr) id.get()->presentId = lists(extensions, VK_KHR_PRESENT_ID_EXTENSION_NAME);
}

VkResult getCapabilitiesWithPacing(const InstanceFunctions& vk, VkPhysicalDevice physical,
                                   const VkPhysicalDeviceSurfaceInfo2KHR* info, VkSurfaceCapabilities2KHR* out) {
  const Withheld<VkLatencySurfaceCapabilitiesNV> withheld(out);
  const VkResult result = vk.vkGetPhysicalDeviceSurfaceCapabilities2KHR(physical, info, out);
  VkLatencySurfaceCapabilitiesNV* paced = withheld.get();
  if (result != VK_SUCCESS || paced == nullptr) return result;
  const VkResult listed = vk.vkGetPhysicalDeviceSurfacePresentModesKHR(physical, info->surface,
                                                                       &paced->presentModeCount, paced->pPresentModes);
  return std::min(listed, VK_SUCCESS);
}

PacingFeatures enablePacing(const InstanceFunctions& vk, VkPhysicalDevice physical, VkDeviceCreateInfo& info,
                            Arena& arena) {
  const auto take = [&](const char* extension) { return setEnabled(info, extension, false, arena); };
  const bool presents = enables(info, VK_KHR_SWAPCHAIN_EXTENSION_NAME);
  using Ids = VkPhysicalDevicePresentIdFeaturesKHR;
  using Wait = VkPhysicalDevicePresentWaitFeaturesKHR;
  const bool driverHasIds = driverHas(vk, physical, VK_KHR_PRESENT_ID_EXTENSION_NAME, &Ids::presentId);
  PacingFeatures features{.programHasIds = hasFeature(info.pNext, &Ids::presentId)};

  features.antiLag = take(VK_AMD_ANTI_LAG_EXTENSION_NAME);
  features.lowLatency = take(VK_NV_LOW_LATENCY_2_EXTENSION_NAME);
  removeFrom<VkPhysicalDeviceAntiLagFeaturesAMD>(info.pNext, arena);
  if (!driverHasIds) {
    features.driverLacksIds = true;
    take(VK_KHR_PRESENT_ID_EXTENSION_NAME);
    take(VK_KHR_PRESENT_WAIT_EXTENSION_NAME);  // it depends on VK_KHR_present_id
    removeFrom<Ids>(info.pNext, arena);
  }
#ifdef VK_KHR_present_wait2
  features.programHasIds |= hasFeature(info.pNext, &VkPhysicalDevicePresentId2FeaturesKHR::presentId2);
  features.presentWait2 = hasFeature(info.pNext, &VkPhysicalDevicePresentWait2FeaturesKHR::presentWait2);
#endif

  if (presents && driverHasIds && driverHas(vk, physical, VK_KHR_PRESENT_WAIT_EXTENSION_NAME, &Wait::presentWait)) {
    setEnabled(info, VK_KHR_PRESENT_ID_EXTENSION_NAME, true, arena);
    setEnabled(info, VK_KHR_PRESENT_WAIT_EXTENSION_NAME, true, arena);
    features.presentWait =
        enableFeature(info.pNext, &Ids::presentId, arena) && enableFeature(info.pNext, &Wait::presentWait, arena);
  }
  return features;
}

VkResult createPacedDevice(PFN_vkCreateDevice create, const PacingFeatures& features, VkPhysicalDevice physical,
                           VkDeviceCreateInfo info, const VkAllocationCallbacks* allocator, VkDevice* out) {
  // enablePacing() can't remove these structures if they come after one that it can't copy. The driver would then
  // refuse the device, so they are unlinked from the program's own chain for this call.
  const Withheld<VkPhysicalDeviceAntiLagFeaturesAMD> antiLag(&info);
  std::optional<Withheld<VkPhysicalDevicePresentIdFeaturesKHR>> ids;
  if (features.driverLacksIds) ids.emplace(&info);
  return create(physical, &info, allocator, out);
}

}  // namespace renderscale::layer

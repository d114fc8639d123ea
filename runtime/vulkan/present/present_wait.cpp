#include "runtime/vulkan/present/present_wait.hpp"

#include <cstring>

namespace renderscale::vulkan {

#ifdef VK_KHR_present_wait2

static_assert(sizeof(VkPresentId2KHR) == sizeof(VkPresentIdKHR), "the two differ only in their types");
constexpr VkStructureType kSecondIdType = VK_STRUCTURE_TYPE_PRESENT_ID_2_KHR;

VkSwapchainCreateFlagsKHR presentWait2Flags(const Queue& queue, VkSurfaceKHR surface) {
  if (!queue.hasPresentWait2()) return 0;
  const auto query = reinterpret_cast<PFN_vkGetPhysicalDeviceSurfaceCapabilities2KHR>(
      queue.device.getInstanceProcAddr(queue.device.instance, "vkGetPhysicalDeviceSurfaceCapabilities2KHR"));
  VkSurfaceCapabilitiesPresentWait2KHR wait{VK_STRUCTURE_TYPE_SURFACE_CAPABILITIES_PRESENT_WAIT_2_KHR};
  VkSurfaceCapabilitiesPresentId2KHR id{VK_STRUCTURE_TYPE_SURFACE_CAPABILITIES_PRESENT_ID_2_KHR, &wait};
  VkSurfaceCapabilities2KHR all{VK_STRUCTURE_TYPE_SURFACE_CAPABILITIES_2_KHR, &id};
  const VkPhysicalDeviceSurfaceInfo2KHR info{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SURFACE_INFO_2_KHR, nullptr, surface};
  if (query == nullptr || query(queue.device.physical, &info, &all) != VK_SUCCESS) return 0;
  if (!id.presentId2Supported || !wait.presentWait2Supported) return 0;
  return VK_SWAPCHAIN_CREATE_PRESENT_ID_2_BIT_KHR | VK_SWAPCHAIN_CREATE_PRESENT_WAIT_2_BIT_KHR;
}

#else

constexpr VkStructureType kSecondIdType = VK_STRUCTURE_TYPE_MAX_ENUM;

VkSwapchainCreateFlagsKHR presentWait2Flags(const Queue& /*queue*/, VkSurfaceKHR /*surface*/) { return 0; }

#endif

PresentWait::PresentWait(const Queue& queue, VkSwapchainKHR swapchain, bool createdForSecond)
    : device_(queue.device.handle), swapchain_(swapchain) {
  if (kSecondIdType != VK_STRUCTURE_TYPE_MAX_ENUM && createdForSecond && queue.hasPresentWait2()) {
    second_ = queue.vk.vkGetDeviceProcAddr(device_, "vkWaitForPresent2KHR");
  }
  if (queue.hasPresentWait()) first_ = queue.vk.vkWaitForPresentKHR;
}

VkStructureType PresentWait::idType() const {
  return second_ != nullptr ? kSecondIdType : VK_STRUCTURE_TYPE_PRESENT_ID_KHR;
}

std::optional<uint64_t> PresentWait::hostsId(const VkPresentInfoKHR& info, size_t index) const {
  std::optional<uint64_t> id;
  for (auto* link = static_cast<const VkBaseInStructure*>(info.pNext); link != nullptr; link = link->pNext) {
    if (link->sType == idType()) {
      VkPresentIdKHR ids;
      std::memcpy(&ids, static_cast<const void*>(link), sizeof ids);
      return ids.pPresentIds != nullptr ? ids.pPresentIds[index] : 0;
    }
    if (link->sType == VK_STRUCTURE_TYPE_PRESENT_ID_KHR || link->sType == kSecondIdType) id = 0;
  }
  return id;
}

VkPresentIdKHR PresentWait::link(std::span<const uint64_t> ids, const void* next) const {
  return {idType(), next, static_cast<uint32_t>(ids.size()), ids.data()};
}

VkResult PresentWait::wait(uint64_t id, Duration timeout) const {
  const auto nanoseconds = static_cast<uint64_t>(timeout.count());
#ifdef VK_KHR_present_wait2
  const VkPresentWait2InfoKHR info{VK_STRUCTURE_TYPE_PRESENT_WAIT_2_INFO_KHR, nullptr, id, nanoseconds};
  if (second_ != nullptr) return reinterpret_cast<PFN_vkWaitForPresent2KHR>(second_)(device_, swapchain_, &info);
#endif
  return first_(device_, swapchain_, id, nanoseconds);
}

}  // namespace renderscale::vulkan

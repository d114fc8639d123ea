// The types of VK_AMD_anti_lag and VK_NV_low_latency2 that we use, for Vulkan headers that are older than those.
#pragma once

#include <vulkan/vulkan_core.h>

// NOLINTBEGIN(readability-identifier-naming): the names are Vulkan's

#ifndef VK_AMD_anti_lag
#define VK_AMD_ANTI_LAG_EXTENSION_NAME "VK_AMD_anti_lag"
inline constexpr VkStructureType VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ANTI_LAG_FEATURES_AMD{VkStructureType(1000476000)},
    VK_STRUCTURE_TYPE_ANTI_LAG_DATA_AMD{VkStructureType(1000476001)},
    VK_STRUCTURE_TYPE_ANTI_LAG_PRESENTATION_INFO_AMD{VkStructureType(1000476002)};

enum VkAntiLagModeAMD : int32_t { VK_ANTI_LAG_MODE_ON_AMD = 1, VK_ANTI_LAG_MODE_OFF_AMD };
enum VkAntiLagStageAMD : int32_t { VK_ANTI_LAG_STAGE_INPUT_AMD, VK_ANTI_LAG_STAGE_PRESENT_AMD };

struct VkPhysicalDeviceAntiLagFeaturesAMD {
  VkStructureType sType;
  void* pNext;
  VkBool32 antiLag;
};
struct VkAntiLagPresentationInfoAMD {
  VkStructureType sType;
  void* pNext;
  VkAntiLagStageAMD stage;
  uint64_t frameIndex;
};
struct VkAntiLagDataAMD {
  VkStructureType sType;
  const void* pNext;
  VkAntiLagModeAMD mode;
  uint32_t maxFPS;
  const VkAntiLagPresentationInfoAMD* pPresentationInfo;
};

using PFN_vkAntiLagUpdateAMD = void(VKAPI_PTR*)(VkDevice, const VkAntiLagDataAMD*);
#endif

#ifndef VK_NV_low_latency2
#define VK_NV_LOW_LATENCY_2_EXTENSION_NAME "VK_NV_low_latency2"
inline constexpr VkStructureType VK_STRUCTURE_TYPE_LATENCY_SLEEP_MODE_INFO_NV{VkStructureType(1000505000)},
    VK_STRUCTURE_TYPE_LATENCY_SLEEP_INFO_NV{VkStructureType(1000505001)},
    VK_STRUCTURE_TYPE_SET_LATENCY_MARKER_INFO_NV{VkStructureType(1000505002)},
    VK_STRUCTURE_TYPE_GET_LATENCY_MARKER_INFO_NV{VkStructureType(1000505003)},
    VK_STRUCTURE_TYPE_LATENCY_TIMINGS_FRAME_REPORT_NV{VkStructureType(1000505004)},
    VK_STRUCTURE_TYPE_SWAPCHAIN_LATENCY_CREATE_INFO_NV{VkStructureType(1000505007)},
    VK_STRUCTURE_TYPE_LATENCY_SURFACE_CAPABILITIES_NV{VkStructureType(1000505008)};

enum VkLatencyMarkerNV : int32_t {
  VK_LATENCY_MARKER_SIMULATION_START_NV,
  VK_LATENCY_MARKER_SIMULATION_END_NV,
  VK_LATENCY_MARKER_RENDERSUBMIT_START_NV,
  VK_LATENCY_MARKER_RENDERSUBMIT_END_NV,
  VK_LATENCY_MARKER_PRESENT_START_NV,
  VK_LATENCY_MARKER_PRESENT_END_NV,
  VK_LATENCY_MARKER_INPUT_SAMPLE_NV,
};

struct VkLatencySleepModeInfoNV {
  VkStructureType sType;
  const void* pNext;
  VkBool32 lowLatencyMode, lowLatencyBoost;
  uint32_t minimumIntervalUs;
};
struct VkLatencySleepInfoNV {
  VkStructureType sType;
  const void* pNext;
  VkSemaphore signalSemaphore;
  uint64_t value;
};
struct VkSetLatencyMarkerInfoNV {
  VkStructureType sType;
  const void* pNext;
  uint64_t presentID;
  VkLatencyMarkerNV marker;
};
struct VkLatencyTimingsFrameReportNV {
  VkStructureType sType;
  void* pNext;
  uint64_t presentID, inputSampleTimeUs;
  uint64_t simStartTimeUs, simEndTimeUs;
  uint64_t renderSubmitStartTimeUs, renderSubmitEndTimeUs;
  uint64_t presentStartTimeUs, presentEndTimeUs;
  uint64_t driverStartTimeUs, driverEndTimeUs;
  uint64_t osRenderQueueStartTimeUs, osRenderQueueEndTimeUs;
  uint64_t gpuRenderStartTimeUs, gpuRenderEndTimeUs;
};
struct VkGetLatencyMarkerInfoNV {
  VkStructureType sType;
  const void* pNext;
  uint32_t timingCount;
  VkLatencyTimingsFrameReportNV* pTimings;
};
struct VkSwapchainLatencyCreateInfoNV {
  VkStructureType sType;
  const void* pNext;
  VkBool32 latencyModeEnable;
};
struct VkLatencySurfaceCapabilitiesNV {
  VkStructureType sType;
  const void* pNext;
  uint32_t presentModeCount;
  VkPresentModeKHR* pPresentModes;
};
struct VkOutOfBandQueueTypeInfoNV;

using PFN_vkSetLatencySleepModeNV = VkResult(VKAPI_PTR*)(VkDevice, VkSwapchainKHR, const VkLatencySleepModeInfoNV*);
using PFN_vkLatencySleepNV = VkResult(VKAPI_PTR*)(VkDevice, VkSwapchainKHR, const VkLatencySleepInfoNV*);
using PFN_vkSetLatencyMarkerNV = void(VKAPI_PTR*)(VkDevice, VkSwapchainKHR, const VkSetLatencyMarkerInfoNV*);
using PFN_vkGetLatencyTimingsNV = void(VKAPI_PTR*)(VkDevice, VkSwapchainKHR, VkGetLatencyMarkerInfoNV*);
using PFN_vkQueueNotifyOutOfBandNV = void(VKAPI_PTR*)(VkQueue, const VkOutOfBandQueueTypeInfoNV*);
#endif

// NOLINTEND(readability-identifier-naming)

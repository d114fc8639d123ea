#include "renderer.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "layer/pacing/latency_types.hpp"

#define LOAD(name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device_, #name))
#define CHECK(call) \
  if (const VkResult result = call; result < 0) throw std::runtime_error(#call " gave " + std::to_string(result))

namespace plain {

Renderer::Renderer(Markers markers, VkPresentModeKHR mode) : markers_(markers) {
  createInstance();
  createDevice();
  createSwapchain(mode);
  createBuffer();
  wakeUp_ = createSemaphore(VK_SEMAPHORE_TYPE_TIMELINE);
  for (Slot& slot : slots_) slot = createSlot();
}

Renderer::~Renderer() {
  vkDeviceWaitIdle(device_);
  for (const Slot& slot : slots_) {
    vkDestroyCommandPool(device_, slot.pool, nullptr);
    for (VkSemaphore semaphore : {slot.acquired, slot.rendered}) vkDestroySemaphore(device_, semaphore, nullptr);
    vkDestroyFence(device_, slot.finished, nullptr);
  }
  vkDestroySemaphore(device_, wakeUp_, nullptr);
  vkDestroyBuffer(device_, buffer_, nullptr);
  vkFreeMemory(device_, memory_, nullptr);
  vkDestroySwapchainKHR(device_, swapchain_, nullptr);
  vkDestroyDevice(device_, nullptr);
  vkDestroySurfaceKHR(instance_, surface_, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

void Renderer::createInstance() {
  const std::array extensions{VK_KHR_SURFACE_EXTENSION_NAME, VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME,
                              VK_KHR_GET_SURFACE_CAPABILITIES_2_EXTENSION_NAME};
  const char* layer = "VK_LAYER_RENDERSCALE_null_display";
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = 1,
                                  .ppEnabledLayerNames = &layer,
                                  .enabledExtensionCount = extensions.size(),
                                  .ppEnabledExtensionNames = extensions.data()};
  CHECK(vkCreateInstance(&info, nullptr, &instance_));
  const VkHeadlessSurfaceCreateInfoEXT surface{VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
  CHECK(vkCreateHeadlessSurfaceEXT(instance_, &surface, nullptr, &surface_));
  uint32_t count = 1;
  CHECK(vkEnumeratePhysicalDevices(instance_, &count, &physical_));
  if (count == 0) throw std::runtime_error("there is no Vulkan device");
  vkGetPhysicalDeviceProperties(physical_, &properties_);
}

void Renderer::createDevice() {
  std::vector extensions{VK_KHR_SWAPCHAIN_EXTENSION_NAME};
  VkPhysicalDeviceVulkan12Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                            .timelineSemaphore = VK_TRUE};
  VkPhysicalDeviceAntiLagFeaturesAMD antiLag{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ANTI_LAG_FEATURES_AMD};
  VkPhysicalDevicePresentIdFeaturesKHR presentId{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRESENT_ID_FEATURES_KHR};
  // As in a game that is newer than the layer, the features follow a structure of a type that nobody knows yet.
  VkBaseOutStructure future{static_cast<VkStructureType>(1999999000),
                            reinterpret_cast<VkBaseOutStructure*>(&presentId)};
  if (markers_ == Markers::Amd) {
    extensions.push_back(VK_AMD_ANTI_LAG_EXTENSION_NAME);
    features.pNext = &antiLag;
  } else if (markers_ == Markers::Nvidia) {
    extensions.insert(extensions.end(), {VK_NV_LOW_LATENCY_2_EXTENSION_NAME, VK_KHR_PRESENT_ID_EXTENSION_NAME});
    features.pNext = &future;
  }
  VkPhysicalDeviceFeatures2 offered{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, features.pNext};
  vkGetPhysicalDeviceFeatures2(physical_, &offered);
  if (markers_ != Markers::None && !antiLag.antiLag && !presentId.presentId) {
    throw std::runtime_error("the device has no such markers");
  }
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  CHECK(vkCreateDevice(physical_, &info, nullptr, &device_));
  vkGetDeviceQueue(device_, 0, 0, &queue_);
}

void Renderer::createSwapchain(VkPresentModeKHR presentMode) {
  VkSwapchainCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                .surface = surface_,
                                .minImageCount = kFramesInFlight + 1,
                                .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
                                .imageExtent = {64, 64},
                                .imageArrayLayers = 1,
                                .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                                .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                .presentMode = presentMode};
  const VkSwapchainLatencyCreateInfoNV latency{VK_STRUCTURE_TYPE_SWAPCHAIN_LATENCY_CREATE_INFO_NV, nullptr, VK_TRUE};
  if (markers_ == Markers::Nvidia) {
    VkPresentModeKHR mode = VK_PRESENT_MODE_MAX_ENUM_KHR;
    VkLatencySurfaceCapabilitiesNV modes{VK_STRUCTURE_TYPE_LATENCY_SURFACE_CAPABILITIES_NV, nullptr, 1, &mode};
    VkSurfaceCapabilities2KHR all{VK_STRUCTURE_TYPE_SURFACE_CAPABILITIES_2_KHR, &modes};
    const VkPhysicalDeviceSurfaceInfo2KHR surface{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SURFACE_INFO_2_KHR, nullptr,
                                                  surface_};
    CHECK(vkGetPhysicalDeviceSurfaceCapabilities2KHR(physical_, &surface, &all));
    if (mode == VK_PRESENT_MODE_MAX_ENUM_KHR) throw std::runtime_error("the surface has no such markers");
    info.pNext = &latency;
  }
  CHECK(vkCreateSwapchainKHR(device_, &info, nullptr, &swapchain_));
  uint32_t count = info.minImageCount;
  std::vector<VkImage> images(count);
  CHECK(vkGetSwapchainImagesKHR(device_, swapchain_, &count, nullptr));
  CHECK(vkGetSwapchainImagesKHR(device_, swapchain_, &count, images.data()));
}

/// Large enough that a step takes about a tenth of a millisecond.
void Renderer::createBuffer() {
  const VkDeviceSize mebibytes = properties_.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 8 : 256;
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = mebibytes << 20,
                                .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  CHECK(vkCreateBuffer(device_, &info, nullptr, &buffer_));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_, buffer_, &needs);
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
  uint32_t local = 0;
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if (memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) local |= 1U << type;
  }
  const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size,
                                        static_cast<uint32_t>(std::countr_zero(needs.memoryTypeBits & local))};
  CHECK(vkAllocateMemory(device_, &allocation, nullptr, &memory_));
  CHECK(vkBindBufferMemory(device_, buffer_, memory_, 0));
}

Renderer::Slot Renderer::createSlot() const {
  Slot slot{.acquired = createSemaphore(VK_SEMAPHORE_TYPE_BINARY),
            .rendered = createSemaphore(VK_SEMAPHORE_TYPE_BINARY)};
  const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  CHECK(vkCreateCommandPool(device_, &pool, nullptr, &slot.pool));
  const VkCommandBufferAllocateInfo commands{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = slot.pool, .commandBufferCount = 1};
  CHECK(vkAllocateCommandBuffers(device_, &commands, &slot.commands));
  const VkFenceCreateInfo fence{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  CHECK(vkCreateFence(device_, &fence, nullptr, &slot.finished));
  return slot;
}

VkSemaphore Renderer::createSemaphore(VkSemaphoreType type) const {
  const VkSemaphoreTypeCreateInfo typed{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr, type};
  const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &typed};
  VkSemaphore semaphore = VK_NULL_HANDLE;
  CHECK(vkCreateSemaphore(device_, &info, nullptr, &semaphore));
  return semaphore;
}

void Renderer::record(uint64_t frame, uint32_t steps) {
  const Slot& slot = slots_[frame % kFramesInFlight];
  CHECK(vkResetFences(device_, 1, &slot.finished));
  CHECK(vkResetCommandPool(device_, slot.pool, 0));
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  CHECK(vkBeginCommandBuffer(slot.commands, &begin));
  const VkMemoryBarrier inTurn{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_TRANSFER_WRITE_BIT};
  for (uint32_t step = 0; step < steps; ++step) {
    vkCmdPipelineBarrier(slot.commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 1, &inTurn,
                         0, nullptr, 0, nullptr);
    vkCmdFillBuffer(slot.commands, buffer_, 0, VK_WHOLE_SIZE, step + 1);
  }
  CHECK(vkEndCommandBuffer(slot.commands));
}

void Renderer::submit(uint64_t frame) {
  Slot& slot = slots_[frame % kFramesInFlight];
  CHECK(vkAcquireNextImageKHR(device_, swapchain_, UINT64_MAX, slot.acquired, VK_NULL_HANDLE, &slot.image));
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
  const VkSubmitInfo info{
      VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 1, &slot.acquired, &stage, 1, &slot.commands, 1, &slot.rendered};
  CHECK(vkQueueSubmit(queue_, 1, &info, slot.finished));
}

void Renderer::present(uint64_t frame) {
  const Slot& slot = slots_[frame % kFramesInFlight];
  const uint64_t id = frame + 1;
  const VkPresentIdKHR ids{VK_STRUCTURE_TYPE_PRESENT_ID_KHR, nullptr, 1, &id};
  const VkPresentInfoKHR info{VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                              markers_ == Markers::Nvidia ? &ids : nullptr,
                              1,
                              &slot.rendered,
                              1,
                              &swapchain_,
                              &slot.image};
  markPresent(frame);
  CHECK(vkQueuePresentKHR(queue_, &info));
}

void Renderer::waitFor(uint64_t frame) {
  CHECK(vkWaitForFences(device_, 1, &slots_[frame % kFramesInFlight].finished, VK_TRUE, UINT64_MAX));
}

bool Renderer::isFinished(uint64_t frame) const {
  return vkGetFenceStatus(device_, slots_[frame % kFramesInFlight].finished) == VK_SUCCESS;
}

void Renderer::markInput(uint64_t frame, uint32_t frameRateLimit) {
  const uint64_t id = frame + 1;
  if (markers_ == Markers::Amd) {
    const VkAntiLagPresentationInfoAMD stage{VK_STRUCTURE_TYPE_ANTI_LAG_PRESENTATION_INFO_AMD, nullptr,
                                             VK_ANTI_LAG_STAGE_INPUT_AMD, id};
    const VkAntiLagDataAMD data{VK_STRUCTURE_TYPE_ANTI_LAG_DATA_AMD, nullptr, VK_ANTI_LAG_MODE_ON_AMD, frameRateLimit,
                                &stage};
    LOAD(vkAntiLagUpdateAMD)(device_, &data);
  } else if (markers_ == Markers::Nvidia) {
    const VkLatencySleepModeInfoNV mode{VK_STRUCTURE_TYPE_LATENCY_SLEEP_MODE_INFO_NV, nullptr, VK_TRUE, VK_FALSE,
                                        frameRateLimit > 0 ? 1'000'000 / frameRateLimit : 0};
    CHECK(LOAD(vkSetLatencySleepModeNV)(device_, swapchain_, &mode));
    const VkLatencySleepInfoNV sleep{VK_STRUCTURE_TYPE_LATENCY_SLEEP_INFO_NV, nullptr, wakeUp_, id};
    CHECK(LOAD(vkLatencySleepNV)(device_, swapchain_, &sleep));
    const VkSemaphoreWaitInfo wait{VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &wakeUp_, &id};
    CHECK(vkWaitSemaphores(device_, &wait, UINT64_MAX));
    for (const auto marker : {VK_LATENCY_MARKER_SIMULATION_START_NV, VK_LATENCY_MARKER_INPUT_SAMPLE_NV}) {
      const VkSetLatencyMarkerInfoNV info{VK_STRUCTURE_TYPE_SET_LATENCY_MARKER_INFO_NV, nullptr, id, marker};
      LOAD(vkSetLatencyMarkerNV)(device_, swapchain_, &info);
    }
  }
}

void Renderer::markPresent(uint64_t frame) {
  if (markers_ == Markers::Amd) {
    const VkAntiLagPresentationInfoAMD stage{VK_STRUCTURE_TYPE_ANTI_LAG_PRESENTATION_INFO_AMD, nullptr,
                                             VK_ANTI_LAG_STAGE_PRESENT_AMD, frame + 1};
    const VkAntiLagDataAMD data{VK_STRUCTURE_TYPE_ANTI_LAG_DATA_AMD, nullptr, VK_ANTI_LAG_MODE_ON_AMD, 0, &stage};
    LOAD(vkAntiLagUpdateAMD)(device_, &data);
  } else if (markers_ == Markers::Nvidia) {
    const VkSetLatencyMarkerInfoNV info{VK_STRUCTURE_TYPE_SET_LATENCY_MARKER_INFO_NV, nullptr, frame + 1,
                                        VK_LATENCY_MARKER_PRESENT_START_NV};
    LOAD(vkSetLatencyMarkerNV)(device_, swapchain_, &info);
  }
}

uint32_t Renderer::reportedFrames() const {
  if (markers_ != Markers::Nvidia) return 0;
  VkGetLatencyMarkerInfoNV info{VK_STRUCTURE_TYPE_GET_LATENCY_MARKER_INFO_NV};
  LOAD(vkGetLatencyTimingsNV)(device_, swapchain_, &info);
  std::vector reports(info.timingCount,
                      VkLatencyTimingsFrameReportNV{VK_STRUCTURE_TYPE_LATENCY_TIMINGS_FRAME_REPORT_NV});
  info.pTimings = reports.data();
  LOAD(vkGetLatencyTimingsNV)(device_, swapchain_, &info);
  reports.resize(info.timingCount);
  return static_cast<uint32_t>(std::ranges::count_if(reports, [](const VkLatencyTimingsFrameReportNV& report) {
    return report.inputSampleTimeUs > 0 && report.gpuRenderEndTimeUs > report.inputSampleTimeUs;
  }));
}

}  // namespace plain

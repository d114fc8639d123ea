#include "layer/pacing/paced_device.hpp"

#include <array>
#include <utility>

namespace renderscale::layer {
namespace {

/// If the paced window hasn't presented for this long, another window may take its place.
constexpr Duration kWindowTimeout = std::chrono::milliseconds(500);

}  // namespace

PacedDevice::PacedDevice(const vulkan::Device& device, const DeviceFunctions& vk, PacingFeatures features)
    : device_(device), present_(vk.vkQueuePresentKHR), features_(features) {
  if (features.lowLatency) lowLatency_.emplace(starts_, pacer_, device.handle, vk.vkSignalSemaphore);
}

std::optional<Duration> PacedDevice::latency() const {
  if (!starts_.knowsInput()) return {};
  std::array<FrameTimings, 8> buffer;
  const bool shown = pacer_.status().signal == PacingSignal::PresentWait;
  std::optional<Duration> latest;
  for (const FrameTimings& frame : pacer_.timings(buffer)) {
    if (shown ? frame.displayed : frame.gpuFinished) latest = frame.latency();
  }
  return latest;
}

VkSwapchainCreateInfoKHR PacedDevice::beforeSwapchain(VkSwapchainCreateInfoKHR info, Arena& arena) {
  removeSwapchain(info.oldSwapchain);
  removeFrom<VkSwapchainLatencyCreateInfoNV>(info.pNext, arena);
  return info;
}

void PacedDevice::addSwapchain(VkSwapchainKHR swapchain, const VkSwapchainCreateInfoKHR& info) {
  Window window{.swapchain = swapchain, .mode = info.presentMode};
#ifdef VK_KHR_present_wait2
  window.presentWait2 = (info.flags & VK_SWAPCHAIN_CREATE_PRESENT_WAIT_2_BIT_KHR) != 0;
#endif
  const std::lock_guard lock(windowsMutex_);
  windows_[swapchain] = window;
}

void PacedDevice::removeSwapchain(VkSwapchainKHR swapchain) {
  if (swapchain == VK_NULL_HANDLE) return;
  if (paced().swapchain == swapchain) {
    const std::lock_guard lock(presenterMutex_);
    if (paced().swapchain == swapchain) pace({});
  }
  const std::lock_guard lock(windowsMutex_);
  windows_.erase(swapchain);
}

PacedDevice::Window PacedDevice::paced() const {
  const std::lock_guard lock(windowsMutex_);
  return paced_;
}

void PacedDevice::acquired(VkSwapchainKHR swapchain, Time since) {
  if (paced().swapchain == swapchain) pacer_.blockedSince(starts_.current(), since);
}

void PacedDevice::submitted(VkQueue queue) {
  if (paced().queue != queue) return;
  const std::unique_lock lock(presenterMutex_, std::try_to_lock);
  // A failure is ignored here, since the program's own next submit will report it.
  if (lock && presenter_ != nullptr && paced().queue == queue)
    static_cast<void>(presenter_->submittedPart(starts_.current()));
}

std::pair<VkResult, bool> PacedDevice::present(VkQueue queue, VkPresentInfoKHR info) {
  Arena arena;
  if (features_.driverLacksIds) removeFrom<VkPresentIdKHR>(info.pNext, arena);
  std::unique_lock lock(presenterMutex_, std::defer_lock);
  const std::optional<Window> window = choose(queue, info);
  if (!window || !lock.try_lock()) return {present_(queue, &info), false};
  if (*window != paced()) pace(*window);
  return {presentFrame(queue, info), true};
}

void PacedDevice::awaitNextFrame() {
  starts_.afterPresent();
  const std::lock_guard windows(windowsMutex_);
  lastPaced_ = pacer_.now();
}

std::optional<PacedDevice::Window> PacedDevice::choose(VkQueue queue, const VkPresentInfoKHR& info) {
  const std::lock_guard lock(windowsMutex_);
  const bool vacant = paced_.swapchain == VK_NULL_HANDLE || pacer_.now() - lastPaced_ > kWindowTimeout;
  std::optional<Window> chosen;
  for (uint32_t index = 0; index < info.swapchainCount; ++index) {
    const auto known = windows_.find(info.pSwapchains[index]);
    if (known == windows_.end()) continue;
    Window& window = known->second;
    window.queue = queue;
    if (const auto* modes = findIn<VkSwapchainPresentModeInfoEXT>(info.pNext))
      window.mode = modes->pPresentModes[index];
    if (window.swapchain == paced_.swapchain || (vacant && !chosen)) chosen = window;
  }
  return chosen;
}

void PacedDevice::pace(const Window& window) {
  if (presenter_ != nullptr) std::exchange(presenter_, nullptr)->setSwapchain(VK_NULL_HANDLE);
  if (window.swapchain != VK_NULL_HANDLE) {
    if (!presenters_.contains(window.queue)) {
      const vulkan::PresentQueue queue{
          .handle = window.queue, .presentWait = features_.presentWait, .presentWait2 = features_.presentWait2};
      presenters_.emplace(window.queue, vulkan::Presenter::create(device_, queue, pacer_));
    }
    if (auto& presenter = presenters_.at(window.queue)) {
      presenter_ = &*presenter;
      presenter_->setSwapchain(window.swapchain, window.mode,
                               {.presentWait2 = window.presentWait2, .keepsIds = features_.programHasIds});
    }
  }
  const std::lock_guard lock(windowsMutex_);
  paced_ = window;
}

VkResult PacedDevice::presentFrame(VkQueue queue, const VkPresentInfoKHR& info) {
  const FrameId frame = starts_.beforePresent();
  if (frame == 0 || presenter_ == nullptr) {
    pacer_.skipFrame(frame);
    return present_(queue, &info);
  }
  return presenter_->present(frame, info).code;
}

}  // namespace renderscale::layer

#include <renderscale/vulkan/presenter.hpp>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "runtime/vulkan/present/display_watcher.hpp"
#include "runtime/vulkan/present/gpu_watcher.hpp"
#include "runtime/vulkan/present/surface.hpp"

namespace renderscale::vulkan {

struct Presenter::State {
  State(Queue loaded, Pacer& paced) : queue(std::move(loaded)), pacer(paced) {}
  ~State() {
    displayWatcher.stop();
    pacer.discarded(lastFrame);
  }

  /// Tells the pacer that the frame is submitted, and waits as the mode requires. An unmarked frame gets its id here.
  Status endFrame(FrameId& frame, DisplayState current) {
    const bool changed = std::exchange(display, current) != current;
    if (changed || lastFrame == 0) pacer.setDisplay(current);
    lastFrame = frame = pacer.submitted(frame);
    const Status status = gpuWatcher.watch(frame, GpuWatcher::Work::Frame);
    pacer.waitToPresent(frame);
    return status;
  }

  void waitForImage(FrameId frame, VkFence acquired) const {
    const PacingMode mode = pacer.status().mode;
    if (mode != PacingMode::WaitAtPresent && mode != PacingMode::JustInTime) return;
    const Time began = pacer.now();
    // The present goes ahead however this wait ends. Its semaphores make it safe, and it reports a lost device itself.
    if (queue.wait(acquired, kDisplayTimeout) == VK_SUCCESS) pacer.blockedSince(frame, began);
  }

  /// `ours` is the swapchain's index in the info.
  VkResult presentAndWatch(FrameId frame, VkPresentInfoKHR info, size_t ours) {
    ids.assign(info.swapchainCount, 0);
    const VkPresentIdKHR link = presentWait.link(ids, info.pNext);
    if (const auto hosts = presentWait.hostsId(info, ours)) {
      ids[ours] = *hosts;
    } else if (display.presentWait) {
      ids[ours] = lastPresentId + 1;
      info.pNext = &link;
    }
    lastPresentId = std::max(lastPresentId, ids[ours]);
    results.assign(info.swapchainCount, VK_SUCCESS);
    if (info.pResults == nullptr && info.swapchainCount > 1) info.pResults = results.data();

    const Time began = pacer.now();
    if (traits.imitatesFifo && pacer.status().signal == PacingSignal::PresentWait) displayWatcher.catchUp();
    const VkResult result = queue.present(info);
    pacer.blockedSince(frame, began);  // some drivers wait for the display here
    // Another window's error doesn't concern this one, except for these errors, which reject the whole present.
    const bool rejected = result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
                          result == VK_ERROR_DEVICE_LOST;
    const VkResult ourResult = info.swapchainCount > 1 && !rejected ? info.pResults[ours] : result;
    if (ourResult >= VK_SUCCESS && display.presentWait) {
      displayWatcher.watch(frame, presentWait, ids[ours]);
    } else {
      pacer.discarded(frame);
    }
    return result;
  }

  const Queue queue;
  Pacer& pacer;
  GpuWatcher gpuWatcher{queue, pacer};
  DisplayWatcher displayWatcher{pacer};
  VkSwapchainKHR swapchain = VK_NULL_HANDLE;
  PresentWait presentWait;
  uint32_t images = 0;
  bool vsync = false;
  SwapchainTraits traits;
  DisplayState display;
  FrameId lastFrame = 0;
  uint64_t lastPresentId = 0;
  // One for each swapchain of a present.
  std::vector<uint64_t> ids;
  std::vector<VkResult> results;
};

Expected<Presenter> Presenter::create(const Device& device, PresentQueue queue, Pacer& pacer) {
  Expected<Queue> loaded = Queue::load(device, std::move(queue));
  if (!loaded) return loaded.error();
  return Presenter(std::make_unique<State>(*std::move(loaded), pacer));
}

Presenter::Presenter(std::unique_ptr<State> state) : state_(std::move(state)) {}
Presenter::Presenter(Presenter&&) noexcept = default;
Presenter& Presenter::operator=(Presenter&&) noexcept = default;
Presenter::~Presenter() = default;

void Presenter::setSwapchain(VkSwapchainKHR swapchain, VkPresentModeKHR mode, SwapchainTraits traits) {
  State& state = *state_;
  state.displayWatcher.stop();
  state.swapchain = swapchain;
  state.presentWait = PresentWait(state.queue, swapchain, traits.presentWait2);
  state.vsync = queuesForRefresh(mode);
  state.traits = traits;
  if (swapchain != VK_NULL_HANDLE && state.queue.vk.vkGetSwapchainImagesKHR != nullptr) {
    state.queue.vk.vkGetSwapchainImagesKHR(state.queue.device.handle, swapchain, &state.images, nullptr);
  }
  if (state.lastFrame != 0) state.pacer.setDisplay(state.display);
}

Status Presenter::submittedPart(FrameId frame) {
  return state_->pacer.submittedPart(frame) ? state_->gpuWatcher.watch(frame, GpuWatcher::Work::Part) : Status{};
}

Status Presenter::present(FrameId frame, const VkPresentInfoKHR& info, VkFence acquired) {
  State& state = *state_;
  if (state.queue.vk.vkQueuePresentKHR == nullptr) return kNoSwapchainExtension;
  const std::span swapchains(info.pSwapchains, info.swapchainCount);
  const auto ours = static_cast<size_t>(std::ranges::find(swapchains, state.swapchain) - swapchains.begin());
  if (ours == swapchains.size()) return {kMisuse, "the present lacks the swapchain that was given to setSwapchain()"};

  const std::optional<uint64_t> hostsId = state.presentWait.hostsId(info, ours);
  const bool reported = state.presentWait.works() && (hostsId ? *hostsId != 0 : !state.traits.keepsIds);
  // Without reports of refreshes, imitated FIFO has only the clock to go by, just as a hidden window has.
  const DisplayState display{.presentWait = (state.vsync || state.traits.imitatesFifo) && reported,
                             .acquireFence = state.vsync,
                             .hidden = state.traits.imitatesFifo && !reported,
                             .images = state.images};
  const Status ended = state.endFrame(frame, display);
  if (acquired != VK_NULL_HANDLE) state.waitForImage(frame, acquired);
  // Present even after a failure, or the image and its semaphores would never be released.
  const VkResult result = state.presentAndWatch(frame, info, ours);
  if (result < VK_SUCCESS) return {result, "vkQueuePresentKHR failed"};
  return ended ? Status{result} : ended;
}

Status Presenter::endHidden(FrameId frame) { return state_->endFrame(frame, {.hidden = true}); }

Status Presenter::endOffscreen(FrameId frame) { return state_->endFrame(frame, {}); }

}  // namespace renderscale::vulkan

#include <renderscale/vulkan/presenter.hpp>

#include <algorithm>
#include <utility>

#include "runtime/vulkan/present/display_watcher.hpp"
#include "runtime/vulkan/present/gpu_watcher.hpp"
#include "runtime/vulkan/present/surface.hpp"

namespace renderscale::vulkan {
namespace {

const VkPresentIdKHR* findPresentId(const VkPresentInfoKHR& info) {
  for (auto* link = static_cast<const VkBaseInStructure*>(info.pNext); link != nullptr; link = link->pNext) {
    if (link->sType == VK_STRUCTURE_TYPE_PRESENT_ID_KHR) return reinterpret_cast<const VkPresentIdKHR*>(link);
  }
  return nullptr;
}

}  // namespace

struct Presenter::State {
  State(Queue loaded, Pacer& paced) : queue(std::move(loaded)), pacer(paced) {}
  ~State() {
    displayWatcher.stop();
    pacer.discarded(lastFrame);
  }

  /// Gives an unmarked frame its id. Waits as the mode asks.
  Status endFrame(FrameId& frame, DisplayState current) {
    const bool changed = std::exchange(display, current) != current;
    if (changed || lastFrame == 0) pacer.setDisplay(current);
    lastFrame = frame = pacer.submitted(frame);
    const Status status = gpuWatcher.watch(frame);
    pacer.waitToPresent(frame);
    return status;
  }

  void waitForImage(FrameId frame, VkFence acquired) const {
    const PacingMode mode = pacer.status().mode;
    if (mode != PacingMode::WaitAtPresent && mode != PacingMode::JustInTime) return;
    const Time began = pacer.now();
    // The present goes ahead however this ends: its semaphores make it safe, and it reports a lost device itself.
    if (queue.wait(acquired, kDisplayTimeout) == VK_SUCCESS) pacer.blockedSince(frame, began);
  }

  VkResult presentAndWatch(FrameId frame, VkPresentInfoKHR info) {
    uint64_t id = ++lastPresentId;
    const VkPresentIdKHR ours{VK_STRUCTURE_TYPE_PRESENT_ID_KHR, info.pNext, 1, &id};
    if (const VkPresentIdKHR* hosts = findPresentId(info)) {
      id = hosts->pPresentIds != nullptr ? hosts->pPresentIds[0] : 0;
      lastPresentId = std::max(lastPresentId, id);
    } else if (display.presentWait) {
      info.pNext = &ours;
    }

    const Time began = pacer.now();
    const VkResult result = queue.present(info);
    pacer.blockedSince(frame, began);  // some drivers wait for the display here
    if (result >= VK_SUCCESS && display.presentWait && id != 0) {
      displayWatcher.watch(frame, swapchain, id);
    } else {
      pacer.discarded(frame);
    }
    return result;
  }

  const Queue queue;
  Pacer& pacer;
  GpuWatcher gpuWatcher{queue, pacer};
  DisplayWatcher displayWatcher{queue, pacer};
  VkSwapchainKHR swapchain = VK_NULL_HANDLE;
  bool vsync = false;
  DisplayState display;
  FrameId lastFrame = 0;
  uint64_t lastPresentId = 0;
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

void Presenter::setSwapchain(VkSwapchainKHR swapchain, VkPresentModeKHR mode) {
  state_->displayWatcher.stop();
  state_->swapchain = swapchain;
  state_->vsync = queuesForRefresh(mode);
  if (state_->lastFrame != 0) state_->pacer.setDisplay(state_->display);
}

Status Presenter::present(FrameId frame, const VkPresentInfoKHR& info, VkFence acquired) {
  State& state = *state_;
  if (state.queue.vk.vkQueuePresentKHR == nullptr) return kNoSwapchainExtension;
  if (info.swapchainCount != 1 || info.pSwapchains[0] != state.swapchain) {
    return {kMisuse, "present to the one swapchain that was given to setSwapchain()"};
  }
  const DisplayState display{.presentWait = state.vsync && state.queue.hasPresentWait(),
                             .acquireFence = state.vsync && acquired != VK_NULL_HANDLE};
  const Status ended = state.endFrame(frame, display);
  if (acquired != VK_NULL_HANDLE) state.waitForImage(frame, acquired);
  // Even after a failure, or the image and its semaphores would be left hanging.
  const VkResult result = state.presentAndWatch(frame, info);
  if (result < VK_SUCCESS) return {result, "vkQueuePresentKHR failed"};
  return ended ? Status{result} : ended;
}

Status Presenter::endHidden(FrameId frame) { return state_->endFrame(frame, {.hidden = true}); }

Status Presenter::endOffscreen(FrameId frame) { return state_->endFrame(frame, {}); }

}  // namespace renderscale::vulkan

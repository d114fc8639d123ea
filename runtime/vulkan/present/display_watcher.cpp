#include "runtime/vulkan/present/display_watcher.hpp"

namespace renderscale::vulkan {
namespace {

/// A wait can't be interrupted, and a swapchain can't be retired during one. So waits are cut into slices of this
/// length.
constexpr Duration kSlice = std::chrono::milliseconds(2);

}  // namespace

DisplayWatcher::DisplayWatcher(Pacer& pacer)
    : pacer_(pacer), watcher_([this](auto& pending, auto& next) { return attempt(pending, next); }) {}

void DisplayWatcher::watch(FrameId frame, const PresentWait& swapchain, uint64_t presentId) {
  watcher_.add({frame, swapchain, presentId, pacer_.now() + 2 * kGpuTimeout});
}

bool DisplayWatcher::attempt(const Pending& pending, const std::optional<Pending>& next) {
  const Time began = pacer_.now();
  const VkResult result = pending.wait(began < pending.giveUp ? kSlice : Duration{});
  const Time ended = pacer_.now();
  if (result == VK_TIMEOUT) return began >= pending.giveUp;

  // A later frame's present also ends this wait, and then the time doesn't belong to this frame.
  const bool overtaken = next && next->wait({}) == VK_SUCCESS;
  if (result < VK_SUCCESS) {
    pacer_.discarded(pending.frame);
  } else if (!overtaken) {
    pacer_.displayed(pending.frame, ended);
  }
  return true;
}

}  // namespace renderscale::vulkan

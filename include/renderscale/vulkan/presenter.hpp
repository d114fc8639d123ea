// Paces a host that keeps its own swapchain: call present() in place of vkQueuePresentKHR.
//
//   auto presenter = renderscale::vulkan::Presenter::create(device, {.handle = queue}, pacer);
//   presenter->setSwapchain(swapchain, VK_PRESENT_MODE_FIFO_KHR);
//   ...
//   const FrameId frame = pacer.beginFrame();
//   readInputAcquireAndSubmit();
//   const Status status = presenter->present(frame, presentInfo, acquireFence);
#pragma once

#include <functional>
#include <memory>

#include <renderscale/export.h>
#include <renderscale/pacing.hpp>
#include <renderscale/vulkan/device.hpp>

namespace renderscale::vulkan {

/// The queue that gets the last of a frame's work, and presents it.
struct PresentQueue {
  VkQueue handle = VK_NULL_HANDLE;
  /// Whether the device was created with the features presentId and presentWait.
  bool presentWait = false;
  /// If other threads use the queue, these guard each use of it. The pacer's waits happen outside them.
  std::function<void()> lock{};
  std::function<void()> unlock{};
  /// Whether the device was created with the features presentId2 and presentWait2, and the instance with
  /// VK_KHR_get_surface_capabilities2. They are used only if the library was built with headers that have them.
  bool presentWait2 = false;
  /// Whether the device was created with the feature swapchainMaintenance1. A Swapchain then knows when a present is
  /// over, and frees old images as soon as it is.
  bool presentFences = false;
};

/// What a presenter can't tell from a swapchain's handle and mode.
struct SwapchainTraits {
  /// It was created with the flags for presentId2 and presentWait2, as was any other that is presented with it.
  bool presentWait2 = false;
  /// Its mode is mailbox, and the presenter is to show one frame at each refresh as FIFO would, but never for ever.
  bool imitatesFifo = false;
  /// A present that has no id is given none, since the host's later ids might be lower.
  bool keepsIds = false;
};

/// Tells a pacer when frames finish and when they are shown, from threads of its own that only wait.
/// Use it from one thread at a time. It submits one empty batch for each frame or part, to signal a fence.
class RENDERSCALE_API Presenter {
public:
  /// The pacer must outlive the presenter.
  static Expected<Presenter> create(const Device& device, PresentQueue queue, Pacer& pacer);
  Presenter(Presenter&&) noexcept;
  Presenter& operator=(Presenter&&) noexcept;
  /// Waits for the queue to be idle.
  ~Presenter();

  /// Ends all waits on the swapchain that it had. Pass VK_NULL_HANDLE before you retire or destroy that one.
  void setSwapchain(VkSwapchainKHR swapchain, VkPresentModeKHR mode = VK_PRESENT_MODE_FIFO_KHR,
                    SwapchainTraits traits = {});

  /// Optional: call it straight after each of the frame's submissions but the last, so that the GPU can begin a frame
  /// that the CPU is still on.
  Status submittedPart(FrameId frame);

  /// Call it straight after the frame's last submission, with an info that names that swapchain, and any others. It
  /// waits as the pacer's mode asks, adds a present id unless there is one, and returns the code of vkQueuePresentKHR.
  /// `acquired` is the fence that you gave to vkAcquireNextImageKHR, if any. It is not reset, and may still be pending.
  Status present(FrameId frame, const VkPresentInfoKHR& info, VkFence acquired = VK_NULL_HANDLE);

  /// In place of present(), when the window is minimized or has no image to give. The display's rate is kept.
  Status endHidden(FrameId frame);
  /// In place of present(), when there is no window.
  Status endOffscreen(FrameId frame);

private:
  struct RENDERSCALE_PRIVATE State;
  explicit Presenter(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace renderscale::vulkan

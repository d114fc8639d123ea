// Paces a program that keeps its own swapchain: call present() in place of vkQueuePresentKHR.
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

/// The queue that gets the last of a frame's work, and presents the frame.
struct PresentQueue {
  VkQueue handle = VK_NULL_HANDLE;
  /// Whether the device was created with the features presentId and presentWait.
  bool presentWait = false;
  /// If other threads use the queue, give these two. The library calls them around each use of the queue, and never
  /// waits for the pacer in between.
  std::function<void()> lock{};
  std::function<void()> unlock{};
  /// Whether the device was created with the features presentId2 and presentWait2, and the instance with
  /// VK_KHR_get_surface_capabilities2. They are used only if the library was built with headers that have them.
  bool presentWait2 = false;
  /// Whether the device was created with the feature swapchainMaintenance1. A Swapchain then knows when a present is
  /// over, and frees old images as soon as it is.
  bool presentFences = false;
};

/// Facts about a swapchain that the presenter can't tell from its handle and its mode.
struct SwapchainTraits {
  /// The swapchain was created with the flags for presentId2 and presentWait2, and so was any other that is presented
  /// together with it.
  bool presentWait2 = false;
  /// The swapchain is in mailbox mode, and the presenter should show one frame for each refresh, as FIFO would. Unlike
  /// FIFO, this never blocks for ever on a hidden window.
  bool imitatesFifo = false;
  /// The presenter must not add an id to a present that has none, because your own later ids might be lower.
  bool keepsIds = false;
};

/// Tells a pacer when frames finish and when they are shown. It learns that on threads of its own, which only wait, and
/// by submitting one empty batch with a fence for each frame or part. Use it from one thread at a time.
class RENDERSCALE_API Presenter {
public:
  /// The pacer must outlive the presenter.
  static Expected<Presenter> create(const Device& device, PresentQueue queue, Pacer& pacer);
  Presenter(Presenter&&) noexcept;
  Presenter& operator=(Presenter&&) noexcept;
  /// Waits for the queue to be idle.
  ~Presenter();

  /// Sets the swapchain to pace, and ends all waits on the previous one. Call it with VK_NULL_HANDLE before you retire
  /// or destroy a swapchain.
  void setSwapchain(VkSwapchainKHR swapchain, VkPresentModeKHR mode = VK_PRESENT_MODE_FIFO_KHR,
                    SwapchainTraits traits = {});

  /// Optional: call it straight after each of the frame's submissions except the last. The pacer then knows that the
  /// GPU begins while the CPU is still recording, and starts frames later.
  Status submittedPart(FrameId frame);

  /// Call it straight after the frame's last submission. `info` must name the paced swapchain, and may name others. It
  /// waits as the pacer's mode requires, adds a present id if there is none, and returns the code of vkQueuePresentKHR.
  /// `acquired` is the fence that you gave to vkAcquireNextImageKHR, if any. That fence may still be pending, and is
  /// not reset.
  Status present(FrameId frame, const VkPresentInfoKHR& info, VkFence acquired = VK_NULL_HANDLE);

  /// Call it in place of present() if the window is minimized or gave no image. Frames keep the display's rate.
  Status endHidden(FrameId frame);
  /// Call it in place of present() if there is no window.
  Status endOffscreen(FrameId frame);

private:
  struct RENDERSCALE_PRIVATE State;
  explicit Presenter(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace renderscale::vulkan

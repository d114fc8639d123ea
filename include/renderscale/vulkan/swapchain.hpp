// A paced swapchain that recreates itself, and never hangs on a hidden window.
//
//   auto swapchain = renderscale::vulkan::Swapchain::create(device, {.handle = queue}, surface, &pacer, options);
//   ...
//   const FrameId frame = pacer.beginFrame();
//   readInputAndRender();
//   auto image = swapchain->acquire(frame);
//   if (!image) return fail(image.error());
//   if (*image) drawInto(**image);  // and submit, signalling its `rendered`
//   const Status status = swapchain->present(frame);  // with or without an image
#pragma once

#include <cstdint>
#include <memory>

#include <renderscale/export.h>
#include <renderscale/vulkan/presenter.hpp>

namespace renderscale::vulkan {

/// What you ask for. SwapchainInfo says what the surface granted.
struct SwapchainOptions {
  /// The window's size in pixels. Some surfaces, such as Wayland's, have none until they are given one.
  VkExtent2D size{};
  /// If the surface lacks this mode, mailbox and immediate replace each other, and FIFO is the last resort. On Wayland,
  /// FIFO can block for as long as the window is hidden, so the swapchain uses mailbox there and imitates FIFO.
  VkPresentModeKHR presentMode = VK_PRESENT_MODE_FIFO_KHR;
  VkSurfaceFormatKHR format{VK_FORMAT_B8G8R8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR};
  /// It is an error if the surface doesn't allow this usage. Usage as a colour attachment is always added.
  VkImageUsageFlags usage = 0;
  uint32_t images = 3;
};

struct SwapchainInfo {
  VkExtent2D size{};  ///< 0 by 0 while the window is minimized
  VkPresentModeKHR presentMode = VK_PRESENT_MODE_FIFO_KHR;
  VkSurfaceFormatKHR format{};
  uint32_t images = 0;
  uint64_t generation = 0;  ///< changes whenever the images do
};

/// An image to draw into. The display has already released it, so there is no semaphore to wait for. Its content is
/// undefined.
struct SwapchainImage {
  VkImage image = VK_NULL_HANDLE;  ///< leave it in the layout VK_IMAGE_LAYOUT_PRESENT_SRC_KHR
  VkImageView view = VK_NULL_HANDLE;
  VkSemaphore rendered = VK_NULL_HANDLE;  ///< your last submission must signal it
  VkExtent2D size{};
  VkFormat format = VK_FORMAT_UNDEFINED;
  uint32_t index = 0;
};

/// Use it from one thread at a time.
class RENDERSCALE_API Swapchain {
public:
  /// The surface and the pacer must outlive the swapchain. Give the pacer only to the main window, and null to any
  /// other. A swapchain without a pacer never waits: it goes without an image instead, and uses mailbox in place of
  /// FIFO where it can.
  static Expected<Swapchain> create(const Device& device, PresentQueue queue, VkSurfaceKHR surface, Pacer* pacer,
                                    const SwapchainOptions& options);
  Swapchain(Swapchain&&) noexcept;
  Swapchain& operator=(Swapchain&&) noexcept;
  /// Waits for the queue to be idle.
  ~Swapchain();

  /// Takes effect at the next acquire(). Options that are the same as before cost nothing.
  void setOptions(const SwapchainOptions& options);
  [[nodiscard]] const SwapchainOptions& options() const;
  [[nodiscard]] const SwapchainInfo& info() const;

  /// See Presenter::submittedPart().
  Status submittedPart(FrameId frame);
  /// Returns the image to draw into until present(). It returns null if the window can't show an image now, which is
  /// not an error.
  Expected<const SwapchainImage*> acquire(FrameId frame = kUnmarkedFrame);
  /// Call it straight after the frame's last submission. A swapchain that is out of date is not an error.
  Status present(FrameId frame = kUnmarkedFrame);

private:
  struct RENDERSCALE_PRIVATE State;
  explicit Swapchain(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace renderscale::vulkan

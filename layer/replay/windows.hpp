// A swapchain's images get twins as any others do. Presenting filters the twin into the real image.
#pragma once

#include <renderscale/vulkan/output_filter.hpp>

#include "layer/replay/converter.hpp"

namespace renderscale::layer {

class Windows {
public:
  Windows(Objects& objects, Converter& converter) : gpu_(objects.gpu), images_(objects.images), converter_(converter) {}

  /// Adds the usage that scaling needs, if the surface allows it.
  void prepare(VkSwapchainCreateInfoKHR& info) const;

  // The caller must hold Gpu::mutex for the functions below.

  void add(VkSwapchainKHR handle, const VkSwapchainCreateInfoKHR& info);
  void remove(VkSwapchainKHR handle);
  /// Holds all windows at native size, as `fit` needs, or lets them be scaled again.
  void holdNative(bool holds);
  [[nodiscard]] bool empty() const { return windows_.empty(); }

  [[nodiscard]] Image* imageOf(VkSwapchainKHR handle, uint32_t index) const;
  /// Records the output filter, which fills the swapchain's real image from its twin, if it has one. Returns the
  /// semaphore that the caller must signal and the present must wait for, or null if memory has run out.
  VkSemaphore filter(VkSwapchainKHR handle, uint32_t index);

private:
  struct Output {
    Owned<VkRenderPass> pass;
    std::optional<vulkan::OutputFilter> filter;
  };
  struct Frame {
    std::shared_ptr<Image> image;
    Owned<VkFramebuffer> framebuffer;
    Owned<VkImageView> view;
    Owned<VkSemaphore> filtered;
    Owned<VkImageView> ofTwin;
    uint64_t twin = 0;
  };

  [[nodiscard]] bool canScale(const VkSwapchainCreateInfoKHR& info) const;
  Output* outputFor(VkFormat format);
  bool complete(Frame& frame, const Output& output);

  Gpu& gpu_;
  Images& images_;
  Converter& converter_;
  std::unordered_map<VkFormat, Output> outputs_;
  Known<VkSwapchainKHR, std::vector<Frame>> windows_;
  bool holdsNative_ = false;
};

}  // namespace renderscale::layer

// Dear ImGui, set up for one window and one render pass.
#pragma once

#include "app/window.hpp"

namespace renderscale::demo {

class Overlay {
public:
  Overlay(const Window& window, Gpu& gpu, VkRenderPass renderPass);
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;
  ~Overlay();

  /// Takes the window's input, and calls `widgets`.
  void update(const std::function<void()>& widgets);
  /// At most once for each of the GPU's frames.
  void draw();

private:
  Gpu& gpu_;
  Owned<VkDescriptorPool> descriptors_;
};

}  // namespace renderscale::demo

// The demo in a window.
#pragma once

#include <renderscale/vulkan/swapchain.hpp>

#include "app/overlay.hpp"
#include "app/session.hpp"

namespace renderscale::demo {

class Interactive {
public:
  Interactive(const Window& window, const DeviceHandles& device, const GameOptions& options, const Settings& settings);

  /// Returns false once the user has closed the window.
  bool frame();

  [[nodiscard]] Session& session() { return session_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Input& input() const { return input_; }
  [[nodiscard]] const vulkan::SwapchainInfo& swapchain() const { return swapchain_.info(); }

private:
  [[nodiscard]] vulkan::SwapchainOptions swapchainOptions() const;
  void readInput();

  const Window& window_;
  Settings settings_;
  Input input_;
  Session session_;
  Owned<VkSurfaceKHR> surface_;
  vulkan::Swapchain swapchain_;
  Screen screen_;
  Overlay overlay_;
};

}  // namespace renderscale::demo

// A desktop window, by GLFW.
#pragma once

#include "host/device.hpp"

struct GLFWwindow;

namespace renderscale::demo {

/// One at a time.
class Window {
public:
  explicit Window(Extent size);

  [[nodiscard]] GLFWwindow* handle() const { return window_.get(); }
  [[nodiscard]] static WindowSupport support();
  [[nodiscard]] Owned<VkSurfaceKHR> createSurface(VkInstance instance) const;
  /// In pixels.
  [[nodiscard]] VkExtent2D size() const;
  /// Of the primary monitor; 0 if it is unknown.
  [[nodiscard]] static double refreshRate();
  /// Returns false once the user has closed the window.
  [[nodiscard]] bool pollEvents() const;

private:
  std::shared_ptr<GLFWwindow> window_;
};

}  // namespace renderscale::demo

// A bare window, on a display server of its own.
#pragma once

#include <memory>

#include "support/device.hpp"

namespace renderscale::test {

class Window {
public:
  virtual ~Window() = default;

  /// The instance extension that its surface needs, besides VK_KHR_surface.
  [[nodiscard]] virtual const char* extension() const = 0;
  [[nodiscard]] virtual VkSurfaceKHR createSurface(VkInstance instance) const = 0;
  /// Returns once the server knows.
  virtual void resize(VkExtent2D size) = 0;
  virtual void hide() = 0;
};

/// Its FIFO blocks, at about 58 Hz.
std::unique_ptr<Window> openOnWeston();
/// Its FIFO doesn't block.
std::unique_ptr<Window> openOnXvfb();

}  // namespace renderscale::test

#include <array>
#include <cstdlib>
#include <stdexcept>

#include "support/pacing/server_process.hpp"
#include "support/pacing/window.hpp"

// These need what is above, in this order.
#include <xcb/xcb.h>

#include <vulkan/vulkan_xcb.h>

namespace renderscale::test {
namespace {

class XvfbWindow : public Window {
public:
  XvfbWindow() {
    connection_ = xcb_connect(startXvfb(server_).c_str(), nullptr);
    if (xcb_connection_has_error(connection_) != 0) throw std::runtime_error("cannot connect to Xvfb");

    const xcb_screen_t* screen = xcb_setup_roots_iterator(xcb_get_setup(connection_)).data;
    window_ = xcb_generate_id(connection_);
    xcb_create_window(connection_, XCB_COPY_FROM_PARENT, window_, screen->root, 0, 0, 1, 1, 0,
                      XCB_WINDOW_CLASS_INPUT_OUTPUT, screen->root_visual, 0, nullptr);
    xcb_map_window(connection_, window_);
  }

  ~XvfbWindow() override { xcb_disconnect(connection_); }

  [[nodiscard]] const char* extension() const override { return VK_KHR_XCB_SURFACE_EXTENSION_NAME; }

  [[nodiscard]] VkSurfaceKHR createSurface(VkInstance instance) const override {
    const VkXcbSurfaceCreateInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR, .connection = connection_, .window = window_};
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    check(vkCreateXcbSurfaceKHR(instance, &info, nullptr, &surface));
    return surface;
  }

  void resize(VkExtent2D size) override {
    const std::array values{size.width, size.height};
    const xcb_void_cookie_t request = xcb_configure_window_checked(
        connection_, window_, XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT, values.data());
    if (xcb_request_check(connection_, request) != nullptr) throw std::runtime_error("Xvfb refused a size");
  }

  void hide() override {
    xcb_unmap_window(connection_, window_);
    xcb_flush(connection_);
  }

private:
  ServerProcess server_;
  xcb_connection_t* connection_ = nullptr;
  xcb_window_t window_ = 0;
};

}  // namespace

std::unique_ptr<Window> openOnXvfb() { return std::make_unique<XvfbWindow>(); }

}  // namespace renderscale::test

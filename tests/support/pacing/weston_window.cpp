#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <string_view>

#include "support/pacing/server_process.hpp"
#include "support/pacing/window.hpp"

// These need what is above, in this order.
#include <wayland-client.h>

#include <vulkan/vulkan_wayland.h>
#include <xdg_shell.h>

#include <xdg_shell.inc>

namespace renderscale::test {
namespace {

class WestonWindow : public Window {
public:
  WestonWindow() {
    const auto settings = server_.folder() / "weston.ini";
    std::ofstream(settings) << "[core]\nrepaint-window=16\n[shell]\npanel-position=none\nstartup-animation=none\n";
    setenv("WAYLAND_DISPLAY", "socket", 1);
    server_.start({"weston", "--backend=headless-backend.so", "--idle-time=0", "--socket=socket",
                   "--config=" + settings.string()},
                  [&] { return (display_ = wl_display_connect(nullptr)) != nullptr; });

    static constexpr wl_registry_listener kGlobals{bindGlobal, [](void*, wl_registry*, uint32_t) {}};
    registry_ = wl_display_get_registry(display_);
    wl_registry_add_listener(registry_, &kGlobals, this);
    wl_display_roundtrip(display_);
    if (compositor_ == nullptr || shell_ == nullptr) throw std::runtime_error("Weston offers no xdg-shell");

    static constexpr xdg_surface_listener kAgree{
        [](void*, xdg_surface* role, uint32_t serial) { xdg_surface_ack_configure(role, serial); }};
    surface_ = wl_compositor_create_surface(compositor_);
    role_ = xdg_wm_base_get_xdg_surface(shell_, surface_);
    xdg_surface_add_listener(role_, &kAgree, nullptr);
    toplevel_ = xdg_surface_get_toplevel(role_);
    wl_surface_commit(surface_);
    // The first is answered before the server gets round to configuring the window.
    for (int i = 0; i < 2; ++i) wl_display_roundtrip(display_);
  }

  ~WestonWindow() override {
    xdg_toplevel_destroy(toplevel_);
    xdg_surface_destroy(role_);
    wl_surface_destroy(surface_);
    xdg_wm_base_destroy(shell_);
    wl_compositor_destroy(compositor_);
    wl_registry_destroy(registry_);
    wl_display_disconnect(display_);
  }

  [[nodiscard]] const char* extension() const override { return VK_KHR_WAYLAND_SURFACE_EXTENSION_NAME; }

  [[nodiscard]] VkSurfaceKHR createSurface(VkInstance instance) const override {
    const VkWaylandSurfaceCreateInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR, .display = display_, .surface = surface_};
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    check(vkCreateWaylandSurfaceKHR(instance, &info, nullptr, &surface));
    return surface;
  }

  /// On Wayland the swapchain gives the window its size.
  void resize(VkExtent2D /*size*/) override {}

  void hide() override {
    xdg_toplevel_set_minimized(toplevel_);
    wl_display_roundtrip(display_);
  }

private:
  static void bindGlobal(void* self, wl_registry* registry, uint32_t id, const char* name, uint32_t /*version*/) {
    WestonWindow& window = *static_cast<WestonWindow*>(self);
    if (std::string_view(name) == wl_compositor_interface.name) {
      window.compositor_ = static_cast<wl_compositor*>(wl_registry_bind(registry, id, &wl_compositor_interface, 1));
    } else if (std::string_view(name) == xdg_wm_base_interface.name) {
      window.shell_ = static_cast<xdg_wm_base*>(wl_registry_bind(registry, id, &xdg_wm_base_interface, 1));
    }
  }

  ServerProcess server_;
  wl_display* display_ = nullptr;
  wl_registry* registry_ = nullptr;
  wl_compositor* compositor_ = nullptr;
  xdg_wm_base* shell_ = nullptr;
  wl_surface* surface_ = nullptr;
  xdg_surface* role_ = nullptr;
  xdg_toplevel* toplevel_ = nullptr;
};

}  // namespace

std::unique_ptr<Window> openOnWeston() { return std::make_unique<WestonWindow>(); }

}  // namespace renderscale::test

# What the pacer's tests and its benchmark share. The simulator needs no Vulkan.
add_library(renderscale_pacing_simulator STATIC dxvk_rule.cpp simulator.cpp summary.cpp)
renderscale_configure(renderscale_pacing_simulator)
target_include_directories(renderscale_pacing_simulator PUBLIC ../..)
target_link_libraries(renderscale_pacing_simulator PUBLIC renderscale::pacing)

add_library(renderscale_virtual_display STATIC presentation_engine.cpp virtual_display.cpp)
renderscale_configure(renderscale_virtual_display)
target_link_libraries(renderscale_virtual_display PUBLIC renderscale::test_support renderscale::vulkan)

find_package(PkgConfig REQUIRED)
pkg_check_modules(window_systems REQUIRED IMPORTED_TARGET wayland-client wayland-protocols xcb)
pkg_get_variable(wayland_protocols wayland-protocols pkgdatadir)
find_program(RENDERSCALE_WAYLAND_SCANNER wayland-scanner REQUIRED)
set(xdg_shell ${wayland_protocols}/stable/xdg-shell/xdg-shell.xml)
add_custom_command(OUTPUT xdg_shell.h xdg_shell.inc
  COMMAND ${RENDERSCALE_WAYLAND_SCANNER} client-header ${xdg_shell} xdg_shell.h
  COMMAND ${RENDERSCALE_WAYLAND_SCANNER} private-code ${xdg_shell} xdg_shell.inc
  VERBATIM)

add_library(renderscale_test_windows STATIC server_process.cpp weston_window.cpp xvfb_window.cpp xdg_shell.h)
renderscale_configure(renderscale_test_windows)
target_include_directories(renderscale_test_windows SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(renderscale_test_windows PUBLIC renderscale::test_support PRIVATE PkgConfig::window_systems)

find_package(CLI11 2.1 REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(Vulkan REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(demo_packages REQUIRED IMPORTED_TARGET GLOBAL imgui stb)
find_program(RENDERSCALE_GLSLANG glslangValidator REQUIRED)
if(NOT TARGET renderscale::rules)
  message(FATAL_ERROR "The demo needs renderscale::rules: install libtomlplusplus-dev, or turn RENDERSCALE_BUILD_DEMO off")
endif()

# All but main(), for the tests.
add_library(renderscale_demo_core STATIC
  app/headless.cpp app/history.cpp app/interactive.cpp app/overlay.cpp app/panels.cpp app/session.cpp app/window.cpp
  game/game.cpp game/hud.cpp
  host/device.cpp host/diagnosis.cpp host/emulator.cpp host/gpu.cpp host/gpu_load.cpp host/mip_readback.cpp host/pipelines.cpp
  host/programs.cpp host/screen.cpp)
renderscale_configure(renderscale_demo_core)
target_include_directories(renderscale_demo_core PUBLIC .)
target_link_libraries(renderscale_demo_core
  PUBLIC renderscale::patch renderscale::rules renderscale::vulkan
  PRIVATE PkgConfig::demo_packages glfw Vulkan::Vulkan)
if(NOT MSVC)
  # Vulkan's structures are written with designated initializers, which zero the rest.
  target_compile_options(renderscale_demo_core PUBLIC -Wno-missing-field-initializers)
  target_compile_options(renderscale_demo_core PUBLIC -O1) # more would take longer to compile than it saves
endif()

# spirv.hpp holds each shader, compiled and not yet patched: cube.vert as spirv::cube_vert.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(includes ${CMAKE_CURRENT_SOURCE_DIR}/game/shaders/common.glsl ${CMAKE_CURRENT_SOURCE_DIR}/game/shaders/field.glsl)
file(GLOB shaders CONFIGURE_DEPENDS game/shaders/*.vert game/shaders/*.frag game/shaders/*.comp host/*.comp)
set(arrays "")
foreach(shader IN LISTS shaders)
  get_filename_component(name ${shader} NAME)
  string(MAKE_C_IDENTIFIER ${name} name)
  add_custom_command(OUTPUT ${generated}/${name}.inc
    COMMAND ${RENDERSCALE_GLSLANG} --quiet -V -x -o ${generated}/${name}.inc ${shader}
    DEPENDS ${shader} ${includes}
    VERBATIM)
  target_sources(renderscale_demo_core PRIVATE ${generated}/${name}.inc)
  string(APPEND arrays "inline constexpr uint32_t ${name}[]{\n#include \"${name}.inc\"\n};\n")
endforeach()
file(CONFIGURE OUTPUT ${generated}/spirv.hpp CONTENT "#pragma once\n#include <cstdint>\nnamespace spirv {\n${arrays}}\n")
target_include_directories(renderscale_demo_core SYSTEM PRIVATE ${generated})

add_executable(renderscale-demo arguments.cpp main.cpp)
renderscale_configure(renderscale-demo)
target_link_libraries(renderscale-demo PRIVATE renderscale_demo_core CLI11::CLI11)

# Plain Vulkan programs, for the layer's tests and its benchmark. They call nothing of the product.
find_program(RENDERSCALE_GLSLANG glslangValidator REQUIRED)

# shaders.hpp has fan.vert as the array kFanVert, and so on.
set(includes "#pragma once\n#include <cstdint>\n")
foreach(name Array.Frag Bindless.Frag Count.Frag Data.Frag Fan.Frag Fan.Vert Invert.Comp Mirror.Frag Screen.Vert
    Stretch.Frag Subpass.Frag Texels.Frag)
  string(TOLOWER ${name} file)
  string(REPLACE . "" array k${name})
  add_custom_command(OUTPUT ${file}.h DEPENDS shaders/${file} VERBATIM COMMAND
    ${RENDERSCALE_GLSLANG} --quiet -V --vn ${array} -o ${file}.h ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${file})
  string(APPEND includes "#include \"${file}.h\"\n")
  list(APPEND shaders ${file}.h)
endforeach()
file(CONFIGURE OUTPUT shaders.hpp CONTENT "${includes}")

add_library(renderscale_plain_vulkan STATIC gpu.cpp stage.cpp ${shaders})
renderscale_configure(renderscale_plain_vulkan)
target_include_directories(renderscale_plain_vulkan SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(renderscale_plain_vulkan PUBLIC renderscale_test_windows)

add_executable(layer-scene command_scenes.cpp descriptor_scenes.cpp image_scenes.cpp main.cpp queue_scenes.cpp
  window_scenes.cpp)
renderscale_configure(layer-scene)
target_compile_options(layer-scene PRIVATE -O1)
target_link_libraries(layer-scene PRIVATE renderscale_plain_vulkan)

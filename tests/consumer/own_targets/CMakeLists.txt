# An outside project that has its own Khronos targets, with headers in HEADERS, before it adds the checkout SOURCE.
cmake_minimum_required(VERSION 3.21)
project(own_targets_consumer LANGUAGES CXX)

add_library(spirv_headers INTERFACE)
target_include_directories(spirv_headers INTERFACE ${HEADERS})
add_library(SPIRV-Headers::SPIRV-Headers ALIAS spirv_headers)

find_package(Threads REQUIRED)
foreach(package SPIRV-Tools-opt glslang spirv_cross_core spirv_cross_glsl spirv_cross_hlsl spirv_cross_msl)
  find_package(${package} REQUIRED)
  set(CMAKE_DISABLE_FIND_PACKAGE_${package} ON) # so that renderscale has only our targets to go by
endforeach()

set(RENDERSCALE_BUILD_TRANSLATE ON)
add_subdirectory(${SOURCE} renderscale)

add_executable(host ../main.cpp)
target_link_libraries(host PRIVATE renderscale::patch)

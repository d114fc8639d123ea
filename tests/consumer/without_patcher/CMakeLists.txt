# An outside project that adds the checkout SOURCE for its runtime alone, and has its own Vulkan headers in HEADERS.
cmake_minimum_required(VERSION 3.21)
project(runtime_consumer LANGUAGES C CXX)

add_library(vulkan_headers INTERFACE)
target_include_directories(vulkan_headers INTERFACE ${HEADERS})
add_library(Vulkan::Headers ALIAS vulkan_headers)

set(BUILD_SHARED_LIBS ON) # so that every name must be defined, used or not
set(RENDERSCALE_BUILD_PATCHER OFF)
add_subdirectory(${SOURCE} renderscale)

add_executable(host ../runtime.cpp)
target_link_libraries(host PRIVATE renderscale::vulkan)
add_executable(c_host ../c_runtime.c)
target_link_libraries(c_host PRIVATE renderscale::c)

find_package(Vulkan REQUIRED)
# glslang's package uses these without looking for them.
find_package(Threads REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(glslang REQUIRED)

add_library(renderscale_test_support STATIC device.cpp pass.cpp patched_pass.cpp pipelines.cpp resources.cpp spirv.cpp)
add_library(renderscale::test_support ALIAS renderscale_test_support)
renderscale_configure(renderscale_test_support)
target_include_directories(renderscale_test_support PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(renderscale_test_support
  PUBLIC Vulkan::Vulkan renderscale::patch
  PRIVATE glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits SPIRV-Tools-opt)
if(NOT MSVC)
  # Vulkan's structures are written with designated initializers, which zero the rest.
  target_compile_options(renderscale_test_support PUBLIC -Wno-missing-field-initializers)
  # glslang has no type information, which the sanitizers would otherwise ask for.
  set_source_files_properties(spirv.cpp PROPERTIES COMPILE_OPTIONS -fno-rtti)
endif()

add_subdirectory(pacing)

add_library(renderscale_count_allocations OBJECT count_allocations.cpp)
renderscale_configure(renderscale_count_allocations)
target_include_directories(renderscale_count_allocations PUBLIC ..)

add_library(renderscale_scaling_host STATIC scaling/host.cpp scaling/program.cpp)
renderscale_configure(renderscale_scaling_host)
target_link_libraries(renderscale_scaling_host PUBLIC renderscale::test_support renderscale::vulkan)

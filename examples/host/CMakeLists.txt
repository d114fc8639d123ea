find_package(Vulkan REQUIRED)
find_program(RENDERSCALE_GLSLANG glslangValidator REQUIRED)

# They stand for what an emulator's recompiler makes, so they are compiled and not yet patched.
foreach(shader screen.vert badge.frag disc.frag mirror.frag)
  add_custom_command(OUTPUT ${shader}.inc
    COMMAND ${RENDERSCALE_GLSLANG} --quiet -V -x -o ${shader}.inc ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
    DEPENDS ${shader}
    VERBATIM)
  list(APPEND compiled ${shader}.inc)
endforeach()
add_custom_target(example-shaders DEPENDS ${compiled})

function(add_example_host name)
  add_executable(${name} main.cpp emulator.cpp plain_vulkan.cpp)
  add_dependencies(${name} example-shaders)
  renderscale_configure(${name})
  target_link_libraries(${name} PRIVATE renderscale::patch renderscale::vulkan Vulkan::Vulkan)
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  if(NOT MSVC)
    target_compile_options(${name} PRIVATE -Wno-missing-field-initializers)
  endif()
endfunction()

add_example_host(example-host)

option(RENDERSCALE_BUILD_VMA_EXAMPLE "Build the example host again, with its memory from VMA" OFF)
if(RENDERSCALE_BUILD_VMA_EXAMPLE)
  add_example_host(example-host-vma)
  renderscale_require_headers(example-host-vma RENDERSCALE_VMA_INCLUDE_DIR vk_mem_alloc.h vulkan-memory-allocator
    PATH_SUFFIXES vma)
  target_compile_definitions(example-host-vma PRIVATE WITH_VMA VMA_IMPLEMENTATION)
endif()

if(RENDERSCALE_BUILD_TESTS)
  # The one test on Vulkan 1.1, with render passes and no optional feature. Only a scaled picture has a soft edge.
  add_test(NAME example_host COMMAND example-host 3 disc.pgm)
  set_tests_properties(example_host PROPERTIES
    LABELS runtime
    ENVIRONMENT "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation;VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"
    PASS_REGULAR_EXPRESSION "at 320x180.*at 480x270.*at 960x540.*cover 203[0-9][0-9] pixels, 4[0-9][0-9] of them in part"
    FAIL_REGULAR_EXPRESSION "Validation Error|VUID-")
endif()

enable_language(C)
find_package(Vulkan REQUIRED)
find_program(RENDERSCALE_GLSLANG glslangValidator REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# The tests load these from the folder that they run in.
foreach(source ../shaders/fetches/copy.frag ../shaders/native/histogram.frag positions.comp)
  cmake_path(GET source FILENAME name)
  add_custom_command(OUTPUT ${name}.spv
    COMMAND ${RENDERSCALE_GLSLANG} --quiet -V -o ${name}.spv ${CMAKE_CURRENT_SOURCE_DIR}/${source}
    DEPENDS ${source}
    VERBATIM)
  list(APPEND modules ${name}.spv)
endforeach()
add_custom_target(c_api_shaders ALL DEPENDS ${modules})

# add_c_test(<name> <source>...): a program in C99, or in C++17.
function(add_c_test name)
  add_executable(${name} ${ARGN})
  add_dependencies(${name} c_api_shaders)
  target_link_libraries(${name} PRIVATE renderscale::c)
  set_target_properties(${name} PROPERTIES
    C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 17 CXX_EXTENSIONS OFF UNITY_BUILD OFF)
  if(NOT MSVC)
    target_compile_options(${name} PRIVATE
      -Wall -Wextra -Wconversion -Wshadow -Wpedantic $<$<BOOL:${RENDERSCALE_WERROR}>:-Werror>)
  endif()
  add_test(NAME ${name} COMMAND ${name})
endfunction()

add_c_test(c_api_cpp17_test cpp17_test.cpp)
add_c_test(c_api_layout_test layout_test.c)
target_compile_options(c_api_layout_test PRIVATE $<$<NOT:$<C_COMPILER_ID:MSVC>>:-fshort-enums>)
add_c_test(c_api_pacer_test pacer_test.c)
add_c_test(c_api_passes_test passes_test.c)
add_c_test(c_api_patch_test patch_test.c)
add_c_test(c_api_policy_test policy_test.c)
if(TARGET renderscale::rules)
  add_c_test(c_api_rules_test rules_test.c gpu.c)
  target_link_libraries(c_api_rules_test PRIVATE Vulkan::Vulkan)
  target_compile_definitions(c_api_rules_test PRIVATE EXAMPLE="${PROJECT_SOURCE_DIR}/examples/rules.toml")
endif()
add_c_test(c_api_vulkan_test vulkan_test.c gpu.c)
add_c_test(c_api_old_binary_test old_binary_test.c gpu.c)
target_include_directories(c_api_old_binary_test BEFORE PRIVATE headers-0.1.0)
foreach(test c_api_vulkan_test c_api_old_binary_test)
  target_link_libraries(${test} PRIVATE Vulkan::Vulkan)
  set_tests_properties(${test} PROPERTIES
    ENVIRONMENT VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    FAIL_REGULAR_EXPRESSION Validation)
endforeach()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  renderscale_add_test(c_api_exhaustion_test SOURCES exhaustion_test.cpp LIBRARIES renderscale::c ${CMAKE_DL_LIBS})
endif()
renderscale_add_test(c_api_swapchain_test SOURCES swapchain_test.cpp LIBRARIES renderscale::c renderscale_virtual_display)

# Python can't load a library that was built with a sanitizer.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  add_library(c_api_module MODULE $<TARGET_OBJECTS:renderscale_c>)
  target_link_libraries(c_api_module PRIVATE renderscale::patch renderscale::vulkan $<TARGET_NAME_IF_EXISTS:renderscale::rules>)
  add_test(NAME c_api_python_test
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/ctypes_test.py $<TARGET_FILE:c_api_module>)
endif()

find_package(GTest REQUIRED)

# renderscale_add_test(<name> SOURCES <source>... [LIBRARIES <library>...]): a GoogleTest program, as one CTest test.
# One process for all of its cases, because opening a Vulkan device costs more than most of them.
function(renderscale_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  renderscale_configure(${name})
  target_link_libraries(${name} PRIVATE renderscale::test_support GTest::gmock GTest::gtest_main ${arg_LIBRARIES})
  if(NOT MSVC)
    target_compile_options(${name} PRIVATE -O1) # more would take longer to compile than it saves
  endif()
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

renderscale_add_test(harness_tests SOURCES support/harness_test.cpp)
add_subdirectory(capi)
add_subdirectory(docs)
add_subdirectory(effects)
add_subdirectory(pacing)
add_subdirectory(patch)
add_subdirectory(runtime)

if(TARGET renderscale::translate)
  add_subdirectory(translate)
endif()
if(TARGET renderscale::cli)
  add_subdirectory(cli)
endif()
if(TARGET renderscale_verify)
  add_subdirectory(verify)
endif()
if(TARGET renderscale::cli AND TARGET renderscale_control)
  add_subdirectory(layer)
endif()
if(TARGET renderscale-demo)
  add_subdirectory(demo)
endif()

# With the optional packages hidden, as on a host that has only the patcher's headers.
add_test(NAME consumer COMMAND ${CMAKE_CTEST_COMMAND}
  --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/consumer ${CMAKE_CURRENT_BINARY_DIR}/consumer
  --build-generator ${CMAKE_GENERATOR} --build-noclean --build-target consumer
  --build-options -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
    -DCMAKE_DISABLE_FIND_PACKAGE_glslang=ON -DCMAKE_DISABLE_FIND_PACKAGE_SPIRV-Tools=ON
  --test-command consumer)

# Outside projects build these. This target only tells clang-tidy and editors their flags.
add_library(outside_sources OBJECT EXCLUDE_FROM_ALL
  consumer/main.cpp consumer/runtime.cpp consumer/translate.cpp portable/patch_folder.cpp portable/replayed_spirv.cpp
  translate/direct3d/vkd3d_compile.cpp)
set_target_properties(outside_sources PROPERTIES UNITY_BUILD OFF)
renderscale_configure(outside_sources)
target_include_directories(outside_sources PRIVATE . ../tools/report_json)
target_link_libraries(outside_sources PRIVATE renderscale::patch renderscale::vulkan)

# The tests that need only a C++ compiler, as a project of their own so that .ci/cross can build them for any system.
cmake_minimum_required(VERSION 3.21)
project(portable_tests LANGUAGES C CXX)

set(root ${PROJECT_SOURCE_DIR}/../..)
add_subdirectory(${root} renderscale)

add_library(report_json STATIC ${root}/tools/report_json/report_json.cpp)
target_include_directories(report_json PUBLIC ${root}/tools/report_json)
target_link_libraries(report_json PUBLIC renderscale::patch)
renderscale_require_headers(report_json JSON_INCLUDE_DIR nlohmann/json.hpp nlohmann-json3-dev)
target_include_directories(report_json SYSTEM INTERFACE ${JSON_INCLUDE_DIR})

add_executable(patch-folder patch_folder.cpp)
renderscale_configure(patch-folder)
target_include_directories(patch-folder PRIVATE ..)
target_link_libraries(patch-folder PRIVATE report_json)

add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)
file(GLOB policy_tests ${root}/tests/runtime/policy*_test.cpp)
set(sources
  pacing/interface_test pacing/simulation_test support/pacing/dxvk_rule support/pacing/simulator support/pacing/summary
  patch/allocation_test patch/bad_input_test patch/explain_test patch/extension_test patch/golden_test
  patch/limits_test patch/validity_test
  patch/modules patch/random/changes patch/random/module support/count_allocations portable/replayed_spirv)
list(TRANSFORM sources REPLACE ".+" "${root}/tests/\\0.cpp")
add_executable(portable_tests ${sources} ${policy_tests})
renderscale_configure(portable_tests)
# These sources come from several programs, and their local names would clash in one unit.
set_target_properties(portable_tests PROPERTIES UNITY_BUILD OFF)
target_compile_options(portable_tests PRIVATE -O1 -Wno-missing-field-initializers)
target_include_directories(portable_tests PRIVATE ${root}/tests)
target_compile_definitions(portable_tests PRIVATE GOLDEN_DIRECTORY="${root}/tests/shaders")
target_link_libraries(portable_tests PRIVATE report_json renderscale::pacing renderscale::policy GTest::gmock_main)

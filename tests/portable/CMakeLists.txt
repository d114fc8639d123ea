# The tests that need only a C++ compiler, as a project of their own so that .ci/cross can build them for any system.
cmake_minimum_required(VERSION 3.21)
project(portable_tests LANGUAGES C CXX)

set(root ${PROJECT_SOURCE_DIR}/../..)
add_subdirectory(${root} renderscale)

add_executable(patch-folder patch_folder.cpp ${root}/tools/report_json/report_json.cpp)
renderscale_configure(patch-folder)
target_link_libraries(patch-folder PRIVATE renderscale::patch)
renderscale_require_headers(patch-folder JSON_INCLUDE_DIR nlohmann/json.hpp nlohmann-json3-dev)

add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)
file(GLOB policy_tests ${root}/tests/runtime/policy*_test.cpp)
add_executable(portable_tests ${policy_tests} ${root}/tests/pacing/interface_test.cpp
  ${root}/tests/pacing/simulation_test.cpp)
foreach(part dxvk_rule simulator summary)
  target_sources(portable_tests PRIVATE ${root}/tests/support/pacing/${part}.cpp)
endforeach()
renderscale_configure(portable_tests)
set_target_properties(portable_tests PROPERTIES UNITY_BUILD OFF)
target_compile_options(portable_tests PRIVATE -O1 -Wno-missing-field-initializers)
target_include_directories(portable_tests PRIVATE ${root}/tests)
target_link_libraries(portable_tests PRIVATE renderscale::pacing renderscale::policy GTest::gmock_main)

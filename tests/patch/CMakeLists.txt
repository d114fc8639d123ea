add_library(patch_test_modules STATIC modules.cpp)
renderscale_configure(patch_test_modules)
target_link_libraries(patch_test_modules PUBLIC renderscale::test_support)

renderscale_add_test(patch_tests LIBRARIES patch_test_modules SOURCES
  dispatch_test.cpp
  fetch_test.cpp
  group_test.cpp
  idiom_test.cpp
  image_tracing_test.cpp
  module_test.cpp
  native_world_test.cpp
  options_test.cpp
  phase_test.cpp
  pixels.cpp
  property_test.cpp
  random/program.cpp
  sampling_test.cpp
  scene.cpp
  sets_test.cpp
  store_test.cpp)

# The rest need no device, so tests/portable builds them for other systems too.
renderscale_add_test(module_tests LIBRARIES patch_test_modules SOURCES
  bad_input_test.cpp
  explain_test.cpp
  extension_test.cpp
  limits_test.cpp
  random/changes.cpp
  random/module.cpp
  validity_test.cpp)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CXX_FLAGS MATCHES sanitize) # sanitizers reserve terabytes
  add_test(NAME limits_under_caps COMMAND
    prlimit --as=500000000 --cpu=60 $<TARGET_FILE:module_tests> --gtest_brief=1 --gtest_filter=ModuleLimits.*:Depth.*)
endif()

renderscale_add_test(allocation_tests LIBRARIES patch_test_modules renderscale_count_allocations SOURCES allocation_test.cpp)

if(TARGET renderscale_report_json)
  renderscale_add_test(golden_tests LIBRARIES patch_test_modules renderscale_report_json renderscale::translate
    SOURCES golden_test.cpp ../support/decompile.cpp)
  target_compile_definitions(golden_tests PRIVATE GOLDEN_DIRECTORY="${PROJECT_SOURCE_DIR}/tests/shaders")
endif()

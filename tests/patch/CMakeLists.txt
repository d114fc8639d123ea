add_library(patch_test_modules STATIC modules.cpp)
renderscale_configure(patch_test_modules)
target_link_libraries(patch_test_modules PUBLIC renderscale::test_support)

renderscale_add_test(patch_tests LIBRARIES patch_test_modules SOURCES
  bad_input_test.cpp
  dispatch_test.cpp
  explain_test.cpp
  fetch_test.cpp
  image_tracing_test.cpp
  module_test.cpp
  native_world_test.cpp
  options_test.cpp
  phase_test.cpp
  pixels.cpp
  property_test.cpp
  random_program.cpp
  sampling_test.cpp
  scene.cpp
  store_test.cpp)

renderscale_add_test(allocation_tests LIBRARIES patch_test_modules renderscale_count_allocations SOURCES allocation_test.cpp)

if(TARGET renderscale_report_json)
  renderscale_add_test(golden_tests LIBRARIES patch_test_modules renderscale_report_json SOURCES golden_test.cpp)
  target_compile_definitions(golden_tests PRIVATE GOLDEN_DIRECTORY="${PROJECT_SOURCE_DIR}/tests/shaders")
endif()

# No Vulkan in this one, so that it runs wherever the pacer builds.
add_executable(pacer_tests bounds_test.cpp evenness_test.cpp hosts_test.cpp interface_test.cpp simulation_test.cpp)
renderscale_configure(pacer_tests)
target_link_libraries(pacer_tests PRIVATE renderscale_pacing_simulator GTest::gtest_main)
if(TARGET renderscale_layer)
  target_sources(pacer_tests PRIVATE frame_starts_test.cpp ${PROJECT_SOURCE_DIR}/layer/pacing/frame_starts.cpp)
  target_include_directories(pacer_tests PRIVATE ${PROJECT_SOURCE_DIR})
endif()
add_test(NAME pacer_tests COMMAND pacer_tests --gtest_brief=1)

if(TARGET renderscale_layer AND RENDERSCALE_BUILD_BENCHMARKS)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_test(NAME layer_pacing_tests
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/layer_test.py ${PROJECT_BINARY_DIR})
endif()

renderscale_add_test(swapchain_tests SOURCES presenter_test.cpp swapchain_test.cpp LIBRARIES renderscale_virtual_display)

renderscale_add_test(window_system_tests SOURCES window_system_test.cpp
  LIBRARIES renderscale::vulkan renderscale_test_windows)

# No Vulkan in this one, so that it runs wherever the pacer builds.
add_executable(pacer_tests bounds_test.cpp evenness_test.cpp hosts_test.cpp interface_test.cpp simulation_test.cpp)
renderscale_configure(pacer_tests)
target_link_libraries(pacer_tests PRIVATE renderscale_pacing_simulator GTest::gtest_main)
add_test(NAME pacer_tests COMMAND pacer_tests --gtest_brief=1)

renderscale_add_test(swapchain_tests SOURCES presenter_test.cpp swapchain_test.cpp LIBRARIES renderscale_virtual_display)

renderscale_add_test(window_system_tests SOURCES window_system_test.cpp
  LIBRARIES renderscale::vulkan renderscale_test_windows)

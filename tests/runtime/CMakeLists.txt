renderscale_add_test(policy_tests LIBRARIES renderscale::policy SOURCES
  policy_arrays_test.cpp policy_blame_test.cpp policy_effects_test.cpp policy_frames_test.cpp policy_limits_test.cpp
  policy_memory_test.cpp policy_model_test.cpp policy_table_test.cpp policy_test.cpp)
renderscale_add_test(runtime_tests LIBRARIES renderscale_scaling_host SOURCES
  draw_test.cpp failure_test.cpp faulty_loader.cpp model_test.cpp table_entries_test.cpp table_test.cpp transfer_test.cpp)
renderscale_add_test(vulkan_tests LIBRARIES renderscale_scaling_host SOURCES
  device_test.cpp image_test.cpp output_test.cpp own_images_test.cpp reinterpretation_test.cpp)
renderscale_add_test(runtime_allocation_tests LIBRARIES renderscale_scaling_host renderscale_count_allocations
  SOURCES allocation_test.cpp)
if(TARGET renderscale::rules)
  renderscale_add_test(rules_tests LIBRARIES renderscale::rules SOURCES rules_test.cpp)
  set_tests_properties(rules_tests PROPERTIES LABELS runtime)
endif()

add_test(NAME embedded_shaders COMMAND ${CMAKE_COMMAND}
  -DFOLDER=${PROJECT_SOURCE_DIR}/runtime/vulkan/shaders -DCHECK=ON -P ${PROJECT_SOURCE_DIR}/cmake/EmbedShaders.cmake)

set_tests_properties(policy_tests runtime_tests vulkan_tests runtime_allocation_tests embedded_shaders PROPERTIES LABELS runtime)

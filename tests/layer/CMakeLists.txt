find_package(nlohmann_json REQUIRED)

add_library(probe MODULE probe.cpp)
renderscale_configure(probe)
target_compile_options(probe PRIVATE -Wno-missing-field-initializers)
target_include_directories(probe SYSTEM PRIVATE ${Vulkan_INCLUDE_DIRS})
configure_file(probe.json probe.json COPYONLY)

renderscale_add_test(layer_tests SOURCES frame.cpp layer_test.cpp ../cli/shell.cpp
  LIBRARIES nlohmann_json::nlohmann_json renderscale_test_windows)
add_dependencies(layer_tests layer-scene probe renderscale_cli renderscale_layer)
target_compile_definitions(layer_tests PRIVATE TOOL_FOLDER="$<TARGET_FILE_DIR:renderscale_cli>"
  PROJECT_FOLDER="${PROJECT_SOURCE_DIR}" PROBE_FOLDER="$<TARGET_FILE_DIR:probe>")

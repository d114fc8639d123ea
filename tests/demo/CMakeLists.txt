renderscale_add_test(demo_tests
  SOURCES command_line_test.cpp desktop.cpp picture_test.cpp running_test.cpp window_test.cpp ../cli/shell.cpp
  LIBRARIES renderscale_demo_core renderscale_test_windows PkgConfig::demo_packages)
add_dependencies(demo_tests renderscale-demo)
target_compile_definitions(demo_tests PRIVATE
  TOOL_FOLDER="$<TARGET_FILE_DIR:renderscale-demo>" PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")

find_package(nlohmann_json REQUIRED)

renderscale_add_test(cli_tests SOURCES batch_test.cpp build_test.cpp file_test.cpp flag_test.cpp name_test.cpp
  pack_test.cpp shell.cpp LIBRARIES nlohmann_json::nlohmann_json)
add_dependencies(cli_tests renderscale_cli)
target_compile_definitions(cli_tests PRIVATE
  TOOL_FOLDER="$<TARGET_FILE_DIR:renderscale_cli>" PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
if(TARGET renderscale_control)
  target_sources(cli_tests PRIVATE play_test.cpp)
  target_link_libraries(cli_tests PRIVATE renderscale_control)
endif()

find_package(nlohmann_json REQUIRED)

# Takes the loader's place, through LD_LIBRARY_PATH.
add_library(faulty_loader MODULE faulty_loader.cpp)
renderscale_configure(faulty_loader)
find_package(Vulkan REQUIRED)
target_link_libraries(faulty_loader PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
target_compile_definitions(faulty_loader PRIVATE VK_NO_PROTOTYPES REAL_LOADER="${Vulkan_LIBRARY}")
set_target_properties(faulty_loader PROPERTIES OUTPUT_NAME vulkan SUFFIX .so.1)

renderscale_add_test(verify_tests SOURCES loops_test.cpp verify_test.cpp ../cli/shell.cpp
  LIBRARIES nlohmann_json::nlohmann_json renderscale_verify)
add_dependencies(verify_tests faulty_loader renderscale_cli)
target_compile_definitions(verify_tests PRIVATE
  TOOL_FOLDER="$<TARGET_FILE_DIR:renderscale_cli>" PROJECT_FOLDER="${PROJECT_SOURCE_DIR}"
  FAULTY_LOADER_FOLDER="$<TARGET_FILE_DIR:faulty_loader>")

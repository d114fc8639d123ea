# The layer's effect on programs that link nothing of ours. compare.py runs them.
find_package(Vulkan REQUIRED)
find_package(Threads REQUIRED)

add_executable(plain-game plain_game.cpp renderer.cpp)
target_include_directories(plain-game PRIVATE ${PROJECT_SOURCE_DIR}) # for types that old Vulkan headers lack
target_link_libraries(plain-game PRIVATE Vulkan::Vulkan Threads::Threads CLI11::CLI11 nlohmann_json::nlohmann_json)

add_library(null_display MODULE null_display.cpp)
target_link_libraries(null_display PRIVATE Vulkan::Headers Threads::Threads)
set_target_properties(null_display PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/null_display)
configure_file(null_display.json ${PROJECT_BINARY_DIR}/null_display/null_display.json COPYONLY)
add_dependencies(plain-game null_display)

foreach(target plain-game null_display)
  renderscale_configure(${target})
  target_compile_options(${target} PRIVATE -Wno-missing-field-initializers -fno-strict-aliasing)
  # To be carried to the machine with the GPU.
  target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
endforeach()

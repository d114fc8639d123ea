find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(pacing-bench gpu_load.cpp main.cpp runs.cpp)
renderscale_configure(pacing-bench)
target_include_directories(pacing-bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(pacing-bench PRIVATE
  renderscale_pacing_simulator renderscale_virtual_display CLI11::CLI11 nlohmann_json::nlohmann_json)
target_link_options(pacing-bench PRIVATE $<$<PLATFORM_ID:Linux>:-static-libstdc++ -static-libgcc>)

if(RENDERSCALE_BUILD_TESTS)
  # Only that it runs to the end: its figures depend on the machine.
  add_test(NAME pacing_bench_runs COMMAND pacing-bench --cpu-ms 0.5 --gpu-ms 1 --frames 20 --json)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_subdirectory(layer)
endif()

find_package(benchmark REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)

add_library(renderscale_bench_modules STATIC generate_module.cpp load_modules.cpp)
renderscale_configure(renderscale_bench_modules)
target_include_directories(renderscale_bench_modules PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(renderscale_bench_modules PRIVATE SPIRV-Tools-static)

# renderscale_add_benchmark(<name> SOURCES <source>... [LIBRARIES <library>...]): the program bench-<name>.
function(renderscale_add_benchmark name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(bench-${name} ${arg_SOURCES})
  renderscale_configure(bench-${name})
  target_link_libraries(bench-${name} PRIVATE renderscale_bench_modules renderscale::patch ${arg_LIBRARIES})
endfunction()

renderscale_add_benchmark(c-api SOURCES c_api.cpp
  LIBRARIES benchmark::benchmark renderscale::c renderscale::test_support renderscale::vulkan)
renderscale_add_benchmark(coverage SOURCES coverage.cpp)
renderscale_add_benchmark(growth SOURCES growth.cpp LIBRARIES benchmark::benchmark)
renderscale_add_benchmark(memory SOURCES memory.cpp)
renderscale_add_benchmark(speed SOURCES speed.cpp LIBRARIES benchmark::benchmark SPIRV-Tools-opt)

renderscale_add_benchmark(gpu SOURCES gpu/main.cpp gpu/picture.cpp gpu/workloads.cpp LIBRARIES renderscale::test_support)
# One file to carry to the machine with the GPU, which then needs only glibc and the Vulkan loader.
target_link_options(bench-gpu PRIVATE $<$<PLATFORM_ID:Linux>:-static-libstdc++ -static-libgcc>)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND TARGET renderscale_interface)
  renderscale_require(spirv-cross-core libspirv-cross-c-shared-dev spirv_cross_core)
  renderscale_add_benchmark(driver
    SOURCES driver/main.cpp driver/pairs.cpp driver/pipeline.cpp driver/render_pass.cpp
      driver/summary.cpp driver/vertex_shader.cpp driver/worker.cpp
    LIBRARIES renderscale::test_support renderscale_interface spirv-cross-core)
  # Carried to that machine too.
  target_link_options(bench-driver PRIVATE -static-libstdc++ -static-libgcc)
endif()

if(RENDERSCALE_BUILD_TESTS)
  # Small and short, since only its check of the pictures counts here.
  add_test(NAME bench_gpu_pictures COMMAND bench-gpu 72x44 1)
endif()
add_subdirectory(pacing)
add_subdirectory(runtime)
if(TARGET renderscale_control)
  add_subdirectory(layer)
endif()

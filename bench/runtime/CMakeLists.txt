add_executable(bench-runtime calls.cpp draws.cpp main.cpp output.cpp scale_change.cpp sizes.cpp)
renderscale_configure(bench-runtime)
target_link_libraries(bench-runtime PRIVATE renderscale_scaling_host)

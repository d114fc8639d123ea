foreach(part cpu gpu)
  add_executable(bench-layer-${part} ${part}.cpp)
  renderscale_configure(bench-layer-${part})
  target_link_libraries(bench-layer-${part} PRIVATE renderscale_plain_vulkan)
endforeach()
# It is carried to the machine with the GPU, which has no window system's libraries.
target_link_options(bench-layer-gpu PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed)

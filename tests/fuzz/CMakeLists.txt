# Every build with tests compiles these, so that they can't rot; only Clang can link them.
add_library(renderscale_fuzz_objects OBJECT mutator.cpp patch_fuzzer.cpp)
renderscale_configure(renderscale_fuzz_objects)
target_include_directories(renderscale_fuzz_objects PRIVATE ..)
target_link_libraries(renderscale_fuzz_objects PUBLIC renderscale::patch)

if(RENDERSCALE_BUILD_FUZZER)
  add_executable(fuzz-patch)
  target_link_libraries(fuzz-patch PRIVATE renderscale_fuzz_objects)
  target_link_options(fuzz-patch PRIVATE -fsanitize=fuzzer)
endif()

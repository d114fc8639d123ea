find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

renderscale_add_test(translate_tests
  SOURCES golden_test.cpp hlsl_test.cpp input_test.cpp opengl_test.cpp rewrite_test.cpp target_test.cpp
    vulkan_test.cpp
  LIBRARIES renderscale::translate OpenGL::OpenGL OpenGL::EGL)
target_compile_definitions(translate_tests PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")

# .ci/direct3d runs this, once it has installed the other compiler.
add_executable(direct3d_tests EXCLUDE_FROM_ALL direct3d/compare_test.cpp)
renderscale_configure(direct3d_tests)
target_compile_options(direct3d_tests PRIVATE -O0)
target_link_libraries(direct3d_tests
  PRIVATE renderscale::test_support renderscale::translate GTest::gmock GTest::gtest_main)
target_compile_definitions(direct3d_tests PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")

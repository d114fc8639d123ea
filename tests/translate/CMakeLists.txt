find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

renderscale_add_test(translate_tests
  SOURCES golden_test.cpp input_test.cpp opengl_test.cpp rewrite_test.cpp target_test.cpp vulkan_test.cpp
  LIBRARIES renderscale::translate OpenGL::OpenGL OpenGL::EGL)
target_compile_definitions(translate_tests PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")

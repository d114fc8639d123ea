renderscale_require_translators()

# Each of these may include only those after it: this folder, cross/, hlsl/, common/.
renderscale_add_library(translate EXCEPTIONS
  c_array.cpp compile.cpp diagnostics.cpp includer.cpp large_stack.cpp spirv_tools.cpp translate.cpp
  cross/bare_blocks.cpp cross/glsl.cpp cross/hlsl.cpp cross/hlsl_signature.cpp cross/hlsl_writer.cpp cross/msl.cpp
  cross/opengl.cpp cross/prepare.cpp cross/table_binding.cpp
  hlsl/calls.cpp hlsl/loss.cpp hlsl/packing.cpp hlsl/repair.cpp hlsl/respell.cpp hlsl/scan.cpp hlsl/shader_model.cpp
  common/names.cpp common/source_text.cpp common/tokens.cpp)
target_link_libraries(renderscale_translate
  PUBLIC renderscale::patch
  PRIVATE glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits SPIRV-Tools-opt
    spirv-cross-msl spirv-cross-hlsl spirv-cross-glsl spirv-cross-core Threads::Threads)
if(NOT MSVC)
  # glslang has no type information, which the undefined-behaviour sanitizer would otherwise link to.
  set_source_files_properties(compile.cpp includer.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
endif()

# renderscale::c: the C API, for whichever parts of the library are built.
set(patch_sources patch.cpp)
set(policy_sources passes.cpp policy.cpp scale.cpp)
set(pacing_sources pacing.cpp)
set(rules_sources rules.cpp)
if(TARGET renderscale::vulkan)
  list(APPEND rules_sources vulkan/rules.cpp)
endif()
set(vulkan_sources vulkan/context.cpp vulkan/output.cpp vulkan/present.cpp vulkan/recorder.cpp vulkan/textures.cpp)

renderscale_add_library(c EXCEPTIONS arguments.cpp report.cpp)
foreach(part patch policy pacing rules vulkan)
  if(TARGET renderscale::${part})
    target_sources(renderscale_c PRIVATE ${${part}_sources})
    target_link_libraries(renderscale_c PRIVATE renderscale::${part})
  endif()
endforeach()

# The soname is that of the oldest release whose programs run with this library, without being built again.
set_property(TARGET renderscale_c PROPERTY SOVERSION 0.1)
# Its headers don't need C++20.
set_property(TARGET renderscale_c PROPERTY INTERFACE_COMPILE_FEATURES "")
if(NOT MSVC)
  # C's structs are read as their C++ twins, and written with designated initializers, which zero the rest.
  target_compile_options(renderscale_c PRIVATE -fno-strict-aliasing -Wno-missing-field-initializers)
endif()

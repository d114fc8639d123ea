renderscale_require(spirv-cross-core libspirv-cross-c-shared-dev spirv_cross_core)

# The reflection is a library of its own, because the benchmark of drivers uses it too.
add_library(renderscale_interface STATIC interface.cpp)
renderscale_configure(renderscale_interface)
target_include_directories(renderscale_interface PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(renderscale_interface PUBLIC renderscale::patch PRIVATE spirv-cross-core)
if(TARGET Vulkan::Headers)
  target_link_libraries(renderscale_interface PUBLIC Vulkan::Headers)
else()
  target_include_directories(renderscale_interface SYSTEM PUBLIC ${RENDERSCALE_VULKAN_INCLUDE_DIR})
endif()

add_library(renderscale_verify STATIC
  device.cpp difference.cpp judge.cpp linking.cpp loops.cpp memory.cpp picture.cpp pipelines.cpp run.cpp scene.cpp
  support.cpp texels.cpp uniforms.cpp verifier.cpp)
renderscale_configure(renderscale_verify)
target_include_directories(renderscale_verify SYSTEM PRIVATE ${RENDERSCALE_STB_INCLUDE_DIR})
target_compile_definitions(renderscale_verify PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(renderscale_verify
  PUBLIC renderscale_interface PRIVATE renderscale::translate spirv-cross-core ${CMAKE_DL_LIBS})
# Vulkan's structures are written with designated initializers, which zero the rest.
target_compile_options(renderscale_verify PRIVATE -Wno-missing-field-initializers)

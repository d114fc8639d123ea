# renderscale-flow, for those who work on the patcher. It uses the patcher's private code, so it is built as that is.
add_executable(renderscale-flow main.cpp)
renderscale_configure(renderscale-flow)
target_link_libraries(renderscale-flow PRIVATE renderscale::patch)
target_compile_definitions(renderscale-flow PRIVATE $<TARGET_PROPERTY:renderscale_patch,COMPILE_DEFINITIONS>)
target_include_directories(renderscale-flow SYSTEM PRIVATE $<TARGET_PROPERTY:renderscale_patch,INCLUDE_DIRECTORIES>)

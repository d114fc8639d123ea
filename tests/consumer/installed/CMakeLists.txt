# An outside project that takes an installed renderscale through find_package.
cmake_minimum_required(VERSION 3.21)
project(installed_consumer LANGUAGES C CXX)
enable_testing()

function(add_host name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

find_package(renderscale 0.1 REQUIRED)
if(TARGET glslang::glslang)
  message(SEND_ERROR "renderscale looked for glslang, though nothing asked for the translator")
endif()
add_host(c_host ../c_host.c renderscale::c)
add_host(patcher ../main.cpp renderscale::patch)
add_host(runtime ../runtime.cpp renderscale::vulkan)
renderscale_patch_shaders(shaders SOURCES position.frag)

find_package(renderscale 0.1 REQUIRED COMPONENTS translate)
add_host(translator ../translate.cpp renderscale::translate)

cmake_minimum_required(VERSION 3.21)
project(renderscale VERSION 0.1.0 LANGUAGES CXX)

option(RENDERSCALE_BUILD_TOOLS "Build the command-line tool" ${PROJECT_IS_TOP_LEVEL})
option(RENDERSCALE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(RENDERSCALE_BUILD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(RENDERSCALE_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

include(cmake/Targets.cmake)

if(RENDERSCALE_BUILD_TOOLS AND TARGET renderscale::patch)
  add_subdirectory(tools)
endif()

if(RENDERSCALE_BUILD_TESTS OR RENDERSCALE_BUILD_BENCHMARKS)
  add_subdirectory(tests/support)
endif()
if(RENDERSCALE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

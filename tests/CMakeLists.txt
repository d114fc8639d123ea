find_package(GTest REQUIRED)

# renderscale_add_test(<name> SOURCES <source>... [LIBRARIES <library>...]): a GoogleTest program, as one CTest test.
# One process for all of its cases, because opening a Vulkan device costs more than most of them.
function(renderscale_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  renderscale_configure(${name})
  target_link_libraries(${name} PRIVATE renderscale::test_support GTest::gmock GTest::gtest_main ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

renderscale_add_test(harness_tests SOURCES support/harness_test.cpp)

find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(pages adopting.md output.md rules.md transfers.md)
list(TRANSFORM pages PREPEND ${PROJECT_SOURCE_DIR}/docs/)
add_custom_command(OUTPUT snippets.cpp
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/extract_snippets.py snippets.cpp ${pages}
  DEPENDS extract_snippets.py ${pages}
  VERBATIM)

# Never linked, since the host that they speak of is only declared.
add_library(doc_snippets OBJECT EXCLUDE_FROM_ALL snippets.cpp)
target_compile_features(doc_snippets PRIVATE cxx_std_20)
target_include_directories(doc_snippets PRIVATE .)
target_link_libraries(doc_snippets PRIVATE renderscale::vulkan)
if(NOT MSVC)
  target_compile_options(doc_snippets PRIVATE -O0 -Werror=unused-result)
endif()
add_test(NAME doc_snippets COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target doc_snippets)
set_tests_properties(doc_snippets PROPERTIES RUN_SERIAL ON)

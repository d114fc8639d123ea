renderscale_require(CLI11::CLI11 libcli11-dev CLI11 2.1)

add_executable(renderscale_cli
  arguments.cpp batch.cpp columns.cpp convert.cpp depfile.cpp files.cpp inspection.cpp languages.cpp main.cpp pipe.cpp
  plan.cpp progress.cpp reports.cpp specialization.cpp survey.cpp words.cpp workers.cpp
  cemu/expression.cpp cemu/pack_shader.cpp cemu/rules.cpp cemu/variables.cpp)
add_executable(renderscale::cli ALIAS renderscale_cli)
renderscale_configure(renderscale_cli)
set_target_properties(renderscale_cli PROPERTIES OUTPUT_NAME renderscale EXPORT_NAME cli)
target_link_libraries(renderscale_cli PRIVATE renderscale::translate renderscale_report_json CLI11::CLI11)
if(TARGET renderscale_control)
  include(GNUInstallDirs)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_DATADIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_BINDIR}"
    OUTPUT_VARIABLE to_data)
  target_sources(renderscale_cli PRIVATE play/launch.cpp play/remote.cpp play/status_table.cpp play/verbs.cpp)
  target_compile_definitions(renderscale_cli PRIVATE
    RENDERSCALE_HAS_LAYER RENDERSCALE_TO_DATA="${to_data}" RENDERSCALE_MANIFEST="${RENDERSCALE_MANIFEST}")
  target_link_libraries(renderscale_cli PRIVATE renderscale_control)
endif()
if(TARGET renderscale_verify)
  add_subdirectory(verify)
endif()
if(NOT BUILD_SHARED_LIBS)
  # Loading the shared C++ library takes longer than patching a shader, and build scripts start the tool for each.
  target_link_options(renderscale_cli PRIVATE $<$<PLATFORM_ID:Linux>:-static-libstdc++ -static-libgcc>)
endif()

add_subdirectory(report_json)
add_subdirectory(cli)

renderscale_require(nlohmann_json::nlohmann_json nlohmann-json3-dev nlohmann_json 3.9)

add_library(renderscale_report_json STATIC report_json.cpp)
renderscale_configure(renderscale_report_json)
target_include_directories(renderscale_report_json PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(renderscale_report_json PUBLIC renderscale::patch nlohmann_json::nlohmann_json)

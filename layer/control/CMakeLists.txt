# What the layer and the command line share: the settings, and the channel between them.
renderscale_require(nlohmann_json::nlohmann_json nlohmann-json3-dev nlohmann_json 3.9)
find_package(Threads REQUIRED)

add_library(renderscale_control STATIC channel.cpp link.cpp settings.cpp status.cpp)
renderscale_configure(renderscale_control)
set_target_properties(renderscale_control PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(renderscale_control PUBLIC ${PROJECT_SOURCE_DIR}/layer)
target_compile_definitions(renderscale_control PRIVATE _FILE_OFFSET_BITS=64) # for 32-bit programs on large disks
target_link_libraries(renderscale_control
  PUBLIC renderscale::patch renderscale::rules renderscale::vulkan PRIVATE nlohmann_json::nlohmann_json Threads::Threads)

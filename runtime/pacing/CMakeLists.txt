# renderscale::pacing: when a frame should start. It knows no graphics API.
find_package(Threads REQUIRED)

renderscale_add_library(pacing
  estimate.cpp frame_log.cpp just_in_time.cpp lead.cpp names.cpp pacer.cpp refresh.cpp release_clock.cpp
  schedule.cpp)
target_link_libraries(renderscale_pacing PRIVATE Threads::Threads)

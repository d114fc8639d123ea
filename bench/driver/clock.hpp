// The clock that times the driver.
#pragma once

#include <ctime>

namespace renderscale::bench {

/// The CPU time of the process, which counts a driver's own threads and not other programs. Some sandboxes count that
/// in ticks of several milliseconds, and there it is the wall clock.
class Clock {
public:
  Clock() {
    constexpr double kLongestTick = 1e-4;
    if (tick() > kLongestTick && tick() > kLongestTick) id_ = CLOCK_MONOTONIC;
  }

  [[nodiscard]] const char* name() const { return id_ == CLOCK_MONOTONIC ? "wall-clock time" : "process CPU time"; }

  [[nodiscard]] double seconds() const {
    timespec now{};
    clock_gettime(id_, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
  }

private:
  [[nodiscard]] double tick() const {
    const double start = seconds();
    double now = start;
    while (now == start) now = seconds();
    return now - start;
  }

  clockid_t id_ = CLOCK_PROCESS_CPUTIME_ID;
};

}  // namespace renderscale::bench

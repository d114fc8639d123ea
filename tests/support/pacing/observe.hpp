// For tests that watch a pacer run.
#pragma once

#include <array>
#include <functional>
#include <stdexcept>
#include <thread>

#include <renderscale/pacing.hpp>

namespace renderscale::test {

inline FrameTimings latest(const Pacer& pacer) {
  std::array<FrameTimings, 1> buffer;
  pacer.timings(buffer);
  return buffer[0];
}

/// Repeats the step until it returns true, however slow the machine is.
inline void until(const std::function<bool()>& step) {
  using namespace std::chrono_literals;
  const auto giveUp = std::chrono::steady_clock::now() + 60s;
  while (!step()) {
    if (std::chrono::steady_clock::now() > giveUp) throw std::runtime_error("what was waited for never happened");
    std::this_thread::sleep_for(50us);
  }
}

}  // namespace renderscale::test

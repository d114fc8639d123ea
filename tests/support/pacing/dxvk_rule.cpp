#include "support/pacing/dxvk_rule.hpp"

#include <algorithm>
#include <array>

#include "support/pacing/load.hpp"

namespace renderscale::test {
namespace {

using namespace std::chrono_literals;
using Frames = std::span<const FrameTimings>;

constexpr size_t kWindow = 7;

Duration largestMedian(Frames frames, Duration FrameTimings::*stage) {
  Duration largest{};
  for (size_t i = 0; i + 3 <= frames.size(); ++i) {
    std::array three{frames[i].*stage, frames[i + 1].*stage, frames[i + 2].*stage};
    std::ranges::sort(three);
    largest = std::max(largest, three[1]);
  }
  return largest;
}

/// The frames are the window's, which have finished, and then the one before the frame to come.
Time wakeTime(Frames frames, double refreshRate) {
  const FrameTimings& last = frames.back();
  const Frames window = last.gpuFinished ? frames.last(kWindow) : frames.first(kWindow);
  const Duration cpu = largestMedian(window, &FrameTimings::cpu);
  const Duration gpu = largestMedian(window, &FrameTimings::gpu);
  const Time lastStart = std::max(last.submitted, frames[kWindow - 1].gpuFinished).value();
  Time deadline = last.gpuFinished.value_or(lastStart + gpu) + gpu;
  for (const FrameTimings& frame : frames) {
    if (!frame.displayed || refreshRate <= 0) continue;
    const auto framesAhead = static_cast<double>(last.id + 1 - frame.id);
    deadline = std::max(deadline, *frame.displayed + fromMs(framesAhead * 1000 / refreshRate));
  }
  return deadline - gpu - cpu - 1ms;
}

}  // namespace

PacerOptions dxvkRule(Pacer& pacer, Clock& clock, double refreshRate) {
  const auto wait = [&pacer, &clock, refreshRate](FrameId next) {
    if (next > 2) pacer.waitForGpu(next - 2);
    std::array<FrameTimings, kWindow + 1> frames;
    if (pacer.timings(frames).size() < frames.size()) return;
    for (const Time wake = wakeTime(frames, refreshRate); clock.now() < wake;) clock.sleepUntil(wake);
  };
  return {.mode = PacingMode::Custom, .customWait = wait};
}

}  // namespace renderscale::test

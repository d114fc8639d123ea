// The figures by which a run of frames is judged.
#pragma once

#include <span>

#include <renderscale/pacing.hpp>

namespace renderscale::test {

struct Summary {
  // Medians.
  double latencyMs = 0;
  double cpuMs = 0;
  double gpuMs = 0;

  double worstLatencyMs = 0;
  double fps = 0;
  double gpuBusy = 0;  ///< the share of the time
  double missed = 0;   ///< the share of refreshes that showed no new frame
  size_t uneven = 0;   ///< frames whose distance from the one before is over 1 ms from the median one
  /// With a display, frames that follow a missed refresh. Without, those that took over 1.1x their own work, or that
  /// followed the frame before by over 1.1x their slower half.
  size_t late = 0;
  /// How many frames pass until no more are late, or (with 2 ms of grace on a display) take over 1.1x their work.
  size_t settledAfter = 0;
};

/// Frames that never ended are left out. The refresh rate is 0 if there is no display.
Summary summarize(std::span<const FrameTimings> frames, double refreshRate = 0);

}  // namespace renderscale::test

// The pacer's latest frames, as numbers to plot and to sum up.
#pragma once

#include <vector>

#include <renderscale/pacing.hpp>

namespace renderscale::demo {

/// In milliseconds, oldest first.
struct History {
  /// Of at most that many frames.
  explicit History(const Pacer& pacer, size_t frames = kFrameHistory);

  std::vector<float> latencies;
  std::vector<float> frameTimes;
};

/// The value that this share of them does not exceed; 0 if there are none.
float percentile(std::vector<float> values, double share);
float framesPerSecond(const std::vector<float>& frameTimes);
/// Of the frames, those that are over 1 ms from the median frame time.
float unevenPercent(const std::vector<float>& frameTimes);

}  // namespace renderscale::demo

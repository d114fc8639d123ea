// Predicts a duration that jitters, has spikes, and now and then moves to a new level.
#pragma once

#include <optional>

#include "runtime/pacing/durations.hpp"

namespace renderscale::pacing {

/// A short average is noisy, and a long one is slow to follow a change. This one is long, but restarts when two samples
/// in a row lie far out on the same side. After a run of 10 ms, a single 20 is a spike and leaves the average at 10. A
/// second 20 straight after it moves the average to 20.
class Estimate {
public:
  void add(Duration sample);

  [[nodiscard]] Duration typical() const { return mean_; }
  /// The mean distance of samples from typical().
  [[nodiscard]] Duration jitter() const { return jitter_; }
  /// A value that the next sample is very unlikely to exceed, even if the last sample was the first of a new level.
  [[nodiscard]] Duration high() const;

private:
  Duration mean_{};
  Duration jitter_{};
  int samples_ = 0;
  std::optional<Duration> outlier_;
};

}  // namespace renderscale::pacing

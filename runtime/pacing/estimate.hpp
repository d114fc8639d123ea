// Predicts a duration that jitters, spikes, and now and then moves to a new level.
#pragma once

#include <optional>

#include "runtime/pacing/durations.hpp"

namespace renderscale::pacing {

/// An average alone is either noisy or slow. This one is long, and starts afresh when two samples in a row lie far
/// out on the same side. One such sample is a spike, and leaves the average alone.
class Estimate {
public:
  void add(Duration sample);

  [[nodiscard]] Duration typical() const { return mean_; }
  /// The mean distance of samples from typical().
  [[nodiscard]] Duration jitter() const { return jitter_; }
  /// What the next sample will hardly exceed, even if the last one was the first of a new level.
  [[nodiscard]] Duration high() const;

private:
  Duration mean_{};
  Duration jitter_{};
  int samples_ = 0;
  std::optional<Duration> outlier_;
};

}  // namespace renderscale::pacing

// The frame limiter.
#pragma once

#include "runtime/pacing/durations.hpp"

namespace renderscale::pacing {

/// Each tick follows from the tick before, not from when its frame really started, so lateness doesn't add up.
class Limiter {
public:
  /// When the next frame may start. An interval of 0 is no limit.
  [[nodiscard]] Time nextTick(Duration interval) const { return interval > 0ns ? tick_ + interval : kLongAgo; }

  void frameStarted(Time now, Duration interval) {
    const bool stalled = now - lastStart_ > kStallIntervals * interval;
    tick_ = stalled ? now : std::clamp(nextTick(interval), now - scaled(interval, kOwedIntervals), now);
    lastStart_ = now;
  }

private:
  /// Waiting for the right refresh delays a frame by up to an interval, which must be made up. More would be a burst.
  static constexpr double kOwedIntervals = 1.5;
  /// After a gap this long, nothing is made up.
  static constexpr int kStallIntervals = 4;

  Time tick_ = kLongAgo;
  Time lastStart_ = kLongAgo;
};

}  // namespace renderscale::pacing

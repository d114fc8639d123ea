// The frame limiter.
#pragma once

#include "runtime/pacing/durations.hpp"

namespace renderscale::pacing {

/// A tick is the earliest time at which a frame may start. Each tick is one interval after the tick before, and not
/// after the time that the last frame really started, so that small delays don't add up.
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
  /// The limiter catches up on at most this many intervals of delay. Waiting for the right refresh can delay a frame by
  /// one interval, and catching up on much more would release a burst of frames.
  static constexpr double kOwedIntervals = 1.5;
  /// After a gap of this many intervals, the limiter doesn't catch up at all.
  static constexpr int kStallIntervals = 4;

  Time tick_ = kLongAgo;
  Time lastStart_ = kLongAgo;
};

}  // namespace renderscale::pacing

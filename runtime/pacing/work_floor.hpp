// A minimum for the time that is allowed for a frame's work. It serves work that is usually quick but keeps having slow
// frames, as when a GPU's clock swings.
#pragma once

#include "runtime/pacing/durations.hpp"

namespace renderscale::pacing {

/// A single miss is an accident and changes nothing. A second miss soon after it suggests a cause that will strike
/// again, so the slow frame's time becomes the minimum for the next kLastingFrames frames.
class WorkFloor {
public:
  [[nodiscard]] Duration value() const { return floor_; }

  /// Call it for every frame that is shown, before missed().
  void frameShown() {
    if (++frame_ != ends_) return;
    floor_ = 0ns;
    lastMiss_ = frame_;  // so that the next miss restores it
  }

  /// The frame missed its refresh because its work took this long.
  void missed(Duration work) {
    const int64_t since = frame_ - lastMiss_;
    if (since > kSameEventFrames && since <= kRepeatFrames) {
      floor_ = std::max(floor_, scaled(work, kGrowth));
      ends_ = frame_ + kLastingFrames;
    }
    lastMiss_ = frame_;
  }

private:
  /// One miss in this many frames is the rate that we accept.
  static constexpr int64_t kRepeatFrames = 100;
  /// Misses this close together count as one, because the estimates take a few frames to follow a new load.
  static constexpr int64_t kSameEventFrames = 3;
  static constexpr int64_t kLastingFrames = 600;
  static constexpr double kGrowth = 1.05;
  static constexpr int64_t kNever = -1'000'000;

  int64_t frame_ = 0;
  int64_t lastMiss_ = kNever;
  int64_t ends_ = kNever;
  Duration floor_{};
};

}  // namespace renderscale::pacing

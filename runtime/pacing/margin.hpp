// What missed refreshes teach, beyond the jitter of the work itself.
#pragma once

#include "runtime/pacing/durations.hpp"

namespace renderscale::pacing {

/// A lone miss is an accident and changes nothing. A second one soon after has a cause that will strike again.
class Margin {
public:
  /// How long before a refresh the display needs the frame: compositors take theirs early.
  [[nodiscard]] Duration lead() const { return lead_; }
  /// The least time to allow for a frame's work, because it keeps coming back to that, as when a GPU's clock swings.
  [[nodiscard]] Duration workFloor() const { return workFloor_; }

  /// Call it for every frame that is shown, before any of the others.
  void frameShown(Duration period);
  /// The frame was shown this much later than planned, and this long after it was ready.
  void madeItsRefresh(Duration lateness, Duration waited);
  /// The frame was ready by lead() and missed its refresh all the same.
  void missedThoughReady();
  /// The frame missed its refresh because its work took this long.
  void missedByWork(Duration work);

private:
  static constexpr int64_t kNever = -1'000'000;

  int64_t frame_ = 0;
  int64_t lastReadyMiss_ = kNever;
  int64_t lastWorkMiss_ = kNever;
  int64_t floorEnds_ = kNever;
  int64_t sameDelays_ = 0;
  Duration lastWaited_{};
  Duration period_{};
  Duration lead_{};
  Duration workFloor_{};
};

}  // namespace renderscale::pacing

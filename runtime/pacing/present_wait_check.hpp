// Judges whether reports of shown frames can be believed.
#pragma once

#include "runtime/pacing/durations.hpp"

namespace renderscale::pacing {

class PresentWaitCheck {
public:
  [[nodiscard]] PresentWaitFault fault() const { return fault_; }

  void missing() {
    fault_ = PresentWaitFault::Missing;
    sound_ = 0;
  }

  /// Notes a report that a frame was shown, and returns whether it is plausible. `skipsFrames` says that some earlier
  /// frames got no report.
  bool reported(Time ready, Time shown, bool skipsFrames) {
    const bool early = shown < ready - kThreadSkew;
    early_ = early ? std::min(early_ + 1, kEarlyReports) : 0;
    sound_ = early || skipsFrames ? 0 : std::min(sound_ + 1, kSoundReports);
    if (early_ == kEarlyReports) fault_ = PresentWaitFault::Early;
    if (sound_ == kSoundReports) fault_ = PresentWaitFault::None;
    return !early;
  }

private:
  /// The two times come from two threads, which may wake in either order.
  static constexpr Duration kThreadSkew = 250us;
  static constexpr int kEarlyReports = 8;
  static constexpr int kSoundReports = 16;

  PresentWaitFault fault_ = PresentWaitFault::None;
  int early_ = 0;
  int sound_ = 0;
};

}  // namespace renderscale::pacing

// Learns how long before a refresh the display needs a frame: compositors take theirs early.
#pragma once

#include <array>

#include "runtime/pacing/durations.hpp"

namespace renderscale::pacing {

/// A frame's slack is the time from its being ready to the refresh that it was due at. Lead costs lag, and cures only
/// misses that come from too little slack, so others raise it by no more than a small cushion.
class Lead {
public:
  [[nodiscard]] Duration value() const { return lead_; }

  /// Call it for every frame that is shown, before either of the others.
  void frameShown(Duration period);
  /// The frame was shown this much later than it was due.
  void made(Duration slack, Duration lateness);
  /// The frame had value() of slack or more.
  void missed(Duration slack);

private:
  struct Outcome {
    Duration slack{};
    bool missed = false;
  };
  static constexpr size_t kOutcomes = 256;

  void record(Outcome outcome);
  [[nodiscard]] bool alwaysMisses(Duration slack) const;

  Duration period_{};
  Duration lead_{};
  Duration needed_{};      ///< what lead_ was last shown to have to be, before it shrank or was cushioned
  Duration unevenness_{};  ///< of the reports
  size_t lastMiss_ = 0;    ///< a count of recorded_, or 0
  std::array<Outcome, kOutcomes> outcomes_{};
  size_t recorded_ = 0;

  // Misses may have stopped by themselves, so a large rise is taken back once, to see whether they return.
  Duration proven_{};
  Duration onTrial_{};
  int framesToTrial_ = 0;
  int framesOfTrial_ = 0;

  int64_t sameDelays_ = 0;
  Duration lastWaited_{};
};

}  // namespace renderscale::pacing

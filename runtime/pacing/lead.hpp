// Learns the lead: how long before a refresh a frame must be ready. A compositor may take its frame several
// milliseconds early, and doesn't say so.
#pragma once

#include <array>

#include "runtime/pacing/durations.hpp"

namespace renderscale::pacing {

/// A frame's slack is the time from when it was ready to the refresh that it was due at. If a compositor takes frames 4
/// ms early, every frame with less than 4 ms of slack misses its refresh, and the lead must grow to 4 ms.
///
/// Lead adds to the lag, and cures only misses of that kind. So misses that look random raise it by only a small
/// cushion.
class Lead {
public:
  [[nodiscard]] Duration value() const { return lead_; }

  /// Call it for every frame that is shown, before made() or missed().
  void frameShown(Duration period);
  /// The frame made its refresh, and was reported `lateness` after the time that it was due.
  void made(Duration slack, Duration lateness);
  /// The frame missed its refresh, although its slack was at least value().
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
  Duration needed_{};      ///< the lead that was last shown to be needed, before any decay or cushion
  Duration unevenness_{};  ///< the mean distance between the reported and the expected times
  size_t lastMiss_ = 0;    ///< the value of recorded_ at the last miss, or 0
  std::array<Outcome, kOutcomes> outcomes_{};
  size_t recorded_ = 0;

  // The misses may have stopped for some other reason. So a large rise is taken back once, as a trial, and is restored
  // only if the misses return.
  Duration proven_{};
  Duration onTrial_{};
  int framesToTrial_ = 0;
  int framesOfTrial_ = 0;

  int64_t sameDelays_ = 0;
  Duration lastWaited_{};
};

}  // namespace renderscale::pacing

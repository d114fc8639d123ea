// Finds the display's refresh clock in the times at which frames were shown.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "runtime/pacing/durations.hpp"

namespace renderscale::pacing {

/// That of 60 Hz, for when nothing better is known.
inline constexpr Duration kCommonPeriod = 16'666'667ns;

/// The times of all refreshes, past and future.
struct RefreshGrid {
  Time phase;
  Duration period;

  [[nodiscard]] Time nearest(Time time) const;
  [[nodiscard]] Time atOrAfter(Time time) const { return nearest(time + period / 2); }
};

class RefreshTracker {
public:
  /// The display's period according to the window system, and the limiter's interval. Either may be 0.
  void setHints(Duration stated, Duration limit) {
    stated_ = stated;
    limit_ = limit;
  }
  void add(Time ready, Time shown);
  /// The window may be on another display now.
  void startAfresh();

  /// Empty until enough frames were shown, and while the display follows the frames rather than a clock.
  [[nodiscard]] const std::optional<RefreshGrid>& grid() const { return grid_; }
  /// A period to keep while the display is silent: the last one found, or the stated one, or else the frames' own. 0 if
  /// there is none of these.
  [[nodiscard]] Duration likelyPeriod() const;

private:
  struct Sample {
    Time shown = kLongAgo;
    Duration interval{};  ///< since the frame before was shown
    Duration waited{};    ///< since this one was ready
  };
  static constexpr size_t kSamples = 32;

  [[nodiscard]] std::span<const Sample> latest(size_t count) const;
  std::optional<Duration> findPeriod();
  [[nodiscard]] std::optional<Duration> refine(Duration guess) const;
  [[nodiscard]] Duration shortInterval(bool onlyQueued) const;
  [[nodiscard]] Time findPhase(Duration period) const;

  Duration stated_{};
  Duration limit_{};
  Duration proven_{};                       ///< by frames that queued
  std::array<Sample, kSamples> samples_{};  ///< the newest is last
  size_t count_ = 0;
  std::optional<RefreshGrid> grid_;
  Duration lastPeriod_{};
};

}  // namespace renderscale::pacing

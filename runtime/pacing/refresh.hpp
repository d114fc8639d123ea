// Finds the display's refresh clock in the times at which frames were shown.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "runtime/pacing/durations.hpp"

namespace renderscale::pacing {

/// That of 60 Hz, for when nothing better is known.
inline constexpr Duration kCommonPeriod = 16'666'667ns;
inline constexpr Duration kShortestPeriod = 1500us;
/// Unless frames are known to queue for it, a slower rhythm is taken for the guest's and not the display's.
inline constexpr Duration kLongestGuess = 21ms;

/// The times of all refreshes, past and future.
struct RefreshGrid {
  Time phase;
  Duration period;

  [[nodiscard]] Time nearest(Time time) const;
  [[nodiscard]] Time atOrAfter(Time time) const { return nearest(time + period / 2); }
  /// The refresh for a frame that can be shown from this time on, after one that is shown at `previous`.
  [[nodiscard]] Time shows(Time time, Time previous) const {
    return std::max(nearest(previous + period), atOrAfter(time));
  }
};

/// A display with a steady refresh, and how far it has come.
struct DisplayModel {
  RefreshGrid grid;
  FrameId firstUnshown = 0;
  Time lastShown;    ///< the refresh of the frame before that one
  Duration doubt{};  ///< how far off all this may be. 0 if the display reports its refreshes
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
  struct Fit {
    Duration period;
    size_t intervals;  ///< that are whole multiples of it
  };
  static constexpr size_t kSamples = 32;

  [[nodiscard]] std::span<const Sample> latest(size_t count) const;
  void noticeVariableRefresh(const Sample& sample);
  std::optional<Duration> findPeriod();
  [[nodiscard]] std::optional<Fit> refine(Duration guess) const;
  [[nodiscard]] Duration shortInterval(bool onlyQueued) const;
  [[nodiscard]] Time findPhase(Duration period) const;

  Duration stated_{};
  Duration limit_{};
  Duration proven_{};                       ///< by frames that queued
  std::array<Sample, kSamples> samples_{};  ///< the newest is last
  size_t count_ = 0;
  std::optional<RefreshGrid> grid_;
  Duration lastPeriod_{};

  // A variable refresh shows each frame the same time after it is ready.
  int followers_ = 0;  ///< frames that it did so for, away from the grid
  Duration followingDelay_{};
};

}  // namespace renderscale::pacing

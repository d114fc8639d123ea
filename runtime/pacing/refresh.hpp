// Finds the period and the timing of the display's refreshes, from the times at which frames were shown.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "runtime/pacing/durations.hpp"

namespace renderscale::pacing {

/// The period at 60 Hz, for when nothing better is known.
inline constexpr Duration kCommonPeriod = 16'666'667ns;
inline constexpr Duration kShortestPeriod = 1500us;
/// A rhythm that is slower than this is assumed to be the guest's own and not the display's, unless frames are known to
/// queue for it.
inline constexpr Duration kLongestGuess = 21ms;

/// The times of all refreshes, past and future.
struct RefreshGrid {
  Time phase;  ///< the time of any one refresh
  Duration period;

  [[nodiscard]] Time nearest(Time time) const;
  [[nodiscard]] Time atOrAfter(Time time) const { return nearest(time + period / 2); }
  /// The refresh that will show a frame which is ready at `time`, if the frame before it is shown at `previous`.
  [[nodiscard]] Time shows(Time time, Time previous) const {
    return std::max(nearest(previous + period), atOrAfter(time));
  }
};

/// A display with a steady refresh, and which frames it has shown.
struct DisplayModel {
  RefreshGrid grid;
  FrameId firstUnshown = 0;
  Time lastShown;    ///< the refresh that shows the frame before firstUnshown
  Duration doubt{};  ///< how far off these times may be; 0 if the display reports its refreshes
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

  /// It is empty until enough frames have been shown, and while the refresh is variable.
  [[nodiscard]] const std::optional<RefreshGrid>& grid() const { return grid_; }
  /// The period to keep up while the display reports nothing: the last one that was found, or else the stated one, or
  /// else that of the frames. It is 0 if there is none of these.
  [[nodiscard]] Duration likelyPeriod() const;

private:
  struct Sample {
    Time shown = kLongAgo;
    Duration interval{};  ///< the time since the frame before was shown
    Duration waited{};    ///< the time since this frame was ready
  };
  struct Fit {
    Duration period;
    size_t intervals;  ///< how many of the samples' intervals are multiples of the period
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
  Duration proven_{};                       ///< a period that was measured between frames that queued
  std::array<Sample, kSamples> samples_{};  ///< the newest is last
  size_t count_ = 0;
  std::optional<RefreshGrid> grid_;
  Duration lastPeriod_{};

  // A display with variable refresh follows the frames: it shows each the same time after it is ready.
  int followers_ = 0;  ///< how many frames were shown in that way at times that are not on the grid
  Duration followingDelay_{};
};

}  // namespace renderscale::pacing

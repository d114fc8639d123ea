// The pacer's state machine: events go in, and the times at which waits end come out. It has no clock and no lock.
#pragma once

#include <optional>

#include "runtime/pacing/frame_log.hpp"
#include "runtime/pacing/just_in_time.hpp"
#include "runtime/pacing/limiter.hpp"
#include "runtime/pacing/present_wait_check.hpp"
#include "runtime/pacing/refresh.hpp"
#include "runtime/pacing/release_clock.hpp"

namespace renderscale::pacing {

/// A wait ends when both times have come. Any event may change either.
struct Wait {
  Time planned = kLongAgo;  ///< the time that the limiter or the plan has chosen
  Time giveUp = kLongAgo;   ///< the timeout for an event that is awaited; it is kLongAgo once the event has come

  [[nodiscard]] Time end() const { return std::max(planned, giveUp); }
};

/// The events are those of Pacer, whose header describes them.
class Schedule {
public:
  void setOptions(const PacerOptions& options);
  void setDisplay(DisplayState display);

  FrameId begin(Time now, Duration held);
  FrameId beginByTimer(Time now);
  void skip(FrameId id);
  bool submittedPart(FrameId id, Time now);
  void partFinished(FrameId id, Time time) { frames_.finishPart(id, time); }
  FrameId submitted(FrameId id, Time now);
  void presenting(FrameId id, Time now, Duration held);
  void blocked(FrameId id, Time since, Time now);
  void gpuFinished(FrameId id, Time time);
  void displayed(FrameId id, Time time);
  void discarded(FrameId id);

  [[nodiscard]] Wait beforeStart(Time now);
  [[nodiscard]] Wait beforePresent(FrameId id, Time now);

  [[nodiscard]] const FrameLog& frames() const { return frames_; }
  [[nodiscard]] PacerStatus status() const;

private:
  [[nodiscard]] PacingMode modeInEffect() const;
  [[nodiscard]] PacingSignal signal() const;
  [[nodiscard]] Duration interval() const;
  [[nodiscard]] std::optional<DisplayModel> displayModel() const;
  /// The wait before frame `id` starts, in the modes that only count frames.
  [[nodiscard]] Time countedWait(FrameId id, Time now) const;
  /// When to stop waiting until fewer than `mostUnfinished` frames before `id` are unfinished, and fewer than
  /// `mostUnshown` are unshown. A limit of 0 means no limit.
  [[nodiscard]] Time queueWait(FrameId id, uint32_t mostUnfinished, uint32_t mostUnshown, Time now) const;
  void noticeMissingReport(Time now);
  void learnFromShown(const Frame& frame);

  PacingMode mode_ = PacingMode::JustInTime;
  uint32_t framesInFlight_ = 1;
  Duration guestPeriod_{};
  Duration statedRefreshPeriod_{};
  DisplayState display_;

  FrameLog frames_;
  Limiter limiter_;
  RefreshTracker refresh_;
  ReleaseClock releases_;
  PresentWaitCheck presentWait_;
  JustInTime justInTime_;

  /// The plan is kept until the next event. If it were made again after waking a little late, it could put the frame
  /// off by a whole refresh.
  std::optional<Plan> plan_;
  std::optional<Time> lastTarget_;
  Duration lastMargin_{};
  bool marksInput_ = true;
  bool reportSkippedFrames_ = false;
  Time previousShown_ = kLongAgo;
};

}  // namespace renderscale::pacing

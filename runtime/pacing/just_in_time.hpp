// Predicts the latest time at which the next frame can start without idling the GPU or missing a refresh.
//
// Say that the CPU takes 10 ms for a frame, and that the GPU will finish the frame before at 100 ms. The next frame
// then starts just before 90 ms, so that it reaches the GPU as that becomes free. If there is a display, the plan also
// picks the refresh that the frame should be shown at, and starts later still if the frame would only wait for that.
#pragma once

#include <optional>

#include "runtime/pacing/estimate.hpp"
#include "runtime/pacing/frame_log.hpp"
#include "runtime/pacing/lead.hpp"
#include "runtime/pacing/refresh.hpp"
#include "runtime/pacing/work_floor.hpp"

namespace renderscale::pacing {

struct Plan {
  Time start = kLongAgo;
  std::optional<Time> target{};  ///< when the frame should be shown; this is a refresh, if those are known
  Time holdUntil = kLongAgo;     ///< its present is held until then, or it could be shown before its target
  Duration margin{};
  // Predictions can fail, so these two limit the queues whatever happens. Both count the new frame.
  uint32_t mostUnfinished = 0;
  uint32_t mostUnshown = 0;
};

/// What a plan depends on, besides the frames.
struct Situation {
  Time now;
  Time tick;                         ///< the earliest start that the frame limiter allows
  Duration interval;                 ///< the limiter's time between frames, or 0
  std::optional<Time> lastTarget{};  ///< the target of the frame before
  std::optional<DisplayModel> display{};
};

class JustInTime {
public:
  void frameSubmitted(const Frame& frame) { cpu_.add(frame.cpu); }
  void frameFinished(const Frame& frame) {
    gpu_.add(frame.gpu);
    overlap_.add(frame.overlap());
  }
  /// Call it once the frame has been both finished and shown. The frame before it was shown at `previous`.
  void frameShown(const Frame& frame, Time previous, Duration period);

  [[nodiscard]] Plan plan(const FrameLog& frames, const Situation& situation) const;

  [[nodiscard]] Duration cpu() const { return cpu_.typical(); }
  [[nodiscard]] Duration longestCpu() const { return cpu_.high(); }
  [[nodiscard]] Duration gpu() const { return gpu_.typical(); }

private:
  /// When the frames that are already under way will have left the GPU, and will have been shown.
  struct Backlog {
    Time finished;
    Time shown;
    bool cpuOverlaps = false;  ///< the last frame is still on the CPU, so the program works on several at once
  };
  [[nodiscard]] Backlog predict(const FrameLog& frames, const Situation& situation) const;
  /// The time from a frame's start until it needs the GPU. It is less than cpu() if the frame is submitted in parts.
  [[nodiscard]] Duration head() const { return std::max(cpu() - overlap_.typical(), 0ns); }
  /// A time from a frame's start to the end of its GPU work that is very unlikely to be exceeded.
  [[nodiscard]] Duration longestWork() const { return cpu_.high() + gpu_.high() - (cpu() - head()); }
  void aimAtClock(Plan& plan, const Situation& situation) const;
  void aimAtRefresh(Plan& plan, const Backlog& backlog, const Situation& situation) const;

  Estimate cpu_;
  Estimate gpu_;
  Estimate overlap_;
  Lead lead_;
  WorkFloor workFloor_;
};

}  // namespace renderscale::pacing

// Predicts the latest start that neither idles the GPU nor misses a refresh.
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
  std::optional<Time> target{};  ///< when the frame should be shown: a refresh, if those are known
  Time holdUntil = kLongAgo;     ///< presented sooner, it could be shown before its target
  Duration margin{};
  // Predictions fail, so these bound the queues whatever happens. Both count the new frame.
  uint32_t mostUnfinished = 0;
  uint32_t mostUnshown = 0;
};

/// What a plan depends on, besides the frames.
struct Situation {
  Time now;
  Time tick;                         ///< the limiter's
  Duration interval;                 ///< likewise
  std::optional<Time> lastTarget{};  ///< of the frame before
  std::optional<DisplayModel> display{};
};

class JustInTime {
public:
  void frameSubmitted(const Frame& frame) { cpu_.add(frame.cpu); }
  void frameFinished(const Frame& frame) {
    gpu_.add(frame.gpu);
    overlap_.add(frame.overlap());
  }
  /// The frame has its times of finishing and of being shown. The one before was shown at `previous`.
  void frameShown(const Frame& frame, Time previous, Duration period);

  [[nodiscard]] Plan plan(const FrameLog& frames, const Situation& situation) const;

  [[nodiscard]] Duration cpu() const { return cpu_.typical(); }
  [[nodiscard]] Duration longestCpu() const { return cpu_.high(); }
  [[nodiscard]] Duration gpu() const { return gpu_.typical(); }

private:
  /// When the frames under way will have left the GPU, and have been shown.
  struct Backlog {
    Time finished;
    Time shown;
    bool cpuOverlaps = false;  ///< the last is still on the CPU, so the host works on several at once
  };
  [[nodiscard]] Backlog predict(const FrameLog& frames, const Situation& situation) const;
  /// From a frame's start until it needs the GPU.
  [[nodiscard]] Duration head() const { return std::max(cpu() - overlap_.typical(), 0ns); }
  /// The time from start to finish that will hardly ever be too short.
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

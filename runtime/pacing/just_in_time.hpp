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
  std::optional<Time> refresh{};  ///< the one that the frame should make
  Duration margin{};
  // Predictions fail, so these bound the queues whatever happens. Both count the new frame.
  uint32_t mostUnfinished = 0;
  uint32_t mostUnshown = 0;
};

/// What a plan depends on, besides the frames.
struct Situation {
  Time now;
  Time tick;          ///< the limiter's
  Duration interval;  ///< likewise
  std::optional<RefreshGrid> grid{};
  /// Without a grid: when the swapchain is expected to take another frame.
  std::optional<Time> nextRelease{};
};

class JustInTime {
public:
  void frameSubmitted(const Frame& frame) { cpu_.add(frame.cpu); }
  void frameFinished(const Frame& frame) { gpu_.add(frame.gpu); }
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
  /// The time from start to refresh that will hardly ever be too short.
  [[nodiscard]] Duration budget() const;
  void aimAtRefresh(Plan& plan, const Backlog& backlog, const Situation& situation) const;

  Estimate cpu_;
  Estimate gpu_;
  Lead lead_;
  WorkFloor workFloor_;
};

}  // namespace renderscale::pacing

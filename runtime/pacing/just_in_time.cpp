#include "runtime/pacing/just_in_time.hpp"

#include <cmath>

namespace renderscale::pacing {
namespace {

// A frame that reaches the GPU late only idles it for a moment, so this margin covers just half of the jitter.
constexpr double kGpuMarginJitters = 0.5;
constexpr Duration kGpuMargin = 150us;
// A frame that reaches the display late loses a whole refresh, so this margin is added to all of the jitter.
constexpr Duration kRefreshMargin = 800us;
// A display with variable refresh waits for a late frame, so this margin need hardly exceed the jitter.
constexpr Duration kClockMargin = 100us;
// An early frame is held until this long before its deadline. That is less than one refresh of the fastest displays,
// because the measured period may be a multiple of the true one, and an earlier present could then be shown too soon.
constexpr Duration kHoldMargin = 2ms;

/// With this tolerance, 60.06 frames a second count as one frame for each refresh at 60 Hz, and for every second
/// refresh at 120 Hz.
constexpr double kRateTolerance = 0.02;
/// If the GPU is this much slower than the CPU, it has finished the frame before last by the time that the next frame
/// should start. Two unfinished frames are then enough.
constexpr double kClearlySlower = 1.25;

constexpr double kLeewayIntervals = 0.4;
constexpr Duration kMostLeeway = 15ms;

/// How long after the limiter's tick a frame may start, in order to keep targets evenly spaced. Without this freedom,
/// targets would wobble whenever the estimates change. It adds no lag, because the time from a frame's start to its
/// target stays the same.
Duration leeway(const Situation& situation) {
  return std::min(scaled(situation.interval, kLeewayIntervals), kMostLeeway);
}

}  // namespace

void JustInTime::frameShown(const Frame& frame, Time previous, Duration period) {
  lead_.frameShown(period);
  workFloor_.frameShown();
  if (!frame.aim) return;
  // A frame that queued behind a late one was due only one refresh after that, so it doesn't count as a miss.
  const Time due = std::max(frame.aim->refresh, previous + period);
  const Duration slack = due - frame.ready();
  const Duration lateness = *frame.displayed - due;
  if (lateness < period / 2) return lead_.made(slack, lateness);

  const Duration work = *frame.gpuFinished - frame.aim->start;
  // If the frame was ready in time and still missed, the display needs more lead. Otherwise the work was too slow.
  if (frame.ready() + lead_.value() <= frame.aim->refresh) {
    lead_.missed(slack);
  } else if (work < cpu() + gpu() + period) {  // no margin could hide a longer stall
    workFloor_.missed(work);
  }
}

Plan JustInTime::plan(const FrameLog& frames, const Situation& situation) const {
  const Backlog backlog = predict(frames, situation);
  Plan plan{.mostUnfinished = gpu_.high() > scaled(cpu_.high(), kClearlySlower) ? 2U : 3U, .mostUnshown = 3};
  plan.margin = kGpuMargin + scaled(cpu_.jitter() + gpu_.jitter(), kGpuMarginJitters);
  plan.start = backlog.finished - head() - plan.margin;

  if (situation.display) {
    aimAtRefresh(plan, backlog, situation);
  } else if (head() + gpu() < situation.interval) {
    aimAtClock(plan, situation);
  }
  return plan;
}

JustInTime::Backlog JustInTime::predict(const FrameLog& frames, const Situation& situation) const {
  const auto& display = situation.display;
  Backlog backlog{frames.lastFinishTime(), display ? display->lastShown : kLongAgo};
  const FrameId firstUnshown = display ? std::max(display->firstUnshown, frames.oldest()) : frames.newest() + 1;
  for (FrameId id = std::min(frames.firstUnfinished(), firstUnshown); id <= frames.newest(); ++id) {
    if (!frames.isReal(id, situation.now)) continue;
    const Frame& frame = frames[id];
    backlog.cpuOverlaps = !frame.submitted;
    if (id >= frames.firstUnfinished()) {
      const Time submitted = frame.submitted ? *frame.submitted : *frame.input + cpu();
      backlog.finished = std::max(submitted - (cpu() - head()), backlog.finished) + gpu();
      // An overdue frame that is not yet submitted may never be, so it must not push back the next frame's refresh.
      if (frame.submitted) backlog.finished = std::max(backlog.finished, situation.now);
    }
    if (id >= firstUnshown) {
      const Time ready = std::max(frame.gpuFinished.value_or(backlog.finished), frame.holdUntil);
      backlog.shown = display->grid.shows(ready + lead_.value() + display->doubt, backlog.shown);
    }
  }
  return backlog;
}

/// With no refresh to aim at, frames are presented one interval apart. A frame's hold ends before the next frame
/// starts.
void JustInTime::aimAtClock(Plan& plan, const Situation& situation) const {
  const Duration budget = std::min(longestWork() + kClockMargin, situation.interval);
  const Time earliest = situation.tick + budget;
  const Time even = situation.lastTarget.value_or(kLongAgo) + situation.interval;
  const Time likely = std::max(plan.start, situation.now) + head() + gpu();
  plan.target = plan.holdUntil = std::max(likely, std::clamp(even, earliest, earliest + leeway(situation)));
  if (plan.holdUntil - budget > plan.start) {
    plan.start = plan.holdUntil - budget;
    plan.margin = budget - head() - gpu();
  }
}

void JustInTime::aimAtRefresh(Plan& plan, const Backlog& backlog, const Situation& situation) const {
  const RefreshGrid& grid = situation.display->grid;
  const Duration lead = lead_.value() + situation.display->doubt;
  const Duration budget =
      std::max(longestWork(), workFloor_.value()) + kRefreshMargin + situation.display->doubt + lead;
  plan.mostUnshown = static_cast<uint32_t>(budget / grid.period) + 2;

  // Waiting for a refresh idles both the CPU and the GPU. If the slower of the two has no time to spare, that would
  // halve the frame rate.
  const Estimate& slower = backlog.cpuOverlaps || gpu() > cpu() ? gpu_ : cpu_;
  const double refreshes = std::max(ratio(situation.interval, grid.period), 1.0);
  const Duration shortestGap = static_cast<int64_t>(refreshes + kRateTolerance) * grid.period;
  const bool timeToSpare = slower.high() <= shortestGap;
  if (!timeToSpare && slower.typical() >= grid.period) return;

  const Time firstFree = grid.nearest(backlog.shown + grid.period);
  // Aim for a refresh that the frame will probably make, even without the full margin. Passing it up is a certain miss.
  const Time likely = std::max(plan.start, situation.now) + head() + gpu() + lead;
  const Time earliest = situation.tick + budget;
  Time reachable = grid.atOrAfter(std::max(likely, earliest));
  if (timeToSpare && situation.lastTarget && situation.interval > 0ns) {
    const Time even = grid.nearest(*situation.lastTarget + std::llround(refreshes) * grid.period);
    reachable = std::max(reachable, std::min(even, grid.atOrAfter(earliest + leeway(situation))));
  }
  const Time refresh = timeToSpare ? std::max(firstFree, reachable) : firstFree;
  if (refresh >= reachable) plan.target = refresh;
  if (refresh - budget > plan.start) {
    plan.start = refresh - budget;
    plan.margin = budget - head() - gpu();
  }
  if (situation.interval > 0ns && timeToSpare) {
    const Duration early = std::min(grid.period / 2, kHoldMargin + situation.display->doubt);
    plan.holdUntil = std::min(refresh - lead - early, plan.start + shortestGap);  // the next frame must start on time
  }
}

}  // namespace renderscale::pacing

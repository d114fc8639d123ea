#include "runtime/pacing/just_in_time.hpp"

namespace renderscale::pacing {
namespace {

// Reaching the GPU late costs only the time that it idles, so this margin covers about half of the jitter.
constexpr double kGpuMarginJitters = 0.5;
constexpr Duration kGpuMargin = 150us;
// Reaching the display late costs a whole refresh, so this one comes on top of all of the jitter.
constexpr Duration kRefreshMargin = 800us;
// A release tells less than a refresh does, and must go on blocking a little to be seen at all.
constexpr Duration kReleaseMargin = 3ms;

/// So that 60.06 frames a second count as one for each refresh at 60 Hz, and for every second one at 120 Hz.
constexpr double kRateTolerance = 0.02;
/// A GPU this much slower than the CPU has finished the frame before last by the time that the next should start.
constexpr double kClearlySlower = 1.25;

}  // namespace

void JustInTime::frameShown(const Frame& frame, Time previous, Duration period) {
  lead_.frameShown(period);
  workFloor_.frameShown();
  if (!frame.aim) return;
  // A frame that only queued behind a late one is not to blame.
  const Time due = std::max(frame.aim->refresh, previous + period);
  const Duration slack = due - *frame.gpuFinished;
  const Duration lateness = *frame.displayed - due;
  if (lateness < period / 2) return lead_.made(slack, lateness);

  const Duration work = *frame.gpuFinished - frame.aim->start;
  if (*frame.gpuFinished + lead_.value() <= frame.aim->refresh) {
    lead_.missed(slack);
  } else if (work < cpu() + gpu() + period) {  // no margin could hide a longer stall
    workFloor_.missed(work);
  }
}

Plan JustInTime::plan(const FrameLog& frames, const Situation& situation) const {
  const Backlog backlog = predict(frames, situation);
  Plan plan{.mostUnfinished = gpu_.high() > scaled(cpu_.high(), kClearlySlower) ? 2U : 3U, .mostUnshown = 3};
  plan.margin = kGpuMargin + scaled(cpu_.jitter() + gpu_.jitter(), kGpuMarginJitters);
  plan.start = backlog.finished - cpu() - plan.margin;

  if (situation.grid) {
    aimAtRefresh(plan, backlog, situation);
  } else if (situation.nextRelease) {
    plan.start = std::max(plan.start, *situation.nextRelease - cpu_.high() - gpu_.high() - kReleaseMargin);
  }
  return plan;
}

JustInTime::Backlog JustInTime::predict(const FrameLog& frames, const Situation& situation) const {
  const auto& grid = situation.grid;
  Backlog backlog{frames.lastFinishTime(), frames.lastShowTime()};
  const FrameId first = grid ? std::min(frames.firstUnfinished(), frames.firstUnshown()) : frames.firstUnfinished();
  for (FrameId id = first; id <= frames.newest(); ++id) {
    if (!frames.isReal(id, situation.now)) continue;
    const Frame& frame = frames[id];
    backlog.cpuOverlaps = !frame.submitted;
    if (id >= frames.firstUnfinished()) {
      const Time submitted = frame.submitted ? *frame.submitted : *frame.input + cpu();
      backlog.finished = std::max(submitted, backlog.finished) + gpu();
      // An overdue frame that isn't submitted may never be, and must not take the next one's refresh.
      if (frame.submitted) backlog.finished = std::max(backlog.finished, situation.now);
    }
    if (grid && id >= frames.firstUnshown()) {
      const Time ready = frame.gpuFinished.value_or(backlog.finished);
      backlog.shown = std::max(grid->nearest(backlog.shown + grid->period), grid->atOrAfter(ready + lead_.value()));
    }
  }
  return backlog;
}

Duration JustInTime::budget() const {
  return std::max(cpu_.high() + gpu_.high(), workFloor_.value()) + kRefreshMargin + lead_.value();
}

void JustInTime::aimAtRefresh(Plan& plan, const Backlog& backlog, const Situation& situation) const {
  const RefreshGrid& grid = *situation.grid;
  plan.mostUnshown = static_cast<uint32_t>(budget() / grid.period) + 2;

  // Waiting for a refresh idles the CPU and the GPU, and would halve the rate if the slower had no time to spare.
  const Estimate& slower = backlog.cpuOverlaps || gpu() > cpu() ? gpu_ : cpu_;
  const auto refreshesPerFrame = static_cast<int64_t>(ratio(situation.interval, grid.period) + kRateTolerance);
  const bool timeToSpare = slower.high() <= std::max<int64_t>(refreshesPerFrame, 1) * grid.period;
  if (!timeToSpare && slower.typical() >= grid.period) return;

  const Time firstFree = grid.nearest(backlog.shown + grid.period);
  // A likely refresh is worth trying for: passing it up is a certain miss.
  const Time likely = std::max(plan.start, situation.now) + cpu() + gpu() + lead_.value();
  const Time reachable = grid.atOrAfter(std::max(likely, situation.tick + budget()));
  const Time refresh = timeToSpare ? std::max(firstFree, reachable) : firstFree;
  if (refresh >= reachable) plan.refresh = refresh;
  if (refresh - budget() > plan.start) {
    plan.start = refresh - budget();
    plan.margin = budget() - cpu() - gpu();
  }
}

}  // namespace renderscale::pacing

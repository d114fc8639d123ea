#include "runtime/pacing/schedule.hpp"

#include <utility>

namespace renderscale::pacing {
namespace {

constexpr uint32_t kMostFramesInFlight = 16;
/// A block is counted as at most this long, so that a senseless time can't overflow a sum.
constexpr Duration kLongestBlock = 1h;
/// The period of the slowest display. A frame may start this long after the limiter's tick, in order to meet a refresh.
constexpr Duration kLongestPeriod = kDisplayTimeout / 2;

}  // namespace

void Schedule::setOptions(const PacerOptions& options) {
  mode_ = options.mode;
  framesInFlight_ = std::clamp(options.framesInFlight, 1U, kMostFramesInFlight);
  guestPeriod_ = periodOf(options.frameRate);
  const Duration stated = periodOf(options.refreshRate);
  if (std::exchange(statedRefreshPeriod_, stated) != stated) releases_ = {display_.images, stated};
  refresh_.setHints(statedRefreshPeriod_, guestPeriod_);
  plan_.reset();
}

void Schedule::setDisplay(DisplayState display) {
  display_ = display;
  refresh_.startAfresh();
  releases_ = {display.images, statedRefreshPeriod_};
  discarded(frames_.newest());
}

FrameId Schedule::begin(Time now, Duration held) {
  noticeMissingReport(now);
  limiter_.frameStarted(now, interval());
  Frame& frame = frames_.add();
  frame.input = now;
  frame.held = held;
  lastTarget_.reset();
  if (const auto plan = std::exchange(plan_, std::nullopt)) {
    lastMargin_ = plan->margin;
    lastTarget_ = plan->target;
    frame.holdUntil = std::min(plan->holdUntil, now + std::max(guestPeriod_, kLongestPeriod));
    if (plan->target && displayModel()) frame.aim = {std::min(plan->start, now), *plan->target};
  }
  releases_.frameStarted(now);
  return frame.id;
}

FrameId Schedule::beginByTimer(Time now) {
  Frame& frame = *frames_.find(begin(now, 0ns));
  frame.byTimer = true;
  frame.patience = std::min(justInTime_.longestCpu() + interval(), kDisplayTimeout);
  return frame.id;
}

void Schedule::skip(FrameId id) {
  frames_.skip(id);
  plan_.reset();
}

bool Schedule::submittedPart(FrameId id, Time now) {
  return mode_ == PacingMode::JustInTime && frames_.submitPart(id, now);
}

FrameId Schedule::submitted(FrameId id, Time now) {
  marksInput_ = id != kUnmarkedFrame;
  if (!marksInput_) id = frames_.add().id;
  const Frame* frame = frames_.submit(id, now);
  if (frame != nullptr && marksInput_) justInTime_.frameSubmitted(*frame);
  if (!display_.presentWait || display_.hidden) frames_.discard(id);
  plan_.reset();
  return id;
}

void Schedule::presenting(FrameId id, Time now, Duration held) {
  Frame* frame = frames_.find(id);
  if (frame == nullptr) return;
  frame->held += held;
  frame->letGo = std::min(now, frame->holdUntil);
  if (!frame->input) limiter_.frameStarted(now, interval());
}

void Schedule::blocked(FrameId id, Time since, Time now) {
  Frame* frame = frames_.find(id);
  if (frame == nullptr) return;
  const Duration blocked = now - std::clamp(since, now - kLongestBlock, now);
  frame->blocked += blocked;
  if (signal() == PacingSignal::AcquireFence && modeInEffect() == PacingMode::JustInTime) {
    releases_.released(id, now, blocked);
  }
  plan_.reset();
}

void Schedule::gpuFinished(FrameId id, Time time) {
  const Frame* frame = frames_.finish(id, time);
  if (frame == nullptr) return;
  justInTime_.frameFinished(*frame);
  releases_.frameReady(id, std::max(*frame->gpuFinished, frame->holdUntil));
  if (frame->displayed) learnFromShown(*frame);
  plan_.reset();
}

void Schedule::displayed(FrameId id, Time time) {
  const bool skipsFrames = frames_.realBefore(id, 1, time) >= frames_.firstUnshown();
  const Frame* frame = frames_.show(id, time);
  if (frame == nullptr) return;
  reportSkippedFrames_ = skipsFrames;
  if (frame->gpuFinished) learnFromShown(*frame);
  plan_.reset();
}

void Schedule::discarded(FrameId id) {
  frames_.discard(id);
  plan_.reset();
}

/// The reports that a frame is finished and that it is shown can come in either order. This runs after the second.
void Schedule::learnFromShown(const Frame& frame) {
  if (!presentWait_.reported(*frame.gpuFinished, *frame.displayed, reportSkippedFrames_)) return;
  refresh_.add(frame.ready(), *frame.displayed);
  if (const auto& grid = refresh_.grid()) justInTime_.frameShown(frame, previousShown_, grid->period);
  previousShown_ = *frame.displayed;
}

void Schedule::noticeMissingReport(Time now) {
  for (FrameId id = frames_.firstUnshown(); id < frames_.firstUnfinished(); ++id) {
    if (!frames_[id].submitted) continue;
    if (now >= frames_.displayDeadline(id)) {
      presentWait_.missing();
      plan_.reset();
    }
    return;
  }
}

Wait Schedule::beforeStart(Time now) {
  noticeMissingReport(now);
  const FrameId next = frames_.newest() + 1;
  const Time tick = limiter_.nextTick(interval());
  if (mode_ != PacingMode::JustInTime) return {tick, countedWait(next, now)};
  if (!plan_) plan_ = justInTime_.plan(frames_, {now, tick, interval(), lastTarget_, displayModel()});
  const Time latest = std::max(tick + kLongestPeriod, frames_.lastDeadline());
  return {std::clamp(plan_->start, tick, latest), queueWait(next, plan_->mostUnfinished, plan_->mostUnshown, now)};
}

Wait Schedule::beforePresent(FrameId id, Time now) {
  noticeMissingReport(now);
  const Frame* frame = frames_.find(id);
  if (frame == nullptr) return {};
  Wait wait;
  if (mode_ == PacingMode::JustInTime) wait.planned = frame->holdUntil;
  // If the caller never begins its frames, this is the only place where the next frame can be held back.
  if (!frame->input) wait = {limiter_.nextTick(interval()), countedWait(id + 1, now)};
  if (modeInEffect() == PacingMode::WaitAtPresent) wait.giveUp = queueWait(id, 1, 1, now);
  return wait;
}

Time Schedule::countedWait(FrameId id, Time now) const {
  if (mode_ == PacingMode::FramesInFlight) return queueWait(id, framesInFlight_, 0, now);
  // An unmarked frame waits here before its own present, so it can't wait until it has been shown itself.
  if (mode_ == PacingMode::WaitBeforeInput) {
    return std::max(queueWait(id, 1, 0, now), queueWait(id, 0, marksInput_ ? 1 : 2, now));
  }
  // If another thread presents, the wait at the present doesn't hold back the guest's thread, so this one must.
  if (mode_ == PacingMode::WaitAtPresent && marksInput_) return queueWait(id, 2, 2, now);
  return kLongAgo;
}

Time Schedule::queueWait(FrameId id, uint32_t mostUnfinished, uint32_t mostUnshown, Time now) const {
  const FrameId firstAwaitingVsync = frames_.newest() + 1 - frames_.awaitingVsync();
  const auto awaited = [&](uint32_t count) {
    const FrameId frame = frames_.realBefore(id, count, now);
    return frame < firstAwaitingVsync ? frame : frames_.realBefore(firstAwaitingVsync, 1, now);
  };
  Time end = kLongAgo;
  if (mostUnfinished > 0) end = frames_.gpuDeadline(awaited(mostUnfinished));
  if (mostUnshown > 0 && signal() == PacingSignal::PresentWait) {
    end = std::max(end, frames_.displayDeadline(awaited(mostUnshown)));
  }
  return end;
}

PacingMode Schedule::modeInEffect() const {
  const bool needsMarks = mode_ == PacingMode::JustInTime || mode_ == PacingMode::Custom;
  return needsMarks && !marksInput_ ? PacingMode::WaitAtPresent : mode_;
}

PacingSignal Schedule::signal() const {
  if (display_.hidden) return PacingSignal::GpuFence;
  if (display_.presentWait && presentWait_.fault() == PresentWaitFault::None) return PacingSignal::PresentWait;
  return display_.acquireFence ? PacingSignal::AcquireFence : PacingSignal::GpuFence;
}

/// The limiter's interval. While the display may not be holding frames back, as when the window is hidden, the limiter
/// keeps the display's rate in its place.
Duration Schedule::interval() const {
  const bool silent = display_.presentWait && presentWait_.fault() == PresentWaitFault::Missing;
  const bool showsNothing = display_.hidden || frames_.guestIsSilent();
  const bool probing = mode_ == PacingMode::JustInTime && releases_.overrides(guestPeriod_);
  if (!(showsNothing || silent)) return probing ? 0ns : guestPeriod_;
  if (guestPeriod_ > 0ns) return guestPeriod_;
  const Duration known = std::min(refresh_.likelyPeriod(), kLongestPeriod);
  return known == 0ns && showsNothing ? kCommonPeriod : known;
}

std::optional<DisplayModel> Schedule::displayModel() const {
  if (signal() == PacingSignal::AcquireFence) return releases_.model();
  if (signal() != PacingSignal::PresentWait || !refresh_.grid()) return {};
  return DisplayModel{*refresh_.grid(), frames_.firstUnshown(), frames_.lastShowTime()};
}

PacerStatus Schedule::status() const {
  PacerStatus status{.mode = modeInEffect(), .signal = signal(), .cpu = justInTime_.cpu(), .gpu = justInTime_.gpu()};
  if (display_.presentWait) status.fault = presentWait_.fault();
  if (status.mode == PacingMode::JustInTime) status.margin = lastMargin_;
  if (const auto display = displayModel()) status.refreshPeriod = display->grid.period;
  for (FrameId id = frames_.firstUnfinished(); id <= frames_.newest(); ++id) {
    if (frames_[id].submitted) ++status.framesOnGpu;
  }
  return status;
}

}  // namespace renderscale::pacing

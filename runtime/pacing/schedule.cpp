#include "runtime/pacing/schedule.hpp"

#include <utility>

namespace renderscale::pacing {
namespace {

constexpr uint32_t kMostFramesInFlight = 16;
/// A shorter call to the swapchain did its own work, and didn't wait for the display.
constexpr Duration kShortestBlock = 500us;

}  // namespace

void Schedule::setOptions(const PacerOptions& options) {
  mode_ = options.mode;
  framesInFlight_ = std::clamp(options.framesInFlight, 1U, kMostFramesInFlight);
  guestPeriod_ = periodOf(options.frameRate);
  statedRefreshPeriod_ = periodOf(options.refreshRate);
  refresh_.setHints(statedRefreshPeriod_, guestPeriod_);
  plan_.reset();
}

void Schedule::setDisplay(DisplayState display) {
  display_ = display;
  refresh_.startAfresh();
  discarded(frames_.newest());
}

FrameId Schedule::begin(Time now, Duration held) {
  noticeMissingReport(now);
  limiter_.frameStarted(now, interval());
  Frame& frame = frames_.add();
  frame.input = now;
  frame.held = held;
  if (const auto plan = std::exchange(plan_, std::nullopt)) {
    lastMargin_ = plan->margin;
    if (plan->refresh) frame.aim = {std::min(plan->start, now), *plan->refresh};
  }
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
  if (!frame->input) limiter_.frameStarted(now, interval());
}

void Schedule::blocked(FrameId id, Time since, Time now) {
  if (Frame* frame = frames_.find(id)) frame->blocked += std::max(now - since, 0ns);
  if (now - since >= kShortestBlock) lastRelease_ = now;
  plan_.reset();
}

void Schedule::gpuFinished(FrameId id, Time time) {
  const Frame* frame = frames_.finish(id, time);
  if (frame == nullptr) return;
  justInTime_.frameFinished(*frame);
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

/// The two reports of a frame come in either order, and this follows the second.
void Schedule::learnFromShown(const Frame& frame) {
  if (!presentWait_.reported(*frame.gpuFinished, *frame.displayed, reportSkippedFrames_)) return;
  refresh_.add(*frame.gpuFinished, *frame.displayed);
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
  if (!plan_) plan_ = justInTime_.plan(frames_, situation(now));
  return {std::max(tick, plan_->start), queueWait(next, plan_->mostUnfinished, plan_->mostUnshown, now)};
}

Wait Schedule::beforePresent(FrameId id, Time now) {
  noticeMissingReport(now);
  const Frame* frame = frames_.find(id);
  if (frame == nullptr) return {};
  Wait wait;
  // For a host that marks no input, this is the only place to hold the next frame back.
  if (!frame->input) wait = {limiter_.nextTick(interval()), countedWait(id + 1, now)};
  if (modeInEffect() == PacingMode::WaitAtPresent) wait.giveUp = queueWait(id, 1, 1, now);
  return wait;
}

Time Schedule::countedWait(FrameId id, Time now) const {
  if (mode_ == PacingMode::FramesInFlight) return queueWait(id, framesInFlight_, 0, now);
  // An unmarked frame waits here before its own present, so it can't wait to be shown.
  if (mode_ == PacingMode::WaitBeforeInput) {
    return std::max(queueWait(id, 1, 0, now), queueWait(id, 0, marksInput_ ? 1 : 2, now));
  }
  // When another thread presents, its wait doesn't hold back the guest. This one does.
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

/// While the display may be holding nothing back, the limiter stands in for it.
Duration Schedule::interval() const {
  const bool silent = display_.presentWait && presentWait_.fault() == PresentWaitFault::Missing;
  const bool showsNothing = display_.hidden || frames_.guestIsSilent();
  if (guestPeriod_ > 0ns || !(showsNothing || silent)) return guestPeriod_;
  const Duration known = refresh_.likelyPeriod();
  return known == 0ns && showsNothing ? kCommonPeriod : known;
}

Situation Schedule::situation(Time now) const {
  Situation situation{.now = now, .tick = limiter_.nextTick(interval()), .interval = interval()};
  if (signal() == PacingSignal::PresentWait) situation.grid = refresh_.grid();
  if (signal() == PacingSignal::AcquireFence) situation.nextRelease = lastRelease_ + statedRefreshPeriod_;
  return situation;
}

PacerStatus Schedule::status() const {
  PacerStatus status{.mode = modeInEffect(), .signal = signal(), .cpu = justInTime_.cpu(), .gpu = justInTime_.gpu()};
  if (display_.presentWait) status.fault = presentWait_.fault();
  if (status.mode == PacingMode::JustInTime) status.margin = lastMargin_;
  if (status.signal == PacingSignal::PresentWait && refresh_.grid()) status.refreshPeriod = refresh_.grid()->period;
  for (FrameId id = frames_.firstUnfinished(); id <= frames_.newest(); ++id) {
    if (frames_[id].submitted) ++status.framesOnGpu;
  }
  return status;
}

}  // namespace renderscale::pacing

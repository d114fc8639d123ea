#include "runtime/pacing/frame_log.hpp"

namespace renderscale::pacing {
namespace {

/// After the guest drops a frame without saying so, its frames are not expected to be submitted for this many frames.
constexpr FrameId kDistrustFrames = 16;
/// A frame that is submitted more vsyncs late than this was held up by a stall, and not by waiting for vsyncs.
constexpr FrameId kMostVsyncsToSubmit = 2;
/// Parts that follow each other more closely than this are not timed, since each costs the caller a fence.
constexpr Duration kShortestPart = 1ms;

}  // namespace

Frame& FrameLog::add() {
  Frame& frame = frames_[++newest_ % kFrameHistory];
  frame = {};
  frame.id = newest_;
  return frame;
}

Frame* FrameLog::submit(FrameId id, Time time) {
  if (!isOpen(id)) return nullptr;
  for (FrameId earlier = std::max(submitted_ + 1, oldest()); earlier < id; ++earlier) {
    if (isOpen(earlier)) lastPassedOver_ = earlier;
  }
  Frame* frame = find(id);
  const bool waitedInVain = frame->byTimer && time >= gpuDeadline(id);
  vsyncsToSubmit_ = std::min(newest_ - id, waitedInVain ? kMostVsyncsToSubmit : vsyncsToSubmit_);
  submitted_ = id;
  submitTime_ = time;
  frame->submitted = time;
  if (frame->input) frame->cpu = std::max(time - *frame->input - frame->blocked, 0ns);
  return frame;
}

Frame* FrameLog::finish(FrameId id, Time time) {
  Frame* frame = find(id);
  if (frame == nullptr || !frame->submitted || id <= finished_) return nullptr;
  time = std::max({time, *frame->submitted, finishTime_});
  // Earlier frames whose end was never reported share the measured time with this one.
  int64_t sharing = 0;
  Time began = time;
  for (FrameId each = firstUnfinished(); each <= id; ++each) {
    if (const auto& submitted = (*this)[each].submitted) {
      began = std::min(began, *submitted);
      ++sharing;
    }
  }
  frame->gpuFinished = time;
  addGpuTime(*frame, began, time, std::max<int64_t>(sharing, 1));
  if (frame->partsSubmitted == 0) frame->gpuNeeded = *frame->submitted;
  finished_ = id;
  finishTime_ = time;
  return frame;
}

bool FrameLog::submitPart(FrameId id, Time time) {
  if (!isOpen(id)) return false;
  Frame& frame = *find(id);
  const size_t count = frame.partsSubmitted;
  if (count == Frame::kMostParts || (count > 0 && time - frame.parts[count - 1] < kShortestPart)) return false;
  frame.parts[frame.partsSubmitted++] = time;
  return true;
}

void FrameLog::finishPart(FrameId id, Time time) {
  Frame* frame = find(id);
  if (frame == nullptr || id <= finished_ || frame->partsFinished == frame->partsSubmitted) return;
  const Time submitted = frame->parts[frame->partsFinished++];
  addGpuTime(*frame, submitted, std::max(time, submitted));
}

void FrameLog::addGpuTime(Frame& frame, Time submitted, Time finished, int64_t sharing) {
  frame.gpuNeeded = std::max(frame.gpuNeeded, submitted - frame.gpu);
  frame.gpu += std::max(finished - std::max(submitted, gpuFreeTime_), 0ns) / sharing;
  gpuFreeTime_ = std::max(gpuFreeTime_, finished);
}

Frame* FrameLog::show(FrameId id, Time time) {
  Frame* frame = find(id);
  if (frame == nullptr || !frame->submitted || id <= shown_) return nullptr;
  time = std::max({time, *frame->submitted, showTime_});
  frame->displayed = time;
  shown_ = id;
  showTime_ = time;
  return frame;
}

void FrameLog::skip(FrameId id) {
  if (isOpen(id)) find(id)->skipped = true;
}

bool FrameLog::submitsEveryFrame(Time now) const {
  if (lastPassedOver_ != 0 && submitted_ - lastPassedOver_ < kDistrustFrames) return false;
  for (FrameId id = std::max(submitted_ + 1, oldest()); id <= newest_; ++id) {
    if (isOpen(id)) return now < gpuDeadline(id);
  }
  return true;
}

bool FrameLog::isReal(FrameId id, Time now) const {
  return (*this)[id].submitted || (isOpen(id) && submitsEveryFrame(now));
}

FrameId FrameLog::realBefore(FrameId id, uint32_t count, Time now) const {
  id = std::min(id, newest_ + 1);
  while (id > oldest()) {
    if (isReal(--id, now) && --count == 0) return id;
  }
  return 0;
}

uint32_t FrameLog::awaitingVsync() const {
  return static_cast<uint32_t>(std::min(vsyncsToSubmit_, newest_ - submitted_));
}

Time FrameLog::gpuDeadline(FrameId id) const {
  if (!holds(id) || id <= finished_) return kLongAgo;
  const Frame& frame = (*this)[id];
  if (frame.submitted) return std::max(*frame.submitted, finishTime_) + kGpuTimeout;
  return isOpen(id) && frame.input ? std::max(*frame.input, submitTime_) + frame.patience : kLongAgo;
}

Time FrameLog::displayDeadline(FrameId id) const {
  if (!holds(id) || id <= shown_) return kLongAgo;
  const Frame& frame = (*this)[id];
  if (id > finished_ || !frame.submitted) return gpuDeadline(id);
  return std::max(frame.gpuFinished.value_or(finishTime_), showTime_) + kDisplayTimeout;
}

Time FrameLog::lastDeadline() const {
  const Time lastNews = std::max({(*this)[newest_].input.value_or(kLongAgo), submitTime_, finishTime_, showTime_});
  FrameId onGpu = firstUnfinished();
  while (onGpu < submitted_ && !(*this)[onGpu].submitted) ++onGpu;
  return std::max(lastNews + kDisplayTimeout, onGpu <= submitted_ ? gpuDeadline(onGpu) : kLongAgo);
}

}  // namespace renderscale::pacing

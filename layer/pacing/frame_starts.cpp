#include "layer/pacing/frame_starts.hpp"

#include <algorithm>
#include <utility>

namespace renderscale::layer {
namespace {

/// After this many presents without a marker, the program is taken to have stopped setting markers. One would be too
/// few, since a program with frame generation presents several frames for each that it marks.
constexpr int kPresentsWithoutMarker = 8;
constexpr size_t kMostStarted = 8;
/// A program that marks each frame twice, as by using both extensions, would start two frames for each present, and
/// wait for frames that never come. Two markers between presents can be chance, so the second is ignored only after
/// that has happened this many times in a row.
constexpr int kPresentsToIgnoreRepeats = 3;
/// A frame that suggests a thread which only presents adds 1 to the evidence, and any other frame takes 1 away. The
/// verdict changes only at this value and at 0, since a thread that loads assets also records now and then.
constexpr int kEvidenceForVerdict = 6;

}  // namespace

void FrameStarts::setOptions(PacingMode mode, double frameRate) {
  const std::lock_guard lock(mutex_);
  mode_ = mode;
  playersLimit_ = frameRate;
  applyOptions();
}

void FrameStarts::setProgramsLimit(double frameRate) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(programsLimit_, frameRate) != frameRate) applyOptions();
}

void FrameStarts::applyOptions() {
  const bool both = playersLimit_ > 0 && programsLimit_ > 0;
  pacer_.setOptions({.mode = mode_ == PacingMode::JustInTime && presentsOnly() ? PacingMode::FramesInFlight : mode_,
                     .frameRate = both ? std::min(playersLimit_, programsLimit_) : playersLimit_ + programsLimit_});
}

void FrameStarts::noteRecording() {
  // The flag is written only if it changes, or the many threads that record would fight over its cache line.
  const auto raise = [](std::atomic<bool>& flag) {
    if (!flag) flag = true;
  };
  if (presenter_.load() == std::this_thread::get_id()) return raise(recordedHere_);
  raise(recordedElsewhere_);
  if (inPresent_) raise(recordedAhead_);
}

void FrameStarts::judgeThreads() {
  const bool here = recordedHere_.exchange(false);
  const bool elsewhere = recordedElsewhere_.exchange(false);
  const bool ahead = recordedAhead_.exchange(false);
  evidence_ = std::clamp(evidence_ + (ahead || (elsewhere && !here) ? 1 : -1), 0, kEvidenceForVerdict);
  if (evidence_ != (onPresentThread_ ? 0 : kEvidenceForVerdict)) return;
  onPresentThread_ = !onPresentThread_;
  applyOptions();
}

void FrameStarts::sleepBeforeInput() {
  std::unique_lock lock(mutex_);
  if (std::exchange(presentsUntilUnmarked_, kPresentsWithoutMarker) == 0) {
    while (!started_.empty()) skipOldest();  // without markers, these starts were only guesses
    applyOptions();
  }
  if (++marksSincePresent_ == 2 && presentsMarkedTwice_ == kPresentsToIgnoreRepeats) return;
  lock.unlock();
  const FrameId frame = pacer_.beginFrame();
  lock.lock();
  started_.push_back({frame});
  if (started_.size() > kMostStarted) skipOldest();
}

FrameId FrameStarts::nameNewest(uint64_t name) {
  const std::lock_guard lock(mutex_);
  if (!hasMarkers() || started_.empty() || started_.back().name.value_or(name) != name) return 0;
  started_.back().name = name;
  return started_.back().id;
}

void FrameStarts::presentsNext(uint64_t name) {
  const std::lock_guard lock(mutex_);
  nextName_ = name;
}

FrameId FrameStarts::current() const {
  const std::lock_guard lock(mutex_);
  return started_.empty() ? 0 : started_.front().id;
}

FrameId FrameStarts::beforePresent() {
  const std::lock_guard lock(mutex_);
  judgeThreads();
  presenter_ = std::this_thread::get_id();
  inPresent_ = true;
  if (hasMarkers() && --presentsUntilUnmarked_ == 0) applyOptions();
  const bool twice = std::exchange(marksSincePresent_, 0) > 1;
  presentsMarkedTwice_ = twice ? std::min(presentsMarkedTwice_ + 1, kPresentsToIgnoreRepeats) : 0;

  const std::optional<uint64_t> name = std::exchange(nextName_, std::nullopt);
  if (started_.empty()) return 0;
  // If the name is a little lower than that of the oldest started frame, this frame began before the first marker.
  if (name && started_.front().name > name && *started_.front().name - *name <= kMostStarted) return 0;
  // Present the frame with this name, or else the newest. Older frames are skipped, since a frame that is never
  // presented would hold back all that follow it.
  while (started_.size() > 1 && !(name && started_.front().name == name)) skipOldest();
  const FrameId frame = started_.front().id;
  started_.erase(started_.begin());
  return frame;
}

void FrameStarts::afterPresent() {
  std::unique_lock lock(mutex_);
  if (!hasMarkers()) {
    lock.unlock();
    const FrameId frame = pacer_.beginFrame();
    lock.lock();
    if (hasMarkers()) {
      pacer_.skipFrame(frame);
    } else {
      started_.push_back({frame});
    }
  }
  inPresent_ = false;
}

bool FrameStarts::knowsInput() const {
  const std::lock_guard lock(mutex_);
  return !presentsOnly();
}

void FrameStarts::skipOldest() {
  pacer_.skipFrame(started_.front().id);
  started_.erase(started_.begin());
}

}  // namespace renderscale::layer

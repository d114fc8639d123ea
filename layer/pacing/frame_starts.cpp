#include "layer/pacing/frame_starts.hpp"

#include <algorithm>
#include <utility>

namespace renderscale::layer {
namespace {

/// A program that generates frames presents several for each that it marks.
constexpr int kPresentsWithoutMarker = 8;
constexpr size_t kMostStarted = 8;
/// One that marks each frame twice, as with both extensions, would wait for frames that never come. Between two
/// presents that can be chance, but not this many times in a row.
constexpr int kPresentsToIgnoreRepeats = 3;
/// A loader's thread records now and then too, so the verdict takes this many more frames for it than against it.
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
  // Many threads record, and would fight over a flag that each of them wrote.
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
    while (!started_.empty()) skipOldest();  // they were guesses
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
  // A name that is older than all belongs to a frame that started before the first marker.
  if (name && started_.front().name > name && *started_.front().name - *name <= kMostStarted) return 0;
  // In doubt it is the newest. An older one that was never presented would hold back all that follow it.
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

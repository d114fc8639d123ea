#include "runtime/pacing/release_clock.hpp"

#include <cmath>

namespace renderscale::pacing {
namespace {

constexpr uint32_t kCommonImages = 3;
constexpr uint32_t kMostImages = 8;
/// If a call to the swapchain was shorter than either of these, it only did its own work and didn't wait for the
/// display.
constexpr Duration kShortestBlock = 500us;
constexpr double kShortestBlockPeriods = 0.125;

constexpr size_t kReleasesToConfirm = 3;
constexpr double kRhythmError = 0.1;
/// A margin for two things that can't be measured here: the error in the time of a refresh, and how early a compositor
/// wants its frame.
constexpr double kDoubtPeriods = 0.25;

constexpr Duration kFirstTrust = 1s;
constexpr int kTrustGrowth = 4;
constexpr Duration kLongestTrust = 30s;
constexpr int kFramesToFill = 12;
constexpr FrameId kFramesToRefute = 4;
/// Each probe jolts the lag. So if the grid is lost this often, the display keeps no steady time, and probing rests.
constexpr int kLossesToRest = 3;
constexpr Duration kRest = 60s;

}  // namespace

ReleaseClock::ReleaseClock(uint32_t images, Duration stated)
    : mostQueued_(std::clamp(images > 0 ? images : kCommonImages, 2U, kMostImages) - 1), stated_(stated) {}

void ReleaseClock::frameStarted(Time now) {
  if (framesToFill_ > 0) --framesToFill_;
  if (!aiming_ || now < nextProbe_) return;
  aiming_ = false;
  framesToFill_ = kFramesToFill;
}

void ReleaseClock::released(FrameId id, Time time, Duration blocked) {
  if (refuted_ || id <= lastReleased_) return;
  const bool inARow = count_ > 0 && id == lastReleased_ + 1;
  const Duration gap = inARow ? time - releases_.back() : 0ns;
  if (blocked < std::max(kShortestBlock, scaled(gap, kShortestBlockPeriods))) return;
  const auto queued = static_cast<double>(queued_.value_or(mostQueued_));
  if (aiming_ && depth(id, time) > queued - kDoubtPeriods) return;  // the model predicts this block

  std::shift_left(releases_.begin(), releases_.end(), 1);
  releases_.back() = time;
  count_ = inARow ? std::min(count_ + 1, releases_.size()) : 1;
  lastReleased_ = id;
  if (aiming_) {
    if (!inARow) return;
    refuted_ = id <= drainedAt_ + kFramesToRefute;
    return forget();
  }
  if (!(grid_ ? confirm() : measure())) return;

  lastReady_ = drainedAt_ = id;
  lastShown_ = grid_->phase + queued_.value_or(mostQueued_) * grid_->period;
  nextProbe_ = time + trust_;
  aiming_ = true;
  count_ = 0;
  framesToFill_ = 0;
}

void ReleaseClock::frameReady(FrameId id, Time time) {
  if (!grid_ || id <= lastReady_) return;
  lastReady_ = id;
  lastShown_ = grid_->shows(time + scaled(grid_->period, kDoubtPeriods), lastShown_);
}

std::optional<DisplayModel> ReleaseClock::model() const {
  if (!aiming_) return {};
  return DisplayModel{*grid_, lastReady_ + 1, lastShown_, scaled(grid_->period, kDoubtPeriods)};
}

bool ReleaseClock::overrides(Duration interval) const { return framesToFill_ > 0 && interval < grid_->period; }

double ReleaseClock::depth(FrameId id, Time time) const {
  return ratio(lastShown_ - time, grid_->period) + static_cast<double>(static_cast<int64_t>(id - lastReady_));
}

/// A release can only be noticed late, so the earliest are the most exact.
Time ReleaseClock::latestRefresh(Duration period) const {
  Time earliest = releases_.back();
  for (int64_t age = 1; age < static_cast<int64_t>(kReleasesToConfirm); ++age) {
    earliest = std::min(earliest, releases_.rbegin()[age] + age * period);
  }
  return earliest;
}

bool ReleaseClock::measure() {
  if (count_ < releases_.size() || releases_.back() < nextMeasure_) return false;
  constexpr size_t kHalf = kReleasesToMeasure / 2;
  std::array<Duration, kHalf> spans{};
  for (size_t i = 0; i < kHalf; ++i) spans[i] = releases_[i + kHalf] - releases_[i];
  std::ranges::sort(spans);
  const Duration period = spans[kHalf / 2] / kHalf;
  const bool regular = spans[3 * kHalf / 4] - spans[kHalf / 4] < scaled(period, kRhythmError);
  const Duration longest = std::max(kLongestGuess, scaled(std::min(stated_, kDisplayTimeout), 1 + kRhythmError));
  if (!regular || period < kShortestPeriod || period > longest) return false;

  grid_ = {latestRefresh(period), period};
  firstRefresh_ = grid_->phase;
  trust_ = kFirstTrust;
  return true;
}

bool ReleaseClock::confirm() {
  if (count_ < kReleasesToConfirm) return false;
  const Duration period = grid_->period;
  const Time refresh = latestRefresh(period);
  const Duration lastPeriod =
      (releases_.back() - releases_.rbegin()[kReleasesToConfirm - 1]) / (kReleasesToConfirm - 1);
  if (abs(lastPeriod - period) > scaled(period, kRhythmError)) {
    if (count_ == releases_.size()) forget();  // it is another display
    return false;
  }

  // The queue may have held more frames than earlier probes found, but never fewer.
  const int64_t found = std::llround(depth(lastReleased_, refresh) - kDoubtPeriods / 2);
  queued_ = std::clamp(found, queued_.value_or(1), mostQueued_);
  mismatches_ = abs(refresh - grid_->nearest(refresh)) > scaled(period, kDoubtPeriods) ? mismatches_ + 1 : 0;
  if (mismatches_ == 1) {
    forget();
    return false;
  }
  // If the refresh is never where it was predicted, it follows the frames and is variable. Don't refine the period
  // then.
  if (mismatches_ > 0) {
    firstRefresh_ = refresh;
  } else {
    const Duration span = refresh - firstRefresh_;
    grid_->period = span / std::max<int64_t>(std::llround(ratio(span, period)), 1);
  }
  grid_->phase = refresh;
  trust_ = std::min(kTrustGrowth * trust_, kLongestTrust);
  if (trust_ == kLongestTrust) losses_ = 0;
  return true;
}

void ReleaseClock::forget() {
  if (++losses_ >= kLossesToRest) nextMeasure_ = releases_.back() + kRest;
  grid_.reset();
  aiming_ = false;
  framesToFill_ = 0;
}

}  // namespace renderscale::pacing

#include "runtime/pacing/refresh.hpp"

#include <cmath>

namespace renderscale::pacing {
namespace {

constexpr size_t kRecentSamples = 8;
/// A frame that is shown this soon after it is ready did not wait for a refresh.
constexpr Duration kAtOnce = 300us;
/// An interval this long says too little about the period, because the error of a guess adds up over it.
constexpr Duration kLongestInterval = 120ms;
constexpr int kMostRefreshesInGuess = 5;
constexpr double kShareOnGrid = 0.75;
/// A stated rate of 59 may mean 59.94.
constexpr double kGuessError = 0.02;
constexpr double kTimestampError = 0.08;
constexpr int kFollowersForVariable = 2;
constexpr Duration kSameWait = 350us;
constexpr Duration kOtherWait = 700us;

}  // namespace

Time RefreshGrid::nearest(Time time) const { return phase + period * std::llround(ratio(time - phase, period)); }

void RefreshTracker::add(Time ready, Time shown) {
  const Sample sample{shown, shown - samples_.back().shown, shown - ready};
  noticeVariableRefresh(sample);
  std::shift_left(samples_.begin(), samples_.end(), 1);
  samples_.back() = sample;
  count_ = std::min(count_ + 1, kSamples);

  grid_.reset();
  const auto shownAtOnce = std::ranges::count_if(latest(kRecentSamples), [](Sample s) { return s.waited < kAtOnce; });
  if (count_ < kRecentSamples || static_cast<size_t>(shownAtOnce) > kRecentSamples / 2) return;
  if (followers_ >= kFollowersForVariable) return;
  if (const auto period = findPeriod()) {
    grid_ = {findPhase(*period), *period};
    lastPeriod_ = *period;
  }
}

/// While a limiter spaces frames evenly, a variable refresh looks like a steady one. The difference shows only when a
/// frame leaves the rhythm, and the display follows it.
void RefreshTracker::noticeVariableRefresh(const Sample& sample) {
  if (limit_ == 0ns) {
    followers_ = 0;
  } else if (followers_ >= kFollowersForVariable) {
    const auto differs = [&](const Sample& each) { return abs(each.waited - followingDelay_) > kOtherWait; };
    if (std::ranges::all_of(latest(kRecentSamples / 2), differs)) followers_ = 0;
  } else if (grid_ && proven_ == 0ns) {
    followingDelay_ = samples_.back().waited;
    const Duration change = abs(sample.waited - followingDelay_);
    const Duration offGrid = abs(sample.interval - std::llround(ratio(sample.interval, grid_->period)) * grid_->period);
    if (change > kOtherWait) followers_ = 0;
    if (change < kSameWait && offGrid > kOtherWait) ++followers_;
  }
}

void RefreshTracker::startAfresh() {
  followers_ = 0;
  count_ = 0;
  proven_ = 0ns;
  grid_.reset();
}

Duration RefreshTracker::likelyPeriod() const {
  if (lastPeriod_ > 0ns) return lastPeriod_;
  return stated_ > 0ns ? stated_ : std::min(shortInterval(/*onlyQueued=*/false), kCommonPeriod);
}

std::span<const RefreshTracker::Sample> RefreshTracker::latest(size_t count) const {
  return std::span(samples_).last(std::min(count, count_));
}

/// A multiple of the true period can fit the times too. If frames are shown 16.7 ms apart on a 120 Hz display, pacing
/// to 16.7 ms would keep them so, at half the possible rate. So a period that is neither stated nor proven by queued
/// frames is accepted only if the limiter allows no higher rate anyway.
std::optional<Duration> RefreshTracker::findPeriod() {
  if (const auto fit = refine(stated_)) return fit->period;
  if (const auto fit = refine(shortInterval(/*onlyQueued=*/true))) return proven_ = fit->period;
  if (const auto fit = refine(proven_)) return fit->period;
  if (stated_ > 0ns) return {};
  const Duration shortest = shortInterval(/*onlyQueued=*/false);
  std::optional<Fit> best;
  for (int refreshes = 1; refreshes <= kMostRefreshesInGuess; ++refreshes) {
    if (shortest / refreshes > std::min(kLongestGuess, scaled(limit_, 1 + kGuessError))) continue;
    const auto fit = refine(shortest / refreshes);
    if (fit && (!best || fit->intervals > best->intervals)) best = fit;
  }
  return best ? std::optional(best->period) : std::nullopt;
}

/// Returns the exact period, if most intervals are integer multiples of about this guess.
std::optional<RefreshTracker::Fit> RefreshTracker::refine(Duration guess) const {
  if (guess < kShortestPeriod) return {};
  Duration total{};
  int64_t refreshes = 0;
  size_t fitting = 0;
  for (const Sample& sample : latest(kSamples)) {
    if (sample.interval > kLongestInterval) continue;
    const int64_t count = std::llround(ratio(sample.interval, guess));
    if (count == 0 || abs(sample.interval - count * guess) > scaled(guess, kTimestampError)) continue;
    total += sample.interval;
    refreshes += count;
    ++fitting;
  }
  if (static_cast<double>(fitting) < kShareOnGrid * static_cast<double>(count_)) return {};
  const Duration period = total / refreshes;
  return abs(period - guess) <= scaled(guess, kGuessError) ? std::optional(Fit{period, fitting}) : std::nullopt;
}

/// The lower quartile of the intervals, or 0 if there are too few. The frames that queued behind another are the best
/// evidence, since each follows the one before by exactly one refresh.
Duration RefreshTracker::shortInterval(bool onlyQueued) const {
  std::array<Duration, kSamples> intervals{};
  size_t count = 0;
  for (const Sample& sample : latest(kSamples)) {
    if (!onlyQueued || sample.waited > sample.interval) intervals[count++] = sample.interval;
  }
  if (count < kRecentSamples / 2) return 0ns;
  std::ranges::sort(std::span(intervals).first(count));
  return intervals[count / 4];
}

/// A report can only come late, so the earliest ones are the most exact.
Time RefreshTracker::findPhase(Duration period) const {
  const RefreshGrid newest{samples_.back().shown, period};
  std::array<Duration, kRecentSamples> offsets{};
  std::ranges::transform(latest(kRecentSamples), offsets.begin(),
                         [&](const Sample& sample) { return sample.shown - newest.nearest(sample.shown); });
  std::ranges::sort(offsets);
  return newest.phase + offsets[kRecentSamples / 4];
}

}  // namespace renderscale::pacing

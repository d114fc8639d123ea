#include "runtime/pacing/lead.hpp"

#include <utility>

namespace renderscale::pacing {
namespace {

/// Even a display that drops one frame in 20 at random hardly ever drops this many in a row.
constexpr int kMissesInARow = 4;
constexpr Duration kSameSlack = 50us;

/// An early deadline looks like chance if it only just catches frames, or if the reports are uneven. So repeated misses
/// that look random may still add this much lead.
constexpr Duration kCushion = 500us;
constexpr int kCushionUnevennesses = 2;
constexpr int kUnevennessFrames = 64;
constexpr size_t kRepeatFrames = 100;

constexpr Duration kStep = 500us;
constexpr double kGrowth = 1.25;
constexpr int kMostPeriods = 2;
/// The only way to learn that less lead would do is to miss a refresh again, so the lead decays slowly, over minutes.
constexpr int kDecayFrames = 30'000;

constexpr int kFramesToTrial = 120;
constexpr int kFramesOfTrial = 6;
constexpr double kLargeRisePeriods = 0.125;

constexpr Duration kSameDelay = 100us;
constexpr int kSameDelayFrames = 6;
constexpr Duration kClearlyLate = 400us;

}  // namespace

void Lead::frameShown(Duration period) {
  if (abs(period - period_) > period / 10) *this = {};  // it was learnt on another display
  period_ = period;
  lead_ -= lead_ / kDecayFrames;
  proven_ = std::min(proven_, lead_);
}

/// With variable refresh, too little lead causes no miss: the display just waits, and the frame rate sags. The sign of
/// that is a run of frames that are a little late, and that are all shown the same time after they were ready. That
/// time is the lead.
void Lead::made(Duration slack, Duration lateness) {
  const Duration waited = slack + lateness;
  record({.slack = std::min(slack, waited)});
  unevenness_ += (abs(lateness) - unevenness_) / kUnevennessFrames;
  sameDelays_ = abs(waited - lastWaited_) < kSameDelay ? sameDelays_ + 1 : 0;
  lastWaited_ = waited;
  if (sameDelays_ >= kSameDelayFrames && lateness > kClearlyLate) proven_ = needed_ = lead_ = std::max(lead_, waited);

  if (framesOfTrial_ > 0) --framesOfTrial_;
  if (framesToTrial_ > 0 && --framesToTrial_ == 0 && lead_ - proven_ > scaled(period_, kLargeRisePeriods)) {
    onTrial_ = lead_;
    needed_ = lead_ = proven_;
    framesOfTrial_ = kFramesOfTrial;
  }
}

void Lead::missed(Duration slack) {
  record({.slack = slack, .missed = true});
  const Duration grown = std::min(scaled(lead_, kGrowth) + kStep, kMostPeriods * period_);
  if (std::exchange(framesOfTrial_, 0) > 0) {
    proven_ = needed_ = lead_ = onTrial_;
  } else if (alwaysMisses(slack)) {
    needed_ = lead_ = grown;
    framesToTrial_ = kFramesToTrial;
  } else if (lastMiss_ != 0 && recorded_ - lastMiss_ <= kRepeatFrames) {
    lead_ = std::max(lead_, std::min(grown, needed_ + kCushion + kCushionUnevennesses * unevenness_));
  }
  lastMiss_ = recorded_;
}

void Lead::record(Outcome outcome) { outcomes_[recorded_++ % kOutcomes] = outcome; }

/// Looks only at recent frames that had no more slack than this, and returns whether the last kMissesInARow of them all
/// missed. If so, the misses come from an early deadline and not from chance.
bool Lead::alwaysMisses(Duration slack) const {
  int misses = 0;
  for (size_t age = 1; age <= std::min(recorded_, kOutcomes); ++age) {
    const Outcome& outcome = outcomes_[(recorded_ - age) % kOutcomes];
    if (outcome.slack > slack + kSameSlack) continue;
    if (!outcome.missed) return false;
    if (++misses == kMissesInARow) return true;
  }
  return false;
}

}  // namespace renderscale::pacing

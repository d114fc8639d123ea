#include "runtime/pacing/margin.hpp"

namespace renderscale::pacing {
namespace {

/// Misses closer together than this are more than the 1% that we accept.
constexpr int64_t kRepeatFrames = 100;
/// Misses this close are one event: a new load takes a few frames to be believed.
constexpr int64_t kSameEventFrames = 3;
constexpr int64_t kFloorFrames = 600;
constexpr double kFloorGrowth = 1.05;

constexpr Duration kLeadStep = 500us;
constexpr double kLeadGrowth = 1.25;
constexpr int kMostLeadPeriods = 2;
/// The only way to find that less lead would do is to miss again, so it shrinks over minutes.
constexpr int kLeadDecayFrames = 10'000;

constexpr Duration kSameDelay = 100us;
constexpr int kSameDelayFrames = 6;
constexpr Duration kClearlyLate = 400us;

}  // namespace

void Margin::frameShown(Duration period) {
  if (abs(period - period_) > period / 10) lead_ = 0ns;  // it was learnt on another display
  period_ = period;
  lead_ -= lead_ / kLeadDecayFrames;
  if (++frame_ == floorEnds_) {
    workFloor_ = 0ns;
    lastWorkMiss_ = frame_;  // so that the next miss restores it
  }
}

/// With variable refresh, too little lead misses nothing: the display just waits, and the rate sags. The sign is frames
/// that are a little late and all shown the same time after they were ready, and that time is the lead.
void Margin::madeItsRefresh(Duration lateness, Duration waited) {
  sameDelays_ = abs(waited - lastWaited_) < kSameDelay ? sameDelays_ + 1 : 0;
  lastWaited_ = waited;
  if (sameDelays_ >= kSameDelayFrames && lateness > kClearlyLate) lead_ = std::max(lead_, waited);
}

void Margin::missedThoughReady() {
  const bool repeated = frame_ - lastReadyMiss_ <= kRepeatFrames;
  if (repeated) lead_ = std::min(scaled(lead_, kLeadGrowth) + kLeadStep, kMostLeadPeriods * period_);
  lastReadyMiss_ = frame_;
}

void Margin::missedByWork(Duration work) {
  const int64_t since = frame_ - lastWorkMiss_;
  if (since > kSameEventFrames && since <= kRepeatFrames) {
    workFloor_ = std::max(workFloor_, scaled(work, kFloorGrowth));
    floorEnds_ = frame_ + kFloorFrames;
  }
  lastWorkMiss_ = frame_;
}

}  // namespace renderscale::pacing

#include "runtime/pacing/estimate.hpp"

#include <utility>

namespace renderscale::pacing {
namespace {

constexpr int kAveragedSamples = 16;
/// Evenly spread samples lie up to 2 jitters from their mean. The other 0.75 allows for errors in both estimates.
constexpr double kHighJitters = 2.75;
constexpr double kOutlierJitters = 3.5;
/// A sample must also be off by this share of the mean to be an outlier, or a very steady duration would restart at
/// every ripple.
constexpr double kOutlierShare = 0.04;
constexpr double kFirstJitterShare = 0.05;

}  // namespace

void Estimate::add(Duration sample) {
  if (samples_ == 0) {
    mean_ = sample;
    jitter_ = scaled(sample, kFirstJitterShare);
  }
  const Duration error = sample - mean_;
  const Duration tolerance = scaled(jitter_, kOutlierJitters) + scaled(mean_, kOutlierShare) + 1us;
  jitter_ += (std::min(abs(error), tolerance) - jitter_) / kAveragedSamples;

  const std::optional<Duration> before = std::exchange(outlier_, std::nullopt);
  if (abs(error) <= tolerance) {
    samples_ = std::min(samples_ + 1, kAveragedSamples);
    mean_ += error / samples_;
  } else if (before && (*before > mean_) == (sample > mean_)) {
    mean_ = (*before + sample) / 2;
    jitter_ = std::min(jitter_, mean_ / 2);
    samples_ = 2;
  } else {
    outlier_ = sample;
  }
}

Duration Estimate::high() const { return std::max(mean_, outlier_.value_or(0ns)) + scaled(jitter_, kHighJitters); }

}  // namespace renderscale::pacing

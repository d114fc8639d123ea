#include "app/history.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace renderscale::demo {

History::History(const Pacer& pacer, size_t frames) {
  using Milliseconds = std::chrono::duration<float, std::milli>;
  std::vector<FrameTimings> buffer(frames);
  std::optional<Time> lastEnd;
  for (const FrameTimings& frame : pacer.timings(buffer)) {
    const std::optional<Duration> latency = frame.latency();
    if (!latency) continue;
    const Time end = *frame.end();
    latencies.push_back(Milliseconds(*latency).count());
    // The newest frames may have finished while an older one is still to be shown.
    if (lastEnd && end >= *lastEnd) frameTimes.push_back(Milliseconds(end - *lastEnd).count());
    lastEnd = end;
  }
}

float percentile(std::vector<float> values, double share) {
  if (values.empty()) return 0;
  std::ranges::sort(values);
  return values[static_cast<size_t>(share * static_cast<double>(values.size() - 1))];
}

float framesPerSecond(const std::vector<float>& frameTimes) {
  const float total = std::reduce(frameTimes.begin(), frameTimes.end());
  return total > 0 ? 1000 * static_cast<float>(frameTimes.size()) / total : 0;
}

float unevenPercent(const std::vector<float>& frameTimes) {
  const float usual = percentile(frameTimes, 0.5);
  const auto uneven = std::ranges::count_if(frameTimes, [&](float time) { return std::abs(time - usual) > 1; });
  return uneven > 0 ? 100 * static_cast<float>(uneven) / static_cast<float>(frameTimes.size()) : 0;
}

}  // namespace renderscale::demo

#include "support/pacing/summary.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

#include "support/pacing/load.hpp"

namespace renderscale::test {
namespace {

constexpr double kTolerance = 1.1;
constexpr double kDisplayGraceMs = 2;
constexpr double kUnevenMs = 1;

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace

Summary summarize(std::span<const FrameTimings> frames, double refreshRate) {
  const bool onDisplay = refreshRate > 0;
  Summary summary;
  std::vector<double> latencies, cpu, gpu, gapsMs;
  std::optional<Time> previous;
  double totalMs = 0;
  double gpuTotalMs = 0;
  for (const FrameTimings& frame : frames) {
    const std::optional<Time> end = onDisplay ? frame.displayed : frame.gpuFinished;
    if (!end) continue;
    latencies.push_back(toMs(*end - frame.input.value()));
    cpu.push_back(toMs(frame.cpu));
    gpu.push_back(toMs(frame.gpu));
    const double gapMs = toMs(*end - previous.value_or(*end));
    totalMs += gapMs;
    if (previous) gpuTotalMs += gpu.back();
    if (previous) gapsMs.push_back(gapMs);
    previous = end;

    const bool slow = latencies.back() > kTolerance * (cpu.back() + gpu.back()) + (onDisplay ? kDisplayGraceMs : 0);
    const bool late =
        onDisplay ? gapMs * refreshRate > 1500 : slow || gapMs > kTolerance * std::max(cpu.back(), gpu.back());
    if (late) ++summary.late;
    if (late || slow) summary.settledAfter = latencies.size() - 1;
  }
  if (latencies.size() < 2) throw std::runtime_error("too few frames ended to measure anything");

  summary.latencyMs = median(latencies);
  summary.cpuMs = median(cpu);
  summary.gpuMs = median(gpu);
  summary.worstLatencyMs = std::ranges::max(latencies);
  const auto isUneven = [usual = median(gapsMs)](double gapMs) { return std::abs(gapMs - usual) > kUnevenMs; };
  summary.uneven = static_cast<size_t>(std::ranges::count_if(gapsMs, isUneven));
  const auto gaps = static_cast<double>(latencies.size() - 1);
  summary.fps = 1000 * gaps / totalMs;
  summary.gpuBusy = gpuTotalMs / totalMs;
  if (onDisplay) summary.missed = std::max(0.0, 1 - gaps / std::round(totalMs * refreshRate / 1000));
  return summary;
}

}  // namespace renderscale::test

// Whether the patcher's time is linear in a module's size, for each way in which a module can grow.
#include <cstdio>
#include <optional>

#include <renderscale/patch.hpp>

#include "bench/modules.hpp"
#include "bench/timings.hpp"

namespace renderscale::bench {
namespace {

void patchRepeatedly(benchmark::State& state, const Module& module) {
  Patcher patcher;
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(patcher.patch(module.words)->words.data());
  state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(module.bytes()));
}

/// The shape at each size that the patcher takes: a refusal would be timed as very fast.
std::vector<Module> generateSeries(std::string_view shape) {
  std::vector<Module> series;
  Patcher patcher;
  for (const int steps : kGrowthSteps) {
    Module module = generateModule(shape, steps);
    const Result result = patcher.patch(module.words);
    if (result && result->report.changed) {
      series.push_back(std::move(module));
    } else {
      std::printf("%s: left out: %s\n", module.name.c_str(), result ? "unchanged" : result.error().message.c_str());
    }
  }
  return series;
}

void printGrowth(const std::vector<Module>& series, const Timings& timings) {
  std::optional<double> smallest;
  for (const Module& module : series) {
    if (!timings.contains(module.name)) continue;
    const double secondsPerByte = timings.at(module.name) / static_cast<double>(module.bytes());
    if (!smallest) smallest = secondsPerByte;
    std::printf("%-18s %9zu %8.2f %15.2fx\n", module.name.c_str(), module.bytes(), secondsPerByte * 1e9,
                secondsPerByte / *smallest);
  }
}

void run() {
  std::vector<std::vector<Module>> allSeries;
  for (const std::string_view shape : growthShapes()) {
    for (const Module& module : allSeries.emplace_back(generateSeries(shape))) {
      benchmark::RegisterBenchmark(module.name.c_str(), patchRepeatedly, std::cref(module))
          ->Unit(benchmark::kMicrosecond);
    }
  }
  const Timings timings = runBenchmarks();
  std::printf("\n%-18s %9s %8s %16s\n", "shape/steps", "bytes", "ns/byte", "/ the smallest's");
  for (const std::vector<Module>& series : allSeries) printGrowth(series, timings);
}

}  // namespace
}  // namespace renderscale::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  renderscale::bench::run();
}

// Runs the registered benchmarks and keeps their times, so that a summary can give ratios within one run.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

namespace renderscale::bench {

/// CPU seconds an iteration, by benchmark name: the fastest, if there are repetitions.
using Timings = std::map<std::string, double>;

inline Timings runBenchmarks() {
  struct Recorder : benchmark::ConsoleReporter {
    Timings timings;

    Recorder() : ConsoleReporter(OO_None) {}
    void ReportRuns(const std::vector<Run>& runs) override {
      ConsoleReporter::ReportRuns(runs);
      for (const Run& run : runs) {
        if (run.run_type != Run::RT_Iteration || run.iterations == 0) continue;
        const double seconds = run.cpu_accumulated_time / static_cast<double>(run.iterations);
        double& fastest = timings.try_emplace(run.run_name.function_name, seconds).first->second;
        fastest = std::min(fastest, seconds);
      }
    }
  } recorder;
  benchmark::RunSpecifiedBenchmarks(&recorder);
  return recorder.timings;
}

}  // namespace renderscale::bench

// The patcher's speed on folders of modules, between a SPIRV-Tools baseline and the cost of reading them.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <limits>
#include <span>

#include <renderscale/patch.hpp>
#include <spirv-tools/optimizer.hpp>

#include "bench/modules.hpp"
#include "bench/timings.hpp"

namespace renderscale::bench {
namespace {

using Words = std::span<const uint32_t>;

class Patch {
public:
  static constexpr const char* kName = "patcher";

  bool operator()(Words words) { return static_cast<bool>(patcher_.patch(words)); }

private:
  Patcher patcher_;
};

/// The least that a patcher built on SPIRV-Tools would do: one pass that needs def-use, and no validation.
class Baseline {
public:
  static constexpr const char* kName = "baseline";

  Baseline() {
    options_.set_run_validator(false);
    optimizer_.SetMessageConsumer([](auto&&...) {});
  }
  bool operator()(Words words) {
    optimizer_.RegisterPass(spvtools::CreateEliminateDeadConstantPass());  // a run uses up its passes
    return optimizer_.Run(words.data(), words.size(), &output_, options_);
  }

private:
  spvtools::Optimizer optimizer_{SPV_ENV_UNIVERSAL_1_6};
  spvtools::OptimizerOptions options_;
  std::vector<uint32_t> output_;
};

/// Finds where each instruction starts, and copies the words.
class Floor {
public:
  static constexpr const char* kName = "floor";

  bool operator()(Words words) {
    constexpr size_t kHeaderWords = 5;
    starts_.clear();
    for (size_t at = kHeaderWords; at < words.size(); at += std::max(words[at] >> 16, 1U)) {
      starts_.push_back(static_cast<uint32_t>(at));
    }
    copy_.assign(words.begin(), words.end());
    benchmark::DoNotOptimize(starts_.data());
    benchmark::DoNotOptimize(copy_.data());
    return true;
  }

private:
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> copy_;
};

struct Group {
  std::vector<Module> modules;
  size_t bytes = 0;
};
using Groups = std::map<std::string, Group>;

const char* sizeClass(const Module& module) {
  if (module.bytes() < 4'000) return "small";
  return module.bytes() < 100'000 ? "medium" : "large";
}

/// Leaves out what either side refuses, so that all are timed on the same modules.
Groups groupModules(std::span<char*> folders) {
  Groups groups;
  Patcher patcher;
  Baseline baseline;
  for (const char* folder : folders) {
    int refusedByPatcher = 0;
    int refusedByBaseline = 0;
    for (Module& module : loadModules(folder)) {
      const Result result = patcher.patch(module.words);
      if (!result) {
        ++refusedByPatcher;
      } else if (!baseline(module.words)) {
        ++refusedByBaseline;
      } else {
        Group& group = groups[std::string(result->report.changed ? "changed/" : "unchanged/") + sizeClass(module)];
        group.bytes += module.bytes();
        group.modules.push_back(std::move(module));
      }
    }
    std::printf("%s: left out %d modules that the patcher refuses and %d that the baseline does\n", folder,
                refusedByPatcher, refusedByBaseline);
  }
  return groups;
}

template <class Contender>
std::string benchmarkName(const std::string& group) {
  return group + "/" + Contender::kName;
}

/// An iteration goes through the whole group, so that the branch predictor can't learn one module.
template <class Contender>
void registerBenchmark(const std::string& name, const Group& group) {
  benchmark::RegisterBenchmark(benchmarkName<Contender>(name).c_str(), [&group](benchmark::State& state) {
    Contender contender;
    for ([[maybe_unused]] auto iteration : state) {
      for (const Module& module : group.modules) benchmark::DoNotOptimize(contender(module.words));
    }
    state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(group.bytes));
  })->Unit(benchmark::kMicrosecond);
}

/// Each module's fastest time in seconds, over rounds through the whole group.
template <class Contender>
std::vector<double> timeEach(const Group& group, int rounds) {
  using Clock = std::chrono::steady_clock;
  Contender contender;
  std::vector<double> fastest(group.modules.size(), std::numeric_limits<double>::infinity());
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < fastest.size(); ++i) {
      const Clock::time_point start = Clock::now();
      benchmark::DoNotOptimize(contender(group.modules[i].words));
      fastest[i] = std::min(fastest[i], std::chrono::duration<double>(Clock::now() - start).count());
    }
  }
  return fastest;
}

void printWorstModules(const std::string& name, const Group& group) {
  constexpr size_t kListed = 3;
  const std::vector<double> patch = timeEach<Patch>(group, 10);
  const std::vector<double> baseline = timeEach<Baseline>(group, 3);
  std::vector<std::pair<double, size_t>> speedUps;
  for (size_t i = 0; i < patch.size(); ++i) speedUps.emplace_back(baseline[i] / patch[i], i);
  std::ranges::sort(speedUps);
  speedUps.resize(std::min(speedUps.size(), kListed));
  for (const auto& [speedUp, i] : speedUps) {
    const Module& module = group.modules[i];
    std::printf("%-17s %7.1fx %9.1f us %8zu bytes  %s\n", name.c_str(), speedUp, patch[i] * 1e6, module.bytes(),
                module.name.c_str());
  }
}

void printRatios(const std::string& name, const Group& group, const Timings& timings) {
  const double patch = timings.at(benchmarkName<Patch>(name));
  const double baseline = timings.at(benchmarkName<Baseline>(name));
  const double floor = timings.at(benchmarkName<Floor>(name));
  const double megabytes = static_cast<double>(group.bytes) / 1e6;
  const auto count = static_cast<double>(group.modules.size());
  std::printf("%-17s %7.0f %8.1f %8.1f %9.0f %9.1f %9.0f %13.1fx %12.1fx\n", name.c_str(), count,
              megabytes * 1e3 / count, patch * 1e6 / count, megabytes / patch, megabytes / baseline, megabytes / floor,
              baseline / patch, patch / floor);
}

void run(std::span<char*> folders) {
  Groups groups = groupModules(folders);
  for (const auto& [name, group] : groups) {
    registerBenchmark<Patch>(name, group);
    registerBenchmark<Baseline>(name, group);
    registerBenchmark<Floor>(name, group);
  }
  const Timings timings = runBenchmarks();

  // A filter may have left a group without its ratios.
  std::erase_if(groups, [&](const auto& entry) {
    return !timings.contains(benchmarkName<Patch>(entry.first)) ||
           !timings.contains(benchmarkName<Baseline>(entry.first)) ||
           !timings.contains(benchmarkName<Floor>(entry.first));
  });
  std::printf("\n%-17s %7s %8s %8s %9s %9s %9s %14s %13s\n", "", "", "mean", "patcher", "patcher", "baseline", "floor",
              "baseline time", "patcher time");
  std::printf("%-17s %7s %8s %8s %9s %9s %9s %14s %13s\n", "group", "modules", "KB", "us each", "MB/s", "MB/s", "MB/s",
              "/ patcher's", "/ floor's");
  for (const auto& [name, group] : groups) printRatios(name, group, timings);
  std::printf("\nThe modules with the least lead over the baseline:\n");
  for (const auto& [name, group] : groups) printWorstModules(name, group);
}

}  // namespace
}  // namespace renderscale::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc < 2) {
    std::fprintf(stderr, "usage: %s [--benchmark_...] FOLDER...\n", argv[0]);
    return 2;
  }
  renderscale::bench::run({argv + 1, argv + argc});
}

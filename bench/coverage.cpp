// How much of a folder of real shaders the patcher keeps exact: traced fetches, and kernels at host resolution.
#include <algorithm>
#include <cstdio>
#include <map>
#include <span>

#include <renderscale/patch.hpp>

#include "bench/modules.hpp"

namespace renderscale::bench {
namespace {

/// How many hits among how many cases, and where the others are.
class Share {
public:
  void hit() { ++hits_; }
  void miss(std::string_view cause, const Module& module) {
    ++misses_;
    ++causes_[std::string(cause)][module.name];
  }

  void print(const char* title) const {
    const int total = hits_ + misses_;
    std::printf("  %s: %d of %d", title, hits_, total);
    if (total > 0) std::printf(" (%.1f%%)", 100.0 * hits_ / total);
    std::printf("\n");
    for (const auto& [cause, modules] : causes_) printCause(cause, modules);
  }

private:
  using CountByModule = std::map<std::string, int>;

  static void printCause(const std::string& cause, const CountByModule& modules) {
    constexpr size_t kListed = 5;
    int total = 0;
    for (const auto& [name, count] : modules) total += count;
    std::printf("    %s: %d, in %zu modules\n", cause.c_str(), total, modules.size());

    std::vector<std::pair<std::string, int>> worst(std::min(modules.size(), kListed));
    std::partial_sort_copy(modules.begin(), modules.end(), worst.begin(), worst.end(),
                           [](const auto& a, const auto& b) { return a.second > b.second; });
    for (const auto& [name, count] : worst) std::printf("      %5d  %s\n", count, name.c_str());
  }

  int hits_ = 0;
  int misses_ = 0;
  std::map<std::string, CountByModule> causes_;
};

bool writes2dImage(const Report& report) {
  return std::ranges::any_of(report.textures, [](const Texture& texture) {
    return texture.usage.has(Usage::Write) && texture.reason != Reason::NotTwoDimensional;
  });
}

void printCoverage(const char* folder) {
  Patcher patcher({.explain = true});
  Share patched;
  Share traced;
  Share kept;
  int changed = 0;
  std::map<Dispatch, int> dispatches;
  for (const Module& module : loadModules(folder)) {
    const Result result = patcher.patch(module.words);
    if (!result) {
      patched.miss(result.error().message, module);
      continue;
    }
    patched.hit();
    const Report& report = result->report;
    changed += report.changed;

    for (const Access& access : report.accesses) {
      if (access.usage == Usage::Write) continue;
      access.traced() ? traced.hit() : traced.miss(name(PhaseStep::Untraced), module);
    }
    if (report.dispatchReason && writes2dImage(report)) {
      ++dispatches[report.dispatch];
      report.dispatch != Dispatch::Native ? kept.hit() : kept.miss(name(*report.dispatchReason), module);
    }
  }

  std::printf("%s\n", folder);
  patched.print("modules without an error");
  std::printf("  modules changed: %d\n", changed);
  traced.print("fetches and image loads traced");
  kept.print("kernels that write a 2D image, kept at host resolution");
  for (const auto& [dispatch, count] : dispatches) {
    std::printf("  of those kernels, %s: %d\n", std::string(name(dispatch)).c_str(), count);
  }
}

}  // namespace
}  // namespace renderscale::bench

int main(int argc, char** argv) {
  if (argc < 2) {
    std::fprintf(stderr, "usage: %s FOLDER...\n", argv[0]);
    return 2;
  }
  for (const char* folder : std::span(argv + 1, argv + argc)) renderscale::bench::printCoverage(folder);
}

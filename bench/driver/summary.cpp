#include "bench/driver/summary.hpp"

#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>

namespace renderscale::bench {
namespace {

/// The highest ratio comes first.
using Group = std::vector<const Pair*>;

Group select(std::span<const Pair> pairs, const std::function<bool(const Pair&)>& belongs) {
  Group group;
  for (const Pair& pair : pairs) {
    if (pair.failure.empty() && belongs(pair)) group.push_back(&pair);
  }
  std::ranges::stable_sort(group, std::greater{}, &Pair::ratio);
  return group;
}

void printRow(const std::string& title, const Group& group) {
  if (group.empty()) return;
  double original = 0;
  double patched = 0;
  for (const Pair* pair : group) {
    original += pair->original.seconds;
    patched += pair->patched.seconds;
  }
  const double median = (group[group.size() / 2]->ratio() + group[(group.size() - 1) / 2]->ratio()) / 2;
  std::printf("  %-18s %7zu %12.1f %12.1f %7.3fx %7.3fx\n", title.c_str(), group.size(), original * 1e3, patched * 1e3,
              patched / original, median);
}

void printWorst(const char* title, const Group& group, size_t worst) {
  const auto listed = std::span(group).first(std::min(worst, group.size()));
  if (!listed.empty()) std::printf("  worst %s:\n", title);
  for (const Pair* pair : listed) {
    const std::string kind(pair->isKernel ? name(pair->dispatch) : pair->fetches ? "fetches" : "");
    std::printf("    %5.2fx %9.2f to %9.2f ms  %-10s  %s\n", pair->ratio(), pair->original.seconds * 1e3,
                pair->patched.seconds * 1e3, kind.c_str(), pair->name.c_str());
  }
}

void printFailures(std::span<const Pair> pairs, size_t worst) {
  std::map<std::string, Group> failures;
  for (const Pair& pair : pairs) {
    if (!pair.failure.empty()) failures[pair.failure].push_back(&pair);
  }
  for (const auto& [failure, group] : failures) {
    std::printf("  left out, %s: %zu\n", failure.c_str(), group.size());
    for (size_t i = 0; i < std::min(worst, group.size()); ++i) std::printf("    %s\n", group[i]->name.c_str());
  }
}

}  // namespace

void printSummary(std::span<const Pair> pairs, size_t worst) {
  if (pairs.empty()) {
    std::printf("  no kernel or fragment shader is changed\n");
    return;
  }
  std::printf("  %-18s %7s %12s %12s %8s %8s\n", "", "modules", "original ms", "patched ms", "ratio", "median");
  const Group kernels = select(pairs, [](const Pair& pair) { return pair.isKernel; });
  printRow("kernels", kernels);
  for (const Dispatch dispatch : {Dispatch::Scaled, Dispatch::Replicated, Dispatch::Native}) {
    printRow("  " + std::string(name(dispatch)),
             select(pairs, [&](const Pair& pair) { return pair.isKernel && pair.dispatch == dispatch; }));
  }
  const Group fragmentShaders = select(pairs, [](const Pair& pair) { return !pair.isKernel; });
  printRow("fragment shaders", fragmentShaders);
  printRow("  that fetch", select(pairs, [](const Pair& pair) { return !pair.isKernel && pair.fetches; }));

  printWorst("kernels", kernels, worst);
  printWorst("fragment shaders", fragmentShaders, worst);
  printFailures(pairs, worst);
}

}  // namespace renderscale::bench

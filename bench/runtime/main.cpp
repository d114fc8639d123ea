// bench-runtime [draws | growth | calls | changes | sizes | output]: what the runtime costs. With no argument, all but
// the last, which takes a real GPU.
#include <algorithm>
#include <array>
#include <cstdio>
#include <string_view>

#include "measurements.hpp"

int main(int argc, char** argv) try {
  using namespace renderscale;
  constexpr int kRounds = 31;
  const std::string_view part = argc > 1 ? argv[1] : "";
  constexpr std::array<std::string_view, 7> kParts{"", "draws", "growth", "calls", "changes", "sizes", "output"};
  if (argc > 2 || std::ranges::find(kParts, part) == kParts.end())
    throw std::runtime_error("usage: bench-runtime [draws | growth | calls | changes | sizes | output]");
  test::Device device(test::Validation::Off);
  std::printf("%s\n", device.properties().deviceName);
  if (part.empty() || part == "draws") bench::measureDraws(device, kRounds);
  if (part.empty() || part == "growth") bench::measureGrowth(device, kRounds);
  if (part.empty() || part == "calls") bench::measureCalls(device, kRounds);
  if (part.empty() || part == "changes") bench::measureScaleChanges(device);
  if (part.empty() || part == "sizes") bench::measureSizes(device);
  if (part == "output") bench::measureOutput(device);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

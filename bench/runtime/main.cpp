// bench-runtime [draws | growth | changes | sizes]: what the runtime costs. With no argument, all four.
#include <cstdio>
#include <string_view>

#include "measurements.hpp"

int main(int argc, char** argv) try {
  using namespace renderscale;
  constexpr int kRounds = 31;
  const std::string_view part = argc > 1 ? argv[1] : "";
  if (argc > 2 || !(part.empty() || part == "draws" || part == "growth" || part == "changes" || part == "sizes")) {
    throw std::runtime_error("usage: bench-runtime [draws | growth | changes | sizes]");
  }
  test::Device device(test::Validation::Off);
  std::printf("%s\n", device.properties().deviceName);
  if (part.empty() || part == "draws") bench::measureDraws(device, kRounds);
  if (part.empty() || part == "growth") bench::measureGrowth(device, kRounds);
  if (part.empty() || part == "changes") bench::measureScaleChanges(device);
  if (part.empty() || part == "sizes") bench::measureSizes(device);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

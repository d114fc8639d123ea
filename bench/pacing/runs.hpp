// Runs one load under one way of pacing, simulated or on Vulkan.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/pacing/gpu_load.hpp"
#include "support/pacing/load.hpp"

namespace renderscale::bench {

struct Contender {
  std::string name;
  std::function<PacerOptions(Pacer&, Clock&)> options;
};
std::vector<Contender> contenders(double refreshRate);

struct Run {
  test::Load load;
  size_t frames = 0;
  double refreshRate = 0;  ///< 0 for no display
  bool presentWait = true;
  bool variableRefresh = false;
  double frameRate = 0;
  size_t submissions = 1;  ///< of equal shares of a frame
};

std::vector<FrameTimings> simulate(const Run& run, const Contender& contender);
/// With a refresh rate, on the virtual display.
std::vector<FrameTimings> runOnVulkan(const Run& run, const Contender& contender, test::Device& device, GpuLoad& gpu);

}  // namespace renderscale::bench

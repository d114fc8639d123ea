// Runs a simulated game, and sums it up.
#pragma once

#include "support/pacing/simulator.hpp"
#include "support/pacing/summary.hpp"

namespace renderscale::test {

inline constexpr size_t kWarmUp = 100;

inline Summary measure(Simulator& simulator, size_t frames = 1000) {
  const auto& display = simulator.scenario.display;
  return summarize(simulator.play(frames), display ? display->rate : 0);
}

inline Summary settled(const Scenario& scenario, const PacerOptions& options = {}, size_t frames = 1000) {
  Simulator simulator(scenario, options);
  simulator.play(kWarmUp);
  return measure(simulator, frames);
}

}  // namespace renderscale::test

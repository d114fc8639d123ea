// The parts of bench-runtime. Each prints a table.
#pragma once

#include <chrono>

#include "support/device.hpp"

namespace renderscale::bench {

inline constexpr uint32_t kDraws = 64000;
inline constexpr uint32_t kMaterials = 96;

template <class Work>
double secondsOf(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Recording draws with the runtime and without. The fastest round counts.
void measureDraws(test::Device& device, int rounds);
/// The runtime's own time for a draw, as the live textures grow in number.
void measureGrowth(test::Device& device, int rounds);
/// The runtime's own time and table memory for draws of several kinds, bindless ones among them.
void measureCalls(test::Device& device, int rounds);
void measureScaleChanges(test::Device& device);
/// Time and memory as textures, views, aliases, bindings and frames grow tenfold.
void measureSizes(test::Device& device);
/// Each output filter's time for a 4K window.
void measureOutput(test::Device& device);

}  // namespace renderscale::bench

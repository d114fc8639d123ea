// How much work each frame is.
#pragma once

#include <cstdint>
#include <functional>

#include <renderscale/pacing.hpp>

namespace renderscale::test {

inline Duration fromMs(double ms) {
  return std::chrono::round<Duration>(std::chrono::duration<double, std::milli>(ms));
}
inline double toMs(Duration duration) { return std::chrono::duration<double, std::milli>(duration).count(); }

/// Spread evenly over [0, 1), and the same on every platform, which the standard distributions are not.
inline double noise(uint64_t seed) {
  for (int round = 0; round < 3; ++round) seed = (seed ^ (seed >> 29)) * 0x9E3779B97F4A7C15 + 1;
  return static_cast<double>(seed >> 11) * 0x1p-53;
}

struct Work {
  Duration cpu{};
  Duration gpu{};
};
/// Frames count from 0.
using Load = std::function<Work(size_t frame)>;

/// Each of the two varies by itself, by up to that share either way.
inline Load steadyLoad(double cpuMs, double gpuMs, double jitter = 0) {
  return [=](size_t frame) {
    const auto vary = [&](double ms, uint64_t seed) { return fromMs(ms * (1 + jitter * (2 * noise(seed) - 1))); };
    return Work{vary(cpuMs, 2 * frame), vary(gpuMs, 2 * frame + 1)};
  };
}

/// The load, multiplied for `count` frames from `first` on.
inline Load changedLoad(const Load& load, double factor, size_t first, size_t count = SIZE_MAX) {
  return [=](size_t frame) {
    const Work work = load(frame);
    if (frame < first || frame - first >= count) return work;
    return Work{fromMs(toMs(work.cpu) * factor), fromMs(toMs(work.gpu) * factor)};
  };
}

}  // namespace renderscale::test

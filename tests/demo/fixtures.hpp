#pragma once

#include <cmath>

#include "app/headless.hpp"
#include "support/device.hpp"

namespace renderscale::test {

inline demo::DeviceHandles handlesOf(const Device& device) {
  return {device.host(), {.handle = device.queue()}, device.queueFamily()};
}

/// In decibels, of two pictures of one size.
inline double psnr(const demo::Screenshot& a, const demo::Screenshot& b) {
  if (a.size != b.size) throw std::runtime_error("the pictures differ in size");
  double squares = 0;
  for (size_t i = 0; i < a.rgba.size(); ++i) squares += std::pow(a.rgba[i] - b.rgba[i], 2);
  const double colorSamples = 3. * a.size.width * a.size.height;  // alpha is 255 in both
  return 10 * std::log10(255 * 255 * colorSamples / squares);
}

/// Runs until what the game reads back has reached its picture.
inline void settle(demo::Headless& demo, const demo::Settings& settings) {
  for (uint32_t frame = 0; frame < demo::Headless::kSettlingFrames; ++frame) demo.frame(settings);
}

}  // namespace renderscale::test

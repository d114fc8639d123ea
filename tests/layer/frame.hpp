// Presented pictures, and how alike they are.
#pragma once

#include <string>

namespace renderscale::test {

struct Frame {
  /// From the bytes of a PPM file. It throws if they are not one.
  static Frame parse(const std::string& ppm);

  size_t width = 0;
  size_t height = 0;
  std::string rgb;

  /// Each pixel is the mean of four: of their values with a gamma of 1, and of their light with 2.2.
  [[nodiscard]] Frame halved(double gamma) const;
};

/// The peak signal-to-noise ratio, in dB: 100 for identical frames, and 0 for those of two sizes.
double likeness(const Frame& a, const Frame& b);
/// The same, to a frame of twice the size that is averaged down in whichever way suits best.
double likenessToLarge(const Frame& small, const Frame& large);

}  // namespace renderscale::test

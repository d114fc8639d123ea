#include "effects/picture.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace renderscale::test {
namespace {

/// A value that is no number is infinitely far from any, since std::max() would drop it.
double distance(double a, double b) {
  return std::isnan(a - b) ? std::numeric_limits<double>::infinity() : std::abs(a - b);
}

double distance(const Texel& a, const Texel& b) {
  double largest = 0;
  for (size_t channel = 0; channel < a.size(); ++channel) largest = std::max(largest, distance(a[channel], b[channel]));
  return largest;
}

/// One side of a picture, at both sizes.
struct Axis {
  uint32_t native;
  uint32_t host;

  [[nodiscard]] uint32_t owner(uint32_t pixel) const { return (2 * pixel + 1) * native / (2 * host); }
  /// Either neighbour may own a pixel whose centre is on their border.
  [[nodiscard]] bool isOnBorder(uint32_t pixel) const { return (2 * pixel + 1) * native % (2 * host) == 0; }
  [[nodiscard]] uint32_t firstTouching(uint32_t texel) const { return texel * host / native; }
  /// The fraction of the native texel that the host pixel covers.
  [[nodiscard]] float share(uint32_t texel, uint32_t pixel) const {
    const uint32_t from = std::max(texel * host, pixel * native);
    const uint32_t to = std::min((texel + 1) * host, (pixel + 1) * native);
    return to > from ? static_cast<float>(to - from) / static_cast<float>(host) : 0;
  }
};

double steepest(const Picture& picture) {
  const uint32_t y = picture.size.height / 2;
  double step = 0;
  for (uint32_t x = 1; x < picture.size.width; ++x)
    step = std::max(step, distance(picture.at(x, y), picture.at(x - 1, y)));
  return step * picture.size.width;
}

}  // namespace

double pixelError(const Picture& native, const Picture& scaled) {
  const Axis across{native.size.width, scaled.size.width};
  const Axis down{native.size.height, scaled.size.height};
  double error = 0;
  for (uint32_t y = 0; y < down.host; ++y) {
    for (uint32_t x = 0; x < across.host; ++x) {
      if (across.isOnBorder(x) || down.isOnBorder(y)) continue;
      error = std::max(error, distance(scaled.at(x, y), native.at(across.owner(x), down.owner(y))));
    }
  }
  return error;
}

double averagedError(const Picture& native, const Picture& scaled) {
  const Axis across{native.size.width, scaled.size.width};
  const Axis down{native.size.height, scaled.size.height};
  const auto meanOver = [&](uint32_t column, uint32_t row) {
    Texel mean{};
    for (uint32_t y = down.firstTouching(row); down.share(row, y) > 0; ++y) {
      for (uint32_t x = across.firstTouching(column); across.share(column, x) > 0; ++x) {
        const float weight = across.share(column, x) * down.share(row, y);
        for (size_t channel = 0; channel < mean.size(); ++channel) mean[channel] += weight * scaled.at(x, y)[channel];
      }
    }
    return mean;
  };
  double error = 0;
  for (uint32_t y = 0; y < down.native; ++y) {
    for (uint32_t x = 0; x < across.native; ++x) error = std::max(error, distance(meanOver(x, y), native.at(x, y)));
  }
  return error;
}

double addedSteepness(const Picture& native, const Picture& scaled) { return steepest(scaled) / steepest(native) - 1; }

double slantError(const Picture& /*native*/, const Picture& scaled) {
  const auto [width, height] = scaled.size;
  double error = 0;
  for (uint32_t y = 0; y < height / 2; ++y) {
    uint32_t dark = 0;
    for (uint32_t x = 0; x < width; ++x) dark += scaled.at(x, y)[1] < 0.5F ? 1U : 0U;
    error = std::max(error, distance(dark, width * (0.3 + 0.2 * (y + 0.5) / height)));
  }
  return error;
}

}  // namespace renderscale::test

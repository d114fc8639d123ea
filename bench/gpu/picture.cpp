#include "bench/gpu/picture.hpp"

#include <cmath>
#include <random>

namespace renderscale::bench {
namespace {

struct Texel {
  uint8_t red, green, blue, alpha;
};

constexpr uint8_t kOpaque = 255;
constexpr double kSlope = 8;

double zigzag(double position) { return kSlope * std::abs(std::remainder(position, 62)); }

}  // namespace

void paintPicture(const test::Image& image) {
  std::minstd_rand noise;
  std::vector<Texel> texels;
  for (uint32_t y = 0; y < image.size().height; ++y) {
    for (uint32_t x = 0; x < image.size().width; ++x) {
      texels.push_back(
          {static_cast<uint8_t>(zigzag(x)), static_cast<uint8_t>(zigzag(y)), static_cast<uint8_t>(noise()), kOpaque});
    }
  }
  image.write(test::toBytes(texels));
}

size_t wrongTexels(const test::Image& filtered, int radius, double spacing) {
  const double tolerance = 1 + (spacing == std::floor(spacing) ? 0 : 2 * kSlope);
  const auto matches = [&](uint8_t value, uint32_t position, uint32_t length) {
    const double reach = radius * spacing;
    if (position < reach || position + reach >= length) return true;  // the taps were clamped
    double sum = 0;
    for (int tap = -radius; tap <= radius; ++tap) sum += zigzag(position + tap * spacing);
    return std::abs(value - sum / (2 * radius + 1)) <= tolerance;
  };

  const test::Size size = filtered.size();
  const std::vector<Texel> texels = test::fromBytes<Texel>(filtered.read(sizeof(Texel)));
  size_t wrong = 0;
  for (uint32_t y = 0; y < size.height; ++y) {
    for (uint32_t x = 0; x < size.width; ++x) {
      const Texel texel = texels[size_t{y} * size.width + x];
      wrong += texel.alpha != kOpaque || !matches(texel.red, x, size.width) || !matches(texel.green, y, size.height);
    }
  }
  return wrong;
}

}  // namespace renderscale::bench

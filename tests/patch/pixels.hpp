// Images whose texels say where they are, and judging the pictures that shaders make from them.
#pragma once

#include <array>
#include <cmath>
#include <functional>

#include <gtest/gtest.h>

#include "support/resources.hpp"

namespace renderscale::test {

using Texel = std::array<float, 4>;

/// A continuous position, in native texels.
struct Point {
  double x = 0;
  double y = 0;
};
using Mapping = std::function<Point(Point)>;

inline Point same(Point at) { return at; }
inline double fract(double x) { return x - std::floor(x); }
inline Mapping always(Point place) {
  return [place](Point) { return place; };
}
inline Mapping shifted(double x, double y) {
  return [x, y](Point at) { return Point{at.x + x, at.y + y}; };
}

/// Each texel holds its host x and y, the image's native width, and 10 * level + layer.
Image patternImage(const ImageInfo& info);
/// Each texel holds kUntouched.
Image blankImage(const ImageInfo& info);
inline constexpr Texel kUntouched{-1, -1, -1, -1};

/// Host texels per native texel.
Point scaleOf(const Image& image, uint32_t level = 0);

class Picture {
public:
  explicit Picture(const Image& image);

  /// The texel that holds this native position.
  [[nodiscard]] const Texel& at(Point position) const;
  [[nodiscard]] const std::vector<Texel>& texels() const { return texels_; }

private:
  Size size_;
  Point scale_;
  std::vector<Texel> texels_;
};

/// Whether a texel is right for the pixel whose centre has this native position.
using Judge = std::function<bool(Point, const Texel&)>;
/// A centre on the edge between two native texels may count as in either.
testing::AssertionResult everyPixel(const Image& image, const Judge& judge);

/// Whether this is a host texel of the pattern that overlaps the box, or is the nearest that the native texel there
/// owns; or out of bounds like the box.
bool comesFrom(const Texel& texel, const Image& pattern, Point low, Point high, Subresource where = {});

/// Each pixel shows the pattern at the position that the mapping gives.
Judge reading(const Image& pattern, const Mapping& mapping, Subresource where = {});
/// Each pixel's x and y hold the position that the mapping gives.
Judge showing(const Mapping& mapping);
Judge equalTo(const Texel& expected);

}  // namespace renderscale::test

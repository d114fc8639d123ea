// Pictures in memory, and as PNG.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include <renderscale/scale.hpp>

namespace renderscale::verify {

using Texel = std::array<float, 4>;

struct Picture {
  Picture() = default;
  explicit Picture(Extent extent) : size(extent), texels(size_t{extent.width} * extent.height) {}

  /// Each texel is `paint(x, y)`.
  template <class Paint>
  Picture(Extent extent, Paint paint) : Picture(extent) {
    auto texel = texels.begin();
    for (int y = 0; y < height(); ++y)
      for (int x = 0; x < width(); ++x) *texel++ = paint(x, y);
  }

  [[nodiscard]] int width() const { return static_cast<int>(size.width); }
  [[nodiscard]] int height() const { return static_cast<int>(size.height); }
  [[nodiscard]] size_t indexOf(int x, int y) const {
    return static_cast<size_t>(y) * size.width + static_cast<size_t>(x);
  }
  /// Past an edge, the nearest texel.
  [[nodiscard]] const Texel& at(int x, int y) const {
    return texels[indexOf(std::clamp(x, 0, width() - 1), std::clamp(y, 0, height() - 1))];
  }

  Extent size{0, 0};
  std::vector<Texel> texels;
};

/// Each new texel is the old one that holds its centre.
Picture resizedAsBlocks(const Picture& picture, Extent size);
/// Each new texel is a bilinear blend of old ones.
Picture resizedSmoothly(const Picture& picture, Extent size);

/// Channels go from 0 to 1. Throws unless the bytes are a PNG file of a size that verify takes.
Picture decodePng(std::string_view bytes);
/// Writes 0 as black and 1 as white, and leaves alpha out.
std::string encodePng(const Picture& picture);

/// The most pixels that verify takes for a side of a native picture.
inline constexpr uint32_t kLongestSide = 4096;

}  // namespace renderscale::verify

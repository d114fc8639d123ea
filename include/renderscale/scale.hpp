// From native units to the host's and back, with the same rounding as patched shaders.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include <renderscale/report.hpp>

namespace renderscale {

inline constexpr float kMinScale = 0.25F;
inline constexpr float kMaxScale = 16;

struct Scale {
  constexpr Scale() = default;
  constexpr Scale(float both) : x(both), y(both) {}
  constexpr Scale(float across, float down) : x(across), y(down) {}

  [[nodiscard]] constexpr bool isNative() const { return x == 1 && y == 1; }
  friend constexpr bool operator==(Scale, Scale) = default;

  float x = 1;
  float y = 1;
};

struct Extent {
  uint32_t width = 1;
  uint32_t height = 1;

  [[nodiscard]] constexpr Extent atLevel(uint32_t level) const {
    return level < 32 ? Extent{std::max(1U, width >> level), std::max(1U, height >> level)} : Extent{};
  }
  /// Rounded to the nearest, and from 1 to UINT32_MAX.
  [[nodiscard]] Extent scaled(Scale scale) const {
    const auto times = [](double size, float by) {
      return static_cast<uint32_t>(std::clamp<long long>(std::llround(size * by), 1, UINT32_MAX));
    };
    return {times(width, scale.x), times(height, scale.y)};
  }
  friend constexpr bool operator==(Extent, Extent) = default;
};

struct Rect {
  int32_t x = 0;
  int32_t y = 0;
  uint32_t width = 0;
  uint32_t height = 0;

  [[nodiscard]] constexpr bool empty() const { return width == 0 || height == 0; }
  friend constexpr bool operator==(Rect, Rect) = default;
};

/// Its sides may be negative.
struct Viewport {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;

  friend constexpr bool operator==(Viewport, Viewport) = default;
};

/// One direction of a Resolution. A native texel owns the host texels whose centres it holds; a centre on an edge
/// belongs to the later one.
struct Axis {
  int64_t native = 1;
  int64_t host = 1;

  /// The first host texel that native texels from this one on own, kept within 0 and INT32_MAX.
  [[nodiscard]] constexpr int32_t edge(int64_t texel) const {
    const int64_t first = (2 * std::max<int64_t>(texel, 0) * host + native - 1) / (2 * native);
    return static_cast<int32_t>(std::min<int64_t>(first, INT32_MAX));
  }
  [[nodiscard]] constexpr int64_t owner(int64_t hostTexel) const { return (2 * hostTexel + 1) * native / (2 * host); }
  /// Geometry is moved onto the native grid by at most this many pixels. After half a pixel, a sample would lie between
  /// two texels, and nothing would say which was meant.
  static constexpr double kLongestMove = 0.493;

  /// The first native pixel whose centre is not before this place.
  [[nodiscard]] static constexpr double firstPixelFrom(double place) {
    if (!(place > -0x1p31 && place < 0x1p31)) return place;
    const auto truncated = static_cast<double>(static_cast<int64_t>(place - 0.5));
    return truncated < place - 0.5 ? truncated + 1 : truncated;
  }
  /// A viewport's start and length, which may be negative. It covers the host texels of the native pixels whose centres
  /// it holds. If there are none, it is too thin to hold a centre, since Vulkan allows no empty one.
  [[nodiscard]] constexpr std::array<float, 2> viewport(float start, float length) const {
    if (native == host) return {start, length};
    const auto end = [&](double place) {
      const double pixel = firstPixelFrom(place);
      const double ratio = static_cast<double>(host) / static_cast<double>(native);
      const double rest = place - std::clamp(place, pixel - kLongestMove, pixel + kLongestMove);
      const bool isInside = pixel >= 0 && pixel <= static_cast<double>(native);
      return (isInside ? edge(static_cast<int64_t>(pixel)) : pixel * ratio) + rest * ratio;
    };
    const double rounded = end(double{start} + length) - end(start);
    const double sliver = length < 0 ? -0.25 : 0.25;
    return {static_cast<float>(end(start)), static_cast<float>(rounded * sliver < 1.0 / 16 ? sliver : rounded)};
  }
  /// How many groups to launch for a kernel's native count.
  [[nodiscard]] constexpr int64_t groups(Dispatch rule, uint32_t count) const {
    if (rule == Dispatch::Scaled) return (count * host + native - 1) / native;
    return rule == Dispatch::Replicated ? count * ((host + native - 1) / native) : count;
  }
};

/// The two sizes of an image or of a pass. Their ratio is its exact scale, which rounding sets a little apart from
/// the one that was asked for.
struct Resolution {
  Extent native;
  Extent host = native;

  [[nodiscard]] constexpr bool isNative() const { return native == host; }
  [[nodiscard]] constexpr Axis x() const { return {native.width, host.width}; }
  [[nodiscard]] constexpr Axis y() const { return {native.height, host.height}; }
  [[nodiscard]] constexpr Resolution atLevel(uint32_t level) const {
    return {native.atLevel(level), host.atLevel(level)};
  }
  [[nodiscard]] constexpr Scale scale() const {
    return {static_cast<float>(host.width) / static_cast<float>(native.width),
            static_cast<float>(host.height) / static_cast<float>(native.height)};
  }

  /// The host texels that a native rectangle owns, so rectangles that abut still do. Below scale 1 it can be empty.
  [[nodiscard]] constexpr Rect toHost(Rect rect) const {
    const int32_t left = x().edge(rect.x);
    const int32_t top = y().edge(rect.y);
    return {left, top, static_cast<uint32_t>(x().edge(int64_t{rect.x} + rect.width) - left),
            static_cast<uint32_t>(y().edge(int64_t{rect.y} + rect.height) - top)};
  }
  /// Not yet within any device's limits.
  [[nodiscard]] float lineWidth(float nativeWidth) const { return nativeWidth * std::sqrt(scale().x * scale().y); }
  /// Depth changes less from one host pixel to the next, so the slope factor makes up for it.
  [[nodiscard]] constexpr float depthBiasSlope(float factor) const { return factor * std::max(scale().x, scale().y); }
  /// An occlusion query's result as the guest expects it. It is 0 only if no sample passed.
  [[nodiscard]] uint64_t nativeSamples(uint64_t passed) const {
    const double count = static_cast<double>(passed) * native.width * native.height / host.width / host.height;
    return passed == 0 ? 0 : std::max<uint64_t>(1, static_cast<uint64_t>(std::llround(count)));
  }

  friend constexpr bool operator==(Resolution, Resolution) = default;
};

/// Where a picture goes in a window if it is to keep its shape: as large as fits, and in the middle.
[[nodiscard]] inline Rect letterbox(Extent picture, Extent window) {
  if (window.width == 0 || window.height == 0) return {};
  const Scale room = Resolution{picture, window}.scale();
  const Extent size = picture.scaled(std::min(room.x, room.y));
  return {static_cast<int32_t>((window.width - size.width) / 2),
          static_cast<int32_t>((window.height - size.height) / 2), size.width, size.height};
}

/// The same at the largest whole multiple of the picture's size, so that all of its pixels are alike. A picture that
/// is larger than the window is letterboxed.
[[nodiscard]] inline Rect wholeFit(Extent picture, Extent window) {
  const uint32_t times =
      std::min(window.width / std::max(1U, picture.width), window.height / std::max(1U, picture.height));
  if (times == 0) return letterbox(picture, window);
  const Extent size{picture.width * times, picture.height * times};
  return {static_cast<int32_t>((window.width - size.width) / 2),
          static_cast<int32_t>((window.height - size.height) / 2), size.width, size.height};
}

}  // namespace renderscale

// Converts sizes, rectangles and counts between native units (the guest's) and host units (those of the images on the
// GPU). It rounds exactly as patched shaders do. docs/concepts.md explains the terms with examples.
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

/// How many host pixels there are for each native pixel, on each axis.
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
  /// Multiplies each side by the scale and rounds it to the nearest integer from 1 to UINT32_MAX.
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

/// A negative width or height flips the viewport.
struct Viewport {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;

  friend constexpr bool operator==(Viewport, Viewport) = default;
};

/// The native and the host length of one side of an image.
///
/// A native texel owns the host texels whose centres lie inside it. A centre that lies exactly between two native
/// texels belongs to the later one. With native = 4 and host = 6, the native texels own {0}, {1, 2}, {3} and {4, 5}.
struct Axis {
  int64_t native = 1;
  int64_t host = 1;

  /// Where a native texel starts on the host grid: it owns the host texels from edge(texel) up to, but not including,
  /// edge(texel + 1). The result is kept within 0 and INT32_MAX.
  [[nodiscard]] constexpr int32_t edge(int64_t texel) const {
    const int64_t first = (2 * std::max<int64_t>(texel, 0) * host + native - 1) / (2 * native);
    return static_cast<int32_t>(std::min<int64_t>(first, INT32_MAX));
  }
  /// The native texel that owns a host texel.
  [[nodiscard]] constexpr int64_t owner(int64_t hostTexel) const { return (2 * hostTexel + 1) * native / (2 * host); }
  /// The farthest that geometry is moved to bring it onto the native grid, in native pixels. It is just under a half,
  /// because after a move of exactly half a pixel, a sample would lie between two texels and could read either.
  static constexpr double kLongestMove = 0.493;

  /// The first native pixel whose centre lies at or after this position.
  [[nodiscard]] static constexpr double firstPixelFrom(double place) {
    if (!(place > -0x1p31 && place < 0x1p31)) return place;
    const auto truncated = static_cast<double>(static_cast<int64_t>(place - 0.5));
    return truncated < place - 0.5 ? truncated + 1 : truncated;
  }
  /// Converts a viewport's start and length to host units. The length may be negative.
  ///
  /// The native viewport covers the pixels whose centres lie inside it, and the result covers the host pixels that
  /// those own. If it covers no pixel, the result is a sliver too thin to hold a pixel's centre, because Vulkan allows
  /// no empty viewport.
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
  /// How many workgroups to launch on this axis, if the guest asked for `count`.
  [[nodiscard]] constexpr int64_t groups(Dispatch rule, uint32_t count) const {
    if (rule == Dispatch::Scaled) return (count * host + native - 1) / native;
    return rule == Dispatch::Replicated ? count * ((host + native - 1) / native) : count;
  }
};

/// The native and the host size of an image or a pass. Their ratio is the exact scale. It can differ a little from the
/// requested scale, because sizes are integers: 45 texels at scale 1.5 become 68, which is a scale of 1.511.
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

  /// The host texels that a native rectangle owns. Rectangles that touch on the native grid also touch on the host
  /// grid, with no gap and no overlap. Below scale 1 the result can be empty.
  [[nodiscard]] constexpr Rect toHost(Rect rect) const {
    const int32_t left = x().edge(rect.x);
    const int32_t top = y().edge(rect.y);
    return {left, top, static_cast<uint32_t>(x().edge(int64_t{rect.x} + rect.width) - left),
            static_cast<uint32_t>(y().edge(int64_t{rect.y} + rect.height) - top)};
  }
  /// The width of a line in host pixels. The caller must still clamp it to the device's limits.
  [[nodiscard]] float lineWidth(float nativeWidth) const { return nativeWidth * std::sqrt(scale().x * scale().y); }
  /// The slope factor of a depth bias. Depth changes less between host pixels than between native ones, so the factor
  /// grows with the scale to give the same bias.
  [[nodiscard]] constexpr float depthBiasSlope(float factor) const { return factor * std::max(scale().x, scale().y); }
  /// Converts an occlusion query's result to the count that the guest expects. It returns 0 only if no sample passed.
  [[nodiscard]] uint64_t nativeSamples(uint64_t passed) const {
    const double count = static_cast<double>(passed) * native.width * native.height / host.width / host.height;
    return passed == 0 ? 0 : std::max<uint64_t>(1, static_cast<uint64_t>(std::llround(count)));
  }

  friend constexpr bool operator==(Resolution, Resolution) = default;
};

/// The largest rectangle of the picture's shape that fits the window, centred in it.
[[nodiscard]] inline Rect letterbox(Extent picture, Extent window) {
  if (window.width == 0 || window.height == 0) return {};
  const Scale room = Resolution{picture, window}.scale();
  const Extent size = picture.scaled(std::min(room.x, room.y));
  return {static_cast<int32_t>((window.width - size.width) / 2),
          static_cast<int32_t>((window.height - size.height) / 2), size.width, size.height};
}

/// Like letterbox(), but the size is an integer multiple of the picture's, so that all of its pixels come out equally
/// large. A picture that is larger than the window gets letterbox().
[[nodiscard]] inline Rect wholeFit(Extent picture, Extent window) {
  const uint32_t times =
      std::min(window.width / std::max(1U, picture.width), window.height / std::max(1U, picture.height));
  if (times == 0) return letterbox(picture, window);
  const Extent size{picture.width * times, picture.height * times};
  return {static_cast<int32_t>((window.width - size.width) / 2),
          static_cast<int32_t>((window.height - size.height) / 2), size.width, size.height};
}

}  // namespace renderscale

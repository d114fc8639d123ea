// What an effect drew, and measures of how far that is from the same effect's picture at scale 1.
#pragma once

#include <array>
#include <vector>

#include <renderscale/scale.hpp>

namespace renderscale::test {

using Texel = std::array<float, 4>;

struct Picture {
  Extent size;
  std::vector<Texel> texels;

  [[nodiscard]] const Texel& at(uint32_t x, uint32_t y) const { return texels.at(size_t{y} * size.width + x); }
};

/// Each is 0 for a flawless picture, and counts the worst of the four channels.
using Measure = double (*)(const Picture& native, const Picture& scaled);

/// The largest difference between a host pixel and the native pixel that its centre is in.
double pixelError(const Picture& native, const Picture& scaled);
/// The largest difference between a native pixel and the mean of the host's picture over its area.
double averagedError(const Picture& native, const Picture& scaled);
/// By what fraction the steepest step along the middle row is steeper than at scale 1, as in terraces and sawteeth.
double addedSteepness(const Picture& native, const Picture& scaled);

/// GLSL for the signed distance, in widths of the picture, to a slanted edge.
inline constexpr const char* kSlant = "(uv.x - 0.3 - 0.2 * uv.y)";
/// How far green's step from 0 to 1 is from that edge in the upper half, in host pixels. Below 1 is as sharp as can be.
double slantError(const Picture& native, const Picture& scaled);

}  // namespace renderscale::test

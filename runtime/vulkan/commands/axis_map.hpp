// Works out, along one axis, which piece of a transfer's source goes to each piece of its target.
//
// A piece is normally a texel. If the two ends have texels of different sizes, it is the part that both are made of: a
// copy from RG32F to RGBA8 moves pieces of 4 bytes, two from each source texel. A piece keeps its place within its
// native texel, so the parts of one value stay together, and the picture keeps its detail.
#pragma once

#include "runtime/vulkan/commands/texel_form.hpp"

namespace renderscale::vulkan {

/// One end of a transfer, along one axis.
struct Side {
  Axis axis;
  int32_t offset = 0;    ///< in native texels
  uint32_t samples = 1;  ///< how many samples of one texel lie along this axis
  TexelForm form{};      ///< left at its default for the vertical axis
};

struct Piece {
  static constexpr uint16_t kZero = 2;

  int32_t texel = 0;   ///< a host texel
  uint16_t plane = 0;  ///< or kZero, for padding
  uint16_t index = 0;  ///< among the texel's stored pieces
};

struct TexelRange {
  int32_t first = 0;
  uint32_t count = 0;
};

/// Fills `map` with the source piece of each piece in one plane of these host texels of the target.
void mapAxis(std::vector<Piece>& map, const Side& from, const Side& to, const Plane& plane, uint32_t pieceBytes,
             TexelRange texels);
/// The range of source texels that holds these pieces.
TexelRange rangeOf(std::span<const Piece> pieces);

/// Visits each run of consecutive values, as (index, first value, length). {4, 5, 5, 6} gives (0, 4, 2) and (2, 5, 2).
template <class Visit>
void forEachRun(std::span<const uint32_t> values, Visit visit) {
  for (uint32_t first = 0, end = 1; first < values.size(); first = end++) {
    while (end < values.size() && values[end] == values[end - 1] + 1) ++end;
    visit(first, values[first], end - first);
  }
}

}  // namespace renderscale::vulkan

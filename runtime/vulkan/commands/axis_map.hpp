// Which piece of a transfer's source each piece of its target gets, along one axis.
//
// A piece is a texel, or a part of one where the two ends divide their bytes differently. Its host texel has the same
// place in its native texel at both ends, so the parts of one value stay together, and the picture keeps its detail.
#pragma once

#include "runtime/vulkan/commands/texel_form.hpp"

namespace renderscale::vulkan {

/// One end of a transfer, along one axis.
struct Side {
  Axis axis;
  int32_t offset = 0;    ///< native
  uint32_t samples = 1;  ///< of a texel
  TexelForm form{};      ///< the default, for rows
};

struct Piece {
  static constexpr uint16_t kZero = 2;

  int32_t texel = 0;   ///< the host's
  uint16_t plane = 0;  ///< or kZero, for padding
  uint16_t index = 0;  ///< among the texel's stored pieces
};

struct TexelRange {
  int32_t first = 0;
  uint32_t count = 0;
};

/// Fills `map` for one plane of these host texels of the target.
void mapAxis(std::vector<Piece>& map, const Side& from, const Side& to, const Plane& plane, uint32_t pieceBytes,
             TexelRange texels);
/// The source's texels that hold these pieces.
TexelRange rangeOf(std::span<const Piece> pieces);

/// Visits each stretch in which the values rise by one, as (index, first value, length).
template <class Visit>
void forEachRun(std::span<const uint32_t> values, Visit visit) {
  for (uint32_t first = 0, end = 1; first < values.size(); first = end++) {
    while (end < values.size() && values[end] == values[end - 1] + 1) ++end;
    visit(first, values[first], end - first);
  }
}

}  // namespace renderscale::vulkan

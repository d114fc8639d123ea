#include "runtime/vulkan/commands/axis_map.hpp"

namespace renderscale::vulkan {
namespace {

/// Returns the source texel under this host texel's centre. The result is clamped to the texels that the matching
/// native texel owns, so that no value strays into a neighbour at a fractional scale. Native texel i of the target
/// matches native texel i + shift of the source.
int32_t sourceTexel(Axis from, Axis to, int64_t shift, int64_t texel) {
  const int64_t under = ((2 * texel + 1) * to.native + 2 * to.host * shift) * from.host / (2 * to.host * from.native);
  const int32_t first = from.edge(to.owner(texel) + shift);
  const int32_t end = from.edge(to.owner(texel) + shift + 1);
  return first < end ? std::clamp(static_cast<int32_t>(under), first, end - 1) : static_cast<int32_t>(under);
}

/// The piece that holds this byte of a texel. Bytes are counted through all of the texel's samples.
Piece pieceAt(const TexelForm& form, uint32_t byte, uint32_t pieceBytes) {
  const uint32_t sample = byte / form.sampleBytes;
  for (uint16_t index = 0; const Plane& plane : form.usedPlanes()) {
    if (const uint32_t within = byte % form.sampleBytes - plane.first; within < plane.count)
      return {0, index, static_cast<uint16_t>((sample * plane.stored + within) / pieceBytes)};
    ++index;
  }
  return {.plane = Piece::kZero};
}

}  // namespace

void mapAxis(std::vector<Piece>& map, const Side& from, const Side& to, const Plane& plane, uint32_t pieceBytes,
             TexelRange texels) {
  map.clear();
  const uint32_t sourceBytes = from.samples * from.form.sampleBytes;
  for (int64_t texel = texels.first; texel < int64_t{texels.first} + texels.count; ++texel) {
    const int64_t owner = to.axis.owner(texel);
    for (uint32_t sample = 0; sample < to.samples; ++sample) {
      const auto start = static_cast<uint32_t>(((owner - to.offset) * to.samples + sample) * to.form.sampleBytes);
      for (uint32_t within = 0; within < plane.stored; within += pieceBytes) {
        const uint32_t byte = start + plane.first + within;
        Piece piece = pieceAt(from.form, byte % sourceBytes, pieceBytes);
        piece.texel = sourceTexel(from.axis, to.axis, int64_t{from.offset} + byte / sourceBytes - owner, texel);
        if (within >= plane.count) piece.plane = Piece::kZero;
        map.push_back(piece);
      }
    }
  }
}

TexelRange rangeOf(std::span<const Piece> pieces) {
  const auto [least, most] = std::ranges::minmax(pieces, {}, &Piece::texel);
  return {least.texel, static_cast<uint32_t>(most.texel - least.texel + 1)};
}

}  // namespace renderscale::vulkan

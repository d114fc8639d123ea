// A derivative is a difference within a quad of 2x2 host pixels. Some shaders use `x & 1` to tell which side of the
// quad they are on, as in `v + dFdx(v) * (0.5 - (x & 1))`. That x must count host pixels.
#include <cmath>

#include <llvm/ADT/Sequence.h>

#include "passes/phases/slopes.hpp"
#include "passes/rewrite/rewrites.hpp"

namespace renderscale::passes {
namespace {

/// The slopes of a lane whose remainder repeats every two pixels along one axis.
std::optional<Slopes> parityAt(const Findings& findings, const Spot& spot, uint32_t lane) {
  const auto slopes = slopesOf(findings.coordinates, findings.coordinates.nodeAt(spot, lane));
  if (!slopes || !slopes->axis() || periodOf(findings.coordinates, spot, lane) != 2 * slopes->steepest())
    return std::nullopt;
  return slopes;
}

void countHostPixels(Rewriter& rewriter, const Site& site) {
  const Findings& findings = rewriter.findings;
  const Spot& spot = findings.grid.spots[site.index];
  const Value value = rewriter.operand(spot.instruction, spot.word);
  const Value host = rewriter.pixel.load(Pixel::Part::HostPosition);
  const Value ahead = host - toInt(rewriter.pixel.load(Pixel::Part::FragCoord));
  std::array<Value, 4> lanes{};
  for (const uint32_t lane : llvm::seq<uint32_t>(0, value.shape.lanes)) {
    lanes[lane] = value[lane];
    const auto slopes = spot.lanes.has(lane) ? parityAt(findings, spot, lane) : std::nullopt;
    if (!slopes) continue;
    const uint32_t axis = slopes->axis().value_or(0);
    Value pixels = convert(ahead[axis], value.shape.scalar);
    if (value.shape.isFloat() &&
        findings.coordinates.facts[findings.coordinates.nodeAt(spot, lane)].has(Fact::Continuous))
      pixels = pixels + rewriter.pixel.load(Pixel::Part::ToCentre)[axis];
    lanes[lane] = lanes[lane] + pixels * slopes->slope[axis];
  }
  rewriter.setOperand(spot.instruction, spot.word, join({lanes.data(), value.shape.lanes}));
}

}  // namespace

void planQuadParity(const Findings& findings, Plan& plan) {
  forEachSpot(findings, Assumption::Parity, [&](uint32_t index, const Spot& spot) {
    for (const uint32_t lane : lanesOf(findings.shader.module, spot)) {
      if (parityAt(findings, spot, lane)) return plan.add({spot.instruction, countHostPixels, index});
    }
  });
}

}  // namespace renderscale::passes

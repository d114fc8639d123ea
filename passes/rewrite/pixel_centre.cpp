// Some arithmetic works only if pixels lie at .5. Only then is mod(x + y, 2) < 0.5 a checkerboard, and (y - 0.5) * 64 +
// x - 0.5 the number of a record. So such an operand is computed again for the centre of the native pixel. All other
// uses of the position keep the host's detail.
#include <cmath>

#include <llvm/ADT/Sequence.h>

#include "passes/phases/slopes.hpp"
#include "passes/rewrite/rewrites.hpp"

namespace renderscale::passes {
namespace {

// A pattern that repeats within this many native pixels is made of single pixels. A longer one has shapes, which can
// gain detail. The limit is lower for interpolated inputs, because a distant surface can make any pattern small.
constexpr double kLongestPeriod = 8.01;
constexpr double kLongestInterpolatedPeriod = 4.01;
// A value counts as a record's number only if it grows at least this much faster along one axis than along the other.
constexpr double kShortestRow = 8;

enum class Need : uint8_t { Never, Always, IfFine };

bool isNumbering(const Spot& spot, const Slopes& slopes) {
  const bool isOutput = spot.instruction.is(Op::OpStore);
  if (const auto axis = slopes.axis()) {
    // Look for x - 0.5, perhaps times a factor.
    const double slope = std::abs(slopes.slope[*axis]);
    if (slopes.isInterpolated) return isOutput && slopes.offset == -0.5 && !(slope < kShortestRow);
    return isOutput && std::abs(std::remainder(slopes.offset / slope, 1)) == 0.5;
  }
  const double across = std::abs(slopes.slope[0]);
  const double down = std::abs(slopes.slope[1]);
  if (std::isnan(across + down)) return isOutput;
  const double least = isOutput ? 0 : slopes.isInterpolated ? kShortestRow : 1;
  return std::min(across, down) >= least && std::max(across, down) >= kShortestRow * std::min(across, down);
}

Need needOf(const Findings& findings, const Spot& spot, uint32_t lane) {
  const Coordinates& coordinates = findings.coordinates;
  const NodeId node = coordinates.nodeAt(spot, lane);
  if (!coordinates.facts[node].has(Fact::Continuous)) return Need::Never;
  if (spot.assumption == Assumption::Exact) return Need::Always;
  const std::optional<Slopes> slopes = slopesOf(coordinates, node);
  if (spot.assumption == Assumption::Numbering)
    return slopes && !slopes->isUniform() && isNumbering(spot, *slopes) ? Need::Always : Need::Never;
  const double pixels = slopes ? periodOf(coordinates, spot, lane) / slopes->steepest() : NAN;
  if (!std::isnan(pixels)) return pixels <= kLongestPeriod ? Need::Always : Need::Never;
  const bool isOnScreen = coordinates.facts[node].hasAny(kFromIds) || !findings.grid.lightsSurface;
  return isOnScreen ? Need::IfFine : Need::Never;
}

Flags<uint32_t> lanesThatNeed(const Findings& findings, const Spot& spot, Flags<Need> needs) {
  Flags<uint32_t> lanes;
  if (!shapeOf(findings.shader.module.typeOf(spot.instruction[spot.word])).isFloat()) return lanes;
  for (const uint32_t lane : lanesOf(findings.shader.module, spot))
    lanes |= when(needs.has(needOf(findings, spot, lane)), lane);
  return lanes;
}

/// For each lane, whether the pattern repeats within a few pixels.
Value isFine(Rewriter& rewriter, const Spot& spot, Value value, uint32_t someLane) {
  const Coordinates& coordinates = rewriter.findings.coordinates;
  const bool isOfFragCoord = coordinates.facts[coordinates.nodeAt(spot, someLane)].hasAny(kFromIds);
  const Value scale = rewriter.table.targetScale();
  const Value pixels = scale[0] * (isOfFragCoord ? kLongestPeriod : kLongestInterpolatedPeriod);
  const Value span = rewriter.builder.compute(Op::OpFwidth, value.shape, value.id) * pixels;
  if (operatorOf(rewriter.module, spot.instruction) != Operator::Modulo)
    return less(periodOf(coordinates, spot, someLane), span);
  return less(abs(rewriter.operand(spot.instruction, spot.word + 1)), span);
}

void moveToCentre(Rewriter& rewriter, const Site& site) {
  const Spot& spot = rewriter.findings.grid.spots[site.index];
  const Flags<uint32_t> inDoubt = lanesThatNeed(rewriter.findings, spot, Need::IfFine);
  const Flags<uint32_t> lanes = lanesThatNeed(rewriter.findings, spot, {Need::Always, Need::IfFine});
  const Value value = rewriter.operand(spot.instruction, spot.word);
  Value centred = rewriter.centres.moved(spot.instruction, spot.instruction[spot.word], value, lanes);
  if (!inDoubt.empty()) centred = select(isFine(rewriter, spot, value, *inDoubt.begin()), centred, value);
  // At scale 1 nothing moves, but a driver may round the second computation differently, and a hash magnifies that.
  rewriter.setOperand(spot.instruction, spot.word, select(all(equal(rewriter.table.targetScale(), 1)), value, centred));
}

}  // namespace

void planPixelCentre(const Findings& findings, Plan& plan) {
  if (!findings.shader.wants(Feature::FragCoord)) return;
  forEachSpot(findings, {Assumption::Pattern, Assumption::Exact, Assumption::Numbering},
              [&](uint32_t index, const Spot& spot) {
                if (!lanesThatNeed(findings, spot, {Need::Always, Need::IfFine}).empty())
                  plan.add({spot.instruction, moveToCentre, index});
              });
}

}  // namespace renderscale::passes

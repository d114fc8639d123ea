#include "passes/analysis/grid/meanings.hpp"

#include <algorithm>

#include <llvm/ADT/Sequence.h>

namespace renderscale::passes {
namespace {

// Derivatives take the lowest spot bits, and other spots take the rest except the highest. That one, kStepped, marks
// everything that is computed from the pixel's integer position, until a remainder turns it into a pattern.
constexpr uint32_t kSteppedBit = 31;
constexpr SpotBits kStepped = 1U << kSteppedBit;
constexpr uint32_t kDerivativeBits = 10;
constexpr SpotBits kOfDerivatives = (1U << kDerivativeBits) - 1;

// A whole value may also be the pixel's position, as ivec2(uv * size) is.
constexpr Marks kCountsPixels{Mark::FragCoord, Mark::Whole};

LaneMask continuous(const Trace& value) { return value.varying() & ~value.marks.with(Mark::Whole); }
LaneMask onBothAxes(const Trace& value) { return value.marks.with(Mark::X) & value.marks.with(Mark::Y); }

/// Whether a value may say which part of a texel is this pixel's, as x & 1 does. A bit of a texel, such as the flag of
/// a material, doesn't.
bool picksPart(const Trace& value) { return value.has(Mark::Remainder) && !value.has(Mark::Split); }

/// Marks the result of any function that is not linear.
void bend(Trace& result) {
  result.marks.add(Mark::Curved, result.varying());
  if (result.taps != 0) Taps::bend(result);
}

/// For a function whose result is no longer proportional to a derivative in it, as in a smoothed edge or a mip level.
void dropDerivatives(Trace& result) {
  result.marks.remove(Mark::Derivative);
  result.spots &= ~kOfDerivatives;
}

SpotBits derivativesIn(const Trace& value, LaneMask lanes = kAllLanes) {
  return value.marks.any(lanes).has(Mark::Derivative) ? value.spots & kOfDerivatives : 0;
}

/// The derivatives of a direction whose other lanes are fixed, such as the normal vec3(-dFdx(height), -dFdy(height),
/// 1). Halving them would tilt it. A direction that is all derivatives only gets shorter.
SpotBits slopesIn(const Trace& direction) {
  return direction.marks.with(Mark::Derivative) != kAllLanes ? derivativesIn(direction) : 0;
}

}  // namespace

Meanings::Meanings(const Shader& shader, const Images& images)
    : module_(shader.module),
      images_(images),
      hasFragments_(shader.stages == Stage::Fragment),
      taps_(images),
      candidates_(module_.pool()),
      candidateAt_(module_.pool()),
      floors_(module_.pool()),
      isFloor_(module_.pool()) {}

SpotBits Meanings::note(Instruction instruction, uint32_t word, Operator which, const Trace& operand, LaneMask lanes) {
  if (lanes == 0 || !hasFragments_) return 0;
  uint32_t& index = candidateAt_[{instruction.offset(), word}];
  if (index == 0) {
    const uint32_t bit = which == Operator::Derivative
                             ? derivatives_++ % kDerivativeBits
                             : kDerivativeBits + candidates_.size() % (kSteppedBit - kDerivativeBits);
    candidates_.push({{instruction, word}, which, 1U << bit, 0, {}, operand.recipe});
    index = candidates_.size();
  }
  Candidate& candidate = candidates_[index - 1];
  for (const uint32_t lane : llvm::seq(0U, 4U)) candidate.spot.lanes |= when((lanes & maskOf(lane)) != 0, lane);
  candidate.from |= operand.spots & ~kStepped;
  candidate.marks |= operand.marks.any(lanes);
  return candidate.bit;
}

/// A constant matters only as the weight of taps, so it is looked up only if the other operand has some.
std::optional<double> Meanings::constantOf(as::Operation instruction, uint32_t argument, const Trace& other) const {
  if (other.taps == 0 || !module_.isGlobal(module_.find(instruction.argument(argument)))) return std::nullopt;
  return numericConstant(module_, instruction.argument(argument), 0);
}

void Meanings::meet(const Trace& a, const Trace& b) {
  if (!a.has(Mark::Remainder) || !a.has(kCountsPixels) || !b.has(Mark::Derivative)) return;
  besideDerivatives_ |= a.spots;
  if (!a.has(Mark::Texel)) taps_.averageQuad(b);
}

void Meanings::add(Trace& result, const Trace& a, const Trace& b, bool subtracts) {
  result.marks.add(Mark::Shifted, a.varying() ^ b.varying());
  // Recognize the remainders x - floor(x), whose floor may have been negated earlier, and a - a / k * k.
  const LaneMask wholeA = a.marks.with(Mark::Whole);
  const LaneMask wholeB = b.marks.with(Mark::Whole);
  LaneMask remainders = (continuous(a) & wholeB) | (continuous(b) & wholeA);
  if (subtracts) remainders |= wholeA & wholeB & b.marks.with(Mark::Curved);
  if (a.taps == b.taps) result.marks.add(Mark::Remainder, remainders & ~result.marks.with(Mark::Scrambled));
  taps_.add(result, a, b, subtracts);
}

void Meanings::multiply(Trace& result, as::Operation instruction, const Trace& a, const Trace& b) {
  result.marks.add(Mark::Curved, a.varying() & b.varying());
  meet(a, b);
  meet(b, a);
  if (result.taps == 0) return;
  taps_.multiply(result, a, b, constantOf(instruction, 1, a));
  taps_.multiply(result, b, a, constantOf(instruction, 0, b));
}

void Meanings::takeRemainder(Trace& result, as::Operation instruction, Operator which, const Trace& a) {
  const LaneMask ofPixel = a.marks.with(Mark::Whole) & ~a.marks.with(Mark::Texel) & ~onBothAxes(a);
  toRemainders_ |= a.spots;
  result.spots |= note(instruction, instruction.firstWord(), which, a, a.linear() | ofPixel);
  result.spots &= ~kStepped;
  result.marks.add(Mark::Remainder, a.varying() & ~a.marks.with(Mark::Scrambled));
  result.marks.add(Mark::Split, a.marks.with(Mark::Texel));
}

void Meanings::makeWhole(Trace& result, as::Operation instruction, const Trace& a) {
  // The floor of the pixel's plain position, even times a factor, changes only where native pixels do. So only a
  // shifted or a two-axis position needs a spot.
  const LaneMask moved = a.marks.with(Mark::Shifted) | onBothAxes(a);
  result.spots |= note(instruction, instruction.firstWord(), Operator::Floor, a, a.linear() & moved);
  if (a.linear() != 0 && module_.glslOpcode(instruction) == GLSLstd450Floor && isFloor_.add(instruction.offset()))
    floors_.push({instruction, instruction.firstWord(), a.recipe});
  if ((a.linear() & a.marks.with(Mark::FragCoord)) != 0 && !a.has(Mark::Remainder)) result.spots |= kStepped;
  result.marks.add(Mark::Whole, a.varying());
  if (!instruction.is(Op::OpExtInst)) return;
  result.marks.add(Mark::Split, a.marks.with(Mark::Texel));
  // The floor of an integer position times a factor is a quotient, so subtracting it leaves a remainder.
  result.marks.add(Mark::Curved, a.marks.with(Mark::Whole));
}

void Meanings::compare(Trace& result, as::Operation instruction, Operator which, const Operands& operands) {
  for (const uint32_t index : {0U, 1U}) {
    const Trace& side = *operands[index];
    LaneMask exact = side.linear() & side.marks.with(Mark::FragCoord);
    // An edge that runs along an axis has no slant that the host grid could sharpen, so it may as well lie where the
    // native edge does.
    if (which != Operator::Equal) exact &= side.marks.with(Mark::Remainder) & ~onBothAxes(side);
    result.spots |= note(instruction, instruction.firstWord() + index, Operator::Equal, side, exact);
  }
  taps_.pick(result, *operands[0], *operands[1]);
  bend(result);
  dropDerivatives(result);
  result.marks.add(Mark::Compared, result.marks.with(Mark::Texel));
}

void Meanings::operate(Trace& result, as::Operation instruction, Operator which, const Operands& operands) {
  const auto [a, b, c] = std::tie(*operands[0], *operands[1], *operands[2]);
  result.marks.remove(Mark::Whole, continuous(a) | continuous(b) | continuous(c));
  if (crossesLanes(which)) result.marks = LaneMarks(result.marks.any());
  if (which == Operator::Normalize ||
      (which == Operator::Measure && module_.glslOpcode(instruction) == GLSLstd450Cross))
    toDistances_ |= slopesIn(a) | slopesIn(b);
  switch (which) {
    case Operator::None:
    case Operator::Reinterpret:
    case Operator::Interpolate: return;
    case Operator::ToFloat: return result.marks.remove(Mark::Scrambled);
    case Operator::Negate: return result.marks.add(when(a.taps != 0, Mark::Negative));
    case Operator::Add:
    case Operator::Subtract: return add(result, a, b, which == Operator::Subtract);
    case Operator::Multiply: return multiply(result, instruction, a, b);
    case Operator::Dot:
      multiply(result, instruction, a, b);
      // A dot product adds up its lanes, and the lanes of a gather are taps.
      return taps_.add(result, result, {result.marks, result.taps, 0, 0, result.total, result.largest}, false);
    case Operator::MultiplyAdd: {
      Trace product = a;
      product.join(b);
      multiply(product, instruction, a, b);
      result = product;
      result.join(c);
      return add(result, product, c, false);
    }
    case Operator::Mix:
      result.marks.add(Mark::Curved, c.varying() & (a.varying() | b.varying()));
      meet(c, result);
      if (picksPart(c) && a.has(Mark::Split) && a.taps == b.taps) taps_.unpack(a);
      return taps_.mix(result, a, b, c, constantOf(instruction, 2, result));
    case Operator::Divide:
      result.marks.add(Mark::Curved, b.varying());
      if (!instruction.is(Op::OpFDiv)) break;
      if (const auto divisor = constantOf(instruction, 1, a); divisor.value_or(0) != 0)
        taps_.multiply(result, a, b, 1 / *divisor);
      return;
    case Operator::ShiftRight:
    case Operator::ExtractBits:
      if (picksPart(b)) taps_.unpack(a);
      break;
    case Operator::ShiftLeft: return result.marks.add(Mark::Curved, b.varying());
    case Operator::Mask:
      if (a.marks.empty()) return takeRemainder(result, instruction, Operator::None, b);
      [[fallthrough]];
    case Operator::Modulo:
    case Operator::Fract: return takeRemainder(result, instruction, which, a);
    case Operator::Floor:
    case Operator::Round: return makeWhole(result, instruction, a);
    case Operator::Clamp:
      // A remainder that is steepened and then clamped is a smoothed edge between texels.
      if (a.has(Mark::Remainder)) dropDerivatives(result);
      [[fallthrough]];
    case Operator::Limit:
      taps_.pick(result, a, b);
      result.marks.add(Mark::Curved, a.varying() & b.varying());
      return result.taps != 0 ? Taps::bend(result) : void();
    case Operator::Equal:
    case Operator::Compare:
    case Operator::Threshold: return compare(result, instruction, which, operands);
    case Operator::Wave:
      result.spots |= note(instruction, instruction.firstWord(), which, a, a.linear());
      result.marks.add(Mark::Scrambled, a.varying());
      result.marks.remove(Mark::Remainder);
      return bend(result);
    case Operator::Normalize:
      if (a.linear() != 0 && !a.has(Mark::FragCoord)) taps_.noteLighting();
      [[fallthrough]];
    case Operator::SmoothStep:
    case Operator::Logarithm: dropDerivatives(result); return bend(result);
    case Operator::Derivative:
      takesSteppedDerivative_ |= (a.spots & kStepped) != 0 && a.has(Mark::FragCoord) &&
                                 !a.has({Mark::Remainder, Mark::Scrambled, Mark::Compared});
      // The derivative of a linear value is the same for all pixels.
      result = {.marks = LaneMarks(Mark::Derivative), .taps = a.taps, .recipe = result.recipe};
      result.marks.add({Mark::Curved, Mark::X, Mark::Y}, a.varying() & ~a.linear());
      result.spots = note(instruction, instruction.firstWord(), which, a, kAllLanes);
      return;
    case Operator::Logic:
    case Operator::Measure:
    case Operator::Other: return bend(result);
  }
  // What is left are integer quotients and bit fields.
  result.marks.add(Mark::Split, a.marks.with(Mark::Texel));
  bend(result);
}

void Meanings::choose(Trace& value, const Trace& condition) {
  const Marks marks = condition.marks.any();
  meet(condition, value);
  if (picksPart(condition) && value.has(Mark::Split)) taps_.unpack(value);
  if (value.has(Mark::Texel)) return marks.hasAny(kPosition) ? taps_.noteDetail() : void();
  if (value.has(kPosition)) return;

  // Choosing between constants turns the condition into a value, as in `if (depth < z) shadow += 1`.
  Trace made = condition;
  made.marks = LaneMarks(
      marks & (kPosition | Marks{Mark::FragCoord, Mark::Curved, Mark::Remainder, Mark::Compared, Mark::Sharp}));
  if (!picksPart(condition)) {
    if (marks.hasAny(kPosition)) taps_.noteDetail();
    made.marks.remove(kPosition | Marks{Mark::FragCoord, Mark::Curved, Mark::Remainder});
  }
  const Trace before = value;
  value.join(made);
  taps_.add(value, before, made, false);
}

void Meanings::findTexel(const Trace& coordinate, bool fetches) {
  toTexels_ |= coordinate.spots;
  if (fetches) toFetches_ |= coordinate.spots;
  toDistances_ |= derivativesIn(coordinate, kXy);
}

Trace Meanings::useImage(uint32_t use, llvm::function_ref<const Trace&(Id)> traceOf, bool isBranchedAround) {
  const ImageUse& image = images_.uses[use];
  const ImageInstruction instruction = image.instruction;
  const Recipe texture = traceOf(instruction.image()).recipe;
  if (image.is(ImageAction::QuerySize) || image.is(ImageAction::TexelPointer)) return {.recipe = combine(texture, 1)};
  const Trace& coordinate = traceOf(instruction.coordinate());
  if (image.is(ImageAction::Write)) {
    taps_.write(traceOf(instruction.texel()));
    return {};
  }
  if (!image.isFlat()) {
    // A colour table passes on the trace of its index. A subpass input depends on the pixel's own position.
    Trace result = coordinate;
    result.marks =
        LaneMarks(coordinate.marks.any() | when(image.imageType.dimension() == spv::Dim::SubpassData, kPosition));
    result.recipe = combine(texture, coordinate.recipe);
    bend(result);
    return result;
  }
  findTexel(coordinate, image.readsTexel());
  if (instruction.compares()) toDistances_ |= derivativesIn(traceOf(instruction.texel()));
  if (const Id gradient = instruction.gradient(0))
    toLevels_ |= derivativesIn(traceOf(gradient)) | derivativesIn(traceOf(instruction.gradient(1)));

  // The test for a copy takes derivatives. Inside a branch, only a sample with an implicit level is sure to have them.
  const bool hasDerivatives = !isBranchedAround || instruction.is(Op::OpImageSampleImplicitLod);
  const bool isLinear = (coordinate.linear() & kXy) == kXy && !coordinate.marks.any(kXy).has(Mark::Remainder);
  return taps_.read(use, texture, coordinate, hasFragments_ && hasDerivatives && isLinear);
}

void Meanings::storeOutput(as::Store store, const Trace& value) {
  const LaneMask moved = value.marks.with(Mark::Shifted) | onBothAxes(value);
  note(store, as::Store::kValueWord, Operator::Add, value, value.linear() & moved & ~value.marks.with(Mark::Remainder));
}

void Meanings::writeDepth(const Trace& value) {
  toDistances_ |= derivativesIn(value);
  taps_.noteDetail();
}

/// The spots that find a texel, and each fract(x) whose floor(x) does, since that is the place in the same texel.
SpotBits Meanings::placesInTexels() const {
  Set<Recipe> split(module_.pool());
  for (const Candidate& candidate : candidates_)
    if (candidate.which == Operator::Floor && (candidate.bit & toTexels_) != 0) split.add(candidate.recipe);
  SpotBits spots = toTexels_;
  for (const Candidate& candidate : candidates_)
    if (candidate.which == Operator::Fract && split.has(candidate.recipe)) spots |= candidate.bit;
  return spots;
}

std::optional<Assumption> Meanings::assumptionAt(const Candidate& candidate, SpotBits inTexels) const {
  const auto goes = [&](SpotBits where) { return (where & candidate.bit) != 0; };
  const Operator which = candidate.which;
  if (which == Operator::Derivative) {
    // A derivative that also picks a mip level describes a surface's orientation, and should stay per host pixel.
    return goes(toDistances_ & ~toLevels_) ? std::optional(Assumption::Distance) : std::nullopt;
  }
  if (which == Operator::Add) return Assumption::Numbering;
  const bool isRemainder = which == Operator::Mask || which == Operator::Modulo || which == Operator::Fract;
  if (isRemainder && goes(besideDerivatives_) && candidate.marks.hasAny(kCountsPixels)) return Assumption::Parity;
  if (candidate.marks.has(Mark::Whole) || (candidate.from & besideDerivatives_) != 0) return std::nullopt;
  // The integer part and the remainder of a place in a texture must keep fitting each other, so neither may be moved
  // alone.
  if (((candidate.bit | candidate.from) & inTexels & ~kOfDerivatives) != 0) {
    const bool isNudged = which == Operator::Floor && goes(toFetches_) && !candidate.marks.has(Mark::Remainder);
    return isNudged ? std::optional(Assumption::Nudged) : std::nullopt;
  }
  if (which == Operator::Equal) return Assumption::Exact;
  return which == Operator::Floor && !goes(toRemainders_) ? Assumption::Numbering : Assumption::Pattern;
}

/// If only fract(x) moved to the pixel's centre, it would no longer be the place in the texel that floor(x) names.
void Meanings::pairFloors(Grid& grid, const Map<Recipe, uint32_t>& movedFracts) const {
  if (movedFracts.empty()) return;
  Map<Offset, uint32_t> spotAt(module_.pool());
  for (const uint32_t index : llvm::seq(0U, grid.spots.size())) spotAt[grid.spots[index].instruction.offset()] = index;
  for (const Floor& floor : floors_) {
    const auto lanes = movedFracts.find(floor.recipe);
    if (!lanes) continue;
    const Spot paired{floor.instruction, floor.word, Assumption::Pattern, Flags<uint32_t>::fromBits(*lanes), true};
    if (const auto known = spotAt.find(floor.instruction.offset())) {
      grid.spots[*known] = paired;
    } else {
      grid.spots.push(paired);
    }
  }
}

void Meanings::report(Grid& grid) const {
  grid.takesSteppedDerivative = takesSteppedDerivative_;
  // In a filter written by hand, each floor and remainder finds a texel or weights one, and must be left alone.
  const bool filters = taps_.filtersByHand();
  const SpotBits inTexels = placesInTexels();
  Map<Recipe, uint32_t> movedFracts(module_.pool());  // to the bits of their lanes
  for (const Candidate& candidate : candidates_) {
    const auto assumption = assumptionAt(candidate, inTexels);
    const bool mayBeInFilter = assumption == Assumption::Nudged ||
                               (assumption == Assumption::Pattern && (candidate.bit & taps_.weights()) != 0);
    if (!assumption || (filters && mayBeInFilter)) continue;
    grid.spots.push(candidate.spot);
    grid.spots.back().assumption = *assumption;
    if (assumption == Assumption::Pattern && candidate.which == Operator::Fract)
      movedFracts[candidate.recipe] |= candidate.spot.lanes.bits();
  }
  pairFloors(grid, movedFracts);
  taps_.report(grid,
               std::ranges::any_of(grid.spots, [](const Spot& spot) { return spot.assumption == Assumption::Parity; }));
}

}  // namespace renderscale::passes

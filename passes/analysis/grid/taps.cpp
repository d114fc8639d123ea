#include "passes/analysis/grid/taps.hpp"

#include <algorithm>
#include <cmath>

#include <llvm/ADT/Sequence.h>

namespace renderscale::passes {
namespace {

// If one tap has more than this share of the weight, its detail shows through, and the filter is not a blur. The kernel
// (1, 2, 1) is still a blur, since its middle tap has half.
constexpr float kDominant = 0.55F;
// A shader that reads more textures than this combines materials or lights, and copies none.
constexpr uint32_t kMaxCopiedTextures = 4;

/// Whether the weights join two bytes into one value, as in low + 256 * high.
bool areBytes(const Trace& high, const Trace& low) {
  return !high.has(Mark::Summed) && std::abs(high.largest - 255.5F * low.largest) <= 0.51F * low.largest;
}

void scale(Trace& value, double factor) {
  value.total *= static_cast<float>(std::abs(factor));
  value.largest *= static_cast<float>(std::abs(factor));
  if (factor < 0) value.marks.add(Mark::Negative);
}

}  // namespace

Taps::Taps(const Images& images)
    : images_(images), groups_(images.uses.pool()), uses_(images.uses.pool(), images.uses.size()) {}

/// There are few bits, so after kTapsPerTexture taps, a texture reuses the bits of its earlier ones in turn.
TapBits Taps::tapAt(Group& group, Recipe place) {
  for (const uint32_t known : llvm::seq(0U, std::min(group.reads, kTapsPerTexture))) {
    if (group.places[known] == place) return group.bits[known];
  }
  const uint32_t turn = group.reads++ % kTapsPerTexture;
  group.places[turn] = place;
  if (group.bits[turn] == 0) group.bits[turn] = std::exchange(next_, next_ << 1);
  group.taps |= group.bits[turn];
  if (group.reads > 1) several_ |= group.taps;
  return group.bits[turn];
}

Trace Taps::read(uint32_t use, Recipe texture, const Trace& coordinate, bool mayCopy) {
  const ImageUse& read = images_.uses[use];
  const ImageInstruction instruction = read.instruction;
  Group* group = std::ranges::find_if(groups_, [&](const Group& other) { return other.texture == texture; });
  if (group == groups_.end()) {
    if (next_ == 0) return {.marks = LaneMarks({Mark::Texel, Mark::Sharp})};
    groups_.push({texture});
    group = &groups_.back();
  }
  const Marks marks = coordinate.marks.any(kXy);
  const Id offset = instruction.texelOffset();
  // Reads of different layers at one place count as one tap, as different levels and samples do.
  const bool mayMove = !read.imageType.isLayered() || marks.has(Mark::Shifted);
  const Recipe place = combine(mayMove ? coordinate.recipe : 0, offset);
  const TapBits tap = tapAt(*group, place);

  const bool isRegular = !marks.has(Mark::Texel) || instruction.compares() || offset != 0;
  if (isRegular && marks.hasAny(kVarying)) regular_ |= tap;
  if (read.is(ImageAction::Gather)) gathers_ |= tap;
  uses_[use].taps |= tap;
  uses_[use].mayNotCopy |= !mayCopy;
  return {.marks = LaneMarks(Mark::Texel), .taps = tap, .recipe = combine(texture, place), .total = 1, .largest = 1};
}

void Taps::readShared(Trace& stored, Recipe place) {
  for (Group& group : groups_) {
    const TapBits before = stored.taps & group.taps;
    if (before == 0) continue;
    const TapBits tap = tapAt(group, place);
    stored.taps = (stored.taps & ~before) | tap;
    if ((regular_ & before) != 0) regular_ |= tap;
  }
}

TapBits Taps::differing(const Trace& a, const Trace& b) const {
  if (a.taps == 0 || b.taps == 0 || ((a.taps | b.taps) & (several_ | gathers_)) == 0) return 0;
  constexpr Marks kOfTaps{Mark::Texel, Mark::Compared};
  if (!a.has(kOfTaps) || !b.has(kOfTaps)) return 0;
  // The four lanes of a gather share a bit.
  TapBits taps = a.recipe != b.recipe ? a.taps & b.taps & gathers_ : 0;
  for (const Group& group : groups_) {
    const TapBits first = a.taps & group.taps;
    const TapBits second = b.taps & group.taps;
    if (first != 0 && second != 0 && first != second) taps |= group.taps;
  }
  return taps;
}

/// The outcome of a comparison also holds the taps of the depth that it compared with. A shadow filter weights those
/// too, but has the same ones in each of its terms.
TapBits Taps::filteredIn(const Trace& a, const Trace& b) const {
  TapBits taps = 0;
  for (const Group& group : groups_)
    if ((group.taps & ((a.taps ^ b.taps) | gathers_) & multiplied_) != 0) taps |= group.taps;
  return taps;
}

void Taps::add(Trace& result, const Trace& a, const Trace& b, bool subtracts) {
  const TapBits taps = differing(a, b);
  if (taps == 0) return;
  summed_ |= taps;
  if (areBytes(a, b) || areBytes(b, a)) unpacked_ |= taps;
  if (result.has(Mark::Weighted))
    weighted_ |= result.taps & (result.has(Mark::Compared) ? filteredIn(a, b) & taps : taps);
  result.marks.add(Mark::Summed | when(subtracts, Mark::Negative));
  result.total = a.total + b.total;
  result.largest = std::max(a.largest, b.largest);
}

void Taps::multiply(Trace& result, const Trace& texels, const Trace& by, std::optional<double> constant) {
  if (texels.taps == 0 || !texels.has({Mark::Texel, Mark::Compared})) return;
  if (by.has(Mark::Remainder) && !texels.has(Mark::Remainder)) {
    result.marks.remove(Mark::Remainder);
    result.marks.add(Mark::Weighted);
    multiplied_ |= texels.taps;
    weighted_ |= texels.taps & gathers_;
    weights_ |= by.spots;
  }
  // An unknown factor on a sum is most often a strength below 1, so guess a half. On a single tap, guess 1.
  if (by.taps == 0) scale(result, constant.value_or(texels.has(Mark::Summed) ? 0.5 : 1));
}

void Taps::mix(Trace& result, const Trace& a, const Trace& b, const Trace& factor, std::optional<double> constant) {
  Trace first = a;
  Trace second = b;
  multiply(first, a, factor, 1 - constant.value_or(0.5));
  multiply(second, b, factor, constant.value_or(0.5));
  const bool isWeighted = first.has(Mark::Weighted) || second.has(Mark::Weighted);
  if (isWeighted) result.marks.remove(Mark::Remainder);
  result.marks |= first.marks;
  result.marks |= second.marks;
  add(result, first, second, false);
  // This is depth of field: it fades between a blur and one tap, so some of the picture is sharp.
  const bool fadesToOneTap = !constant && a.has(Mark::Summed) != b.has(Mark::Summed) && differing(a, b) != 0;
  if (fadesToOneTap) result.marks.add(Mark::Sharp);
}

void Taps::pick(Trace& result, const Trace& a, const Trace& b) const {
  if (differing(a, b) != 0) result.marks.add(Mark::Sharp);
}

void Taps::bend(Trace& result) {
  if (!result.has(Mark::Negative) || !result.has(Mark::Summed)) return result.marks.remove(Mark::Negative);
  result.marks.remove({Mark::Negative, Mark::Summed});
  result.taps = 0;
}

void Taps::write(const Trace& value) {
  written_ |= value.taps;
  const bool blurs =
      value.has(Mark::Summed) && !value.has({Mark::Negative, Mark::Sharp}) && value.largest <= kDominant * value.total;
  hasDetail_ |= value.has(kPosition) || (value.has(Mark::Texel) && !blurs);
  for (const Group& group : groups_) {
    const TapBits taps = value.taps & group.taps & summed_;
    const bool isSeveral = std::popcount(taps) > 1 || (taps & gathers_) != 0;
    if (blurs && isSeveral && (taps & ~regular_) == 0) blurred_ |= group.taps;
  }
}

void Taps::report(Grid& grid, bool hasParity) const {
  const TapBits inQuads = hasParity ? inQuads_ : 0;
  const TapBits blurred = (blurred_ & ~weighted_) | inQuads;
  TapBits copied = 0;
  for (const Group& group : groups_) {
    if (!lights_ && groups_.size() <= kMaxCopiedTextures && group.reads <= 2) copied |= group.taps & ~summed_;
  }
  for (const uint32_t index : llvm::seq(0U, uses_.size())) {
    const auto [taps, mayNotCopy] = uses_[index];
    grid.fates[index] = when((taps & copied) != 0 && !mayNotCopy, Fate::Copied) |
                        when((taps & weighted_) != 0, Fate::Weighted) | when((taps & unpacked_) != 0, Fate::Unpacked) |
                        when((taps & blurred) != 0, Fate::Blurred);
  }
  grid.lightsSurface = lights_;
  // An average over the quad is right only on a native target, since only that has native quads.
  grid.onlyBlurs = inQuads != 0 || (blurred != 0 && !hasDetail_ && (written_ & ~blurred) == 0);
}

}  // namespace renderscale::passes

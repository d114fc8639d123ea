// Where one texel maps to one pixel, as for sprites and copies, an offset of less than half a texel doesn't show at
// scale 1, and nothing beyond the outermost texel centres is read. Host pixels lie further out, and would drift and
// bleed. Only the derivatives can tell such a mapping, so the shader tests for it.
#include <algorithm>
#include <cmath>

#include <llvm/ADT/Sequence.h>

#include "passes/emit/texels.hpp"
#include "passes/phases/slopes.hpp"
#include "passes/rewrite/rewrites.hpp"

namespace renderscale::passes {
namespace {

// How far a native pixel's step may be from one texel. A quad that screen_edge has stretched is still within it.
constexpr double kTolerance = 1.0 / 50;
constexpr double kNoTolerance = 1e-6;
// Nearer than this to the corner of a texel, the shader wants a blend of two, as a filter does.
constexpr double kLargestNudge = 0.4965;
// From here on, the nudge is most likely what screen_edge has moved.
constexpr double kNudgeOfSnapping = 0.48;
// Each element of an array would need an entry.
constexpr uint32_t kMaxElements = 16;

struct Sample {
  Value uv;
  Value alongX;  ///< how uv changes from this pixel to the next
  Value alongY;
  Value texels;  ///< the texture's native size
  Value scale;   ///< the texture's
};

/// Where to sample if one texel maps to one native pixel, and otherwise `uv`. A native texture is read where the native
/// pixel read it, before any snapping. A scaled one has detail to show, so it loses only the nudge.
Value placeIfCopy(Rewriter& rewriter, const Sample& sample, Value tolerance) {
  const auto& [uv, alongX, alongY, texels, scale] = sample;
  const Value pixels = rewriter.table.targetScale();
  const Value across = named("across", alongX * pixels[0]);
  const Value down = named("down", alongY * pixels[1]);
  const Value wide = abs(across);
  const Value isCopy = all(less(abs((wide + abs(down)) * texels - 1), tolerance));

  const Value toCentre = named("toCentre", 0.5 - rewriter.pixel.phase());
  const Value halfWay = uv + across * toCentre[0];
  const Value centre = named("centre", halfWay + down * toCentre[1]);
  const Value nudge = named("nudge", fract(centre * texels) - 0.5);
  const Value isNative = named("isNative", equal(scale, 1));
  const Value place = named("place", select(isNative, centre, uv));
  const Value unnudged = place - nudge / texels;
  const Value least = select(isNative, kNudgeOfSnapping, 0);
  const Value amount = named("amount", abs(nudge));
  const Value isNudge = equal(clamp(amount, least, kLargestNudge), amount);
  return select(isCopy, select(isNudge, unnudged, place), uv);
}

void alignSample(Rewriter& rewriter, const Site& site) {
  const ImageUse& use = rewriter.useAt(site);
  Builder& builder = rewriter.builder;
  const Value coordinate = rewriter.coordinate(use);
  const Value given = coordinate.xy();
  const Value divisor = use.instruction.projects() ? coordinate[2] : Value();
  const Value xy = divisor ? given / divisor : given;
  const Shape sizes = kInt.times(use.imageType.isLayered() ? 3 : 2);
  const Id image = rewriter.imageOf(use);
  const Value size = builder.compute(Op::OpImageQuerySizeLod, sizes, {image, builder.constant(kInt, 0).id}).xy();
  const Value entry = rewriter.entryOf(use);
  const auto body = [&](llvm::ArrayRef<Value> in) {
    // Derivatives are not allowed inside a branch.
    const Value alongX = named("alongX", derivative(in[0], 0));
    const Value alongY = named("alongY", derivative(in[0], 1));
    // A fraction in the entry's z marks a smooth texture, which needs no test. Nor does any texture at scale 1.
    const Value unless = fract(in[2][2]) * 128;
    const Value tolerance = named("tolerance", rewriter.pixel.toleranceIfEnlarged(kTolerance) - unless);
    return builder.choose(rewriter.pixel.perPixel(less(tolerance, kNoTolerance)), in[0], [&] {
      const Value scale = in[2].xy();
      return placeIfCopy(rewriter, {in[0], alongX, alongY, named("texels", toFloat(in[1]) / scale), scale}, tolerance);
    });
  };
  const Value aligned = builder.call("rs_copyAt", kVec2, {{"uv", xy}, {"size", size}, {"entry", entry}}, body);
  if (!divisor) return rewriter.setCoordinate(use, coordinate, aligned);
  const Value projected = aligned * divisor;
  rewriter.setCoordinate(use, coordinate, select(equal(aligned, xy), given, projected));
}

bool mayCopy(const Findings& findings, uint32_t index, const ImageUse& use) {
  const ImageInstruction sample = use.instruction;
  if (!findings.grid.fates[index].has(Fate::Copied) || !use.is(ImageAction::Sample) || use.isUnnormalized() ||
      sample.compares() || sample.gradient(0) != 0 || sample.optional(ImageOperand::Bias) != 0 ||
      !use.origins.isOne()) {
    return false;
  }
  const Descriptor& descriptor = findings.images.descriptors[use.origins.descriptor];
  // A table in the caller's memory, or with the caller's slots, may have no room for one more entry.
  const Options& options = findings.shader.options;
  const bool isOurs = options.slots.empty() && (std::holds_alternative<DefaultTable>(options.table) ||
                                                std::holds_alternative<TableAtBinding>(options.table));
  const auto isIts = [&](const Slot& slot) { return slot.binding == descriptor.binding; };
  return within(descriptor.count, 1U, kMaxElements) && (isOurs || std::ranges::any_of(options.slots, isIts));
}

enum class Nudge : uint8_t { None, Certain, IfCopy };

/// Of a value that is made whole for a fetch, as in ivec2(gl_FragCoord.xy + 0.45).
Nudge nudgeOf(const Findings& findings, const Spot& spot, uint32_t lane) {
  const auto slopes = slopesOf(findings.coordinates, findings.coordinates.nodeAt(spot, lane));
  const GLSLstd450 opcode = findings.shader.module.glslOpcode(spot.instruction);
  if (!slopes || !slopes->axis() || opcode == GLSLstd450Ceil) return Nudge::None;
  const bool rounds = operatorOf(findings.shader.module, spot.instruction) == Operator::Round;
  if (std::remainder(slopes->offset + (rounds ? 0.5 : 0), 1) == 0) return Nudge::None;
  if (slopes->steepest() == 1) return Nudge::Certain;
  // With many fetches, an offset that is not known is most likely one of whole texels.
  const bool isFilter = std::isnan(slopes->offset) && findings.images.uses.size() > 4;
  return std::isnan(slopes->steepest()) && !isFilter ? Nudge::IfCopy : Nudge::None;
}

Flags<uint32_t> nudgedLanes(const Findings& findings, const Spot& spot, Flags<Nudge> nudges) {
  Flags<uint32_t> lanes;
  for (const uint32_t lane : lanesOf(findings.shader.module, spot))
    lanes |= when(nudges.has(nudgeOf(findings, spot, lane)), lane);
  return lanes;
}

/// Puts the value at the middle of the texel that the native pixel got, plus this pixel's way from its centre.
void alignFetch(Rewriter& rewriter, const Site& site) {
  const Spot& spot = rewriter.findings.grid.spots[site.index];
  const Flags<uint32_t> lanes = nudgedLanes(rewriter.findings, spot, {Nudge::Certain, Nudge::IfCopy});
  const Value value = rewriter.operand(spot.instruction, spot.word);
  const Value centre = rewriter.centres.moved(spot.instruction, spot.instruction[spot.word], value, lanes);
  const bool inDoubt = !nudgedLanes(rewriter.findings, spot, Nudge::IfCopy).empty();
  const bool rounds = operatorOf(rewriter.module, spot.instruction) == Operator::Round;
  const Value middle = rounds ? round(centre) : floor(inDoubt ? centre + kSamplerRounding : centre) + 0.5;
  Value aligned = middle + (value - centre);
  if (inDoubt) {
    const Value width = rewriter.builder.compute(Op::OpFwidth, value.shape, value.id);
    const Value error = abs(width * rewriter.table.targetScale()[0] - 1);
    aligned = select(less(error, rewriter.pixel.toleranceIfEnlarged(kTolerance)), aligned, value);
  }
  std::array<Value, 4> parts{};
  for (const uint32_t lane : llvm::seq<uint32_t>(0, value.shape.lanes))
    parts[lane] = (lanes.has(lane) ? aligned : value)[lane];
  rewriter.setOperand(spot.instruction, spot.word, join({parts.data(), value.shape.lanes}));
}

}  // namespace

void planTexelCopy(const Findings& findings, Plan& plan) {
  if (!findings.mayRunScaled()) return;
  forEachScaledUse(findings, [&](uint32_t index, const ImageUse& use) {
    if (mayCopy(findings, index, use)) plan.add({use.instruction, alignSample, index, false, true, true});
  });
  if (!findings.shader.wants(Feature::FragCoord)) return;
  forEachSpot(findings, Assumption::Nudged, [&](uint32_t index, const Spot& spot) {
    if (!nudgedLanes(findings, spot, {Nudge::Certain, Nudge::IfCopy}).empty())
      plan.add({spot.instruction, alignFetch, index});
  });
}

}  // namespace renderscale::passes

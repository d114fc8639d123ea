// A store must write each host texel that its native texel owns, exactly once. The invocations that stand for one
// native pixel share that work: at scale 2 there are four, and each writes one host texel.
#include <llvm/ADT/Sequence.h>

#include "passes/emit/texels.hpp"
#include "passes/phases/mirrors.hpp"
#include "passes/plan/copies.hpp"
#include "passes/rewrite/rewrites.hpp"

namespace renderscale::passes {
namespace {

/// The range of host texels whose centres lie between two positions, which are in native texels.
Value texelsBetween(Value low, Value high, Value scale) {
  return join({firstOwnedTexel(low, scale), firstOwnedTexel(high, scale)});
}

/// The host texels under this host pixel. That is just the pixel itself, unless the image's scale differs from the
/// pass's.
Value texelsOfPixel(Rewriter& rewriter, Value scale) {
  const Value ratio = scale / rewriter.pixel.gridScale();
  const Value pixel = toFloat(rewriter.pixel.load(Pixel::Part::HostPosition));
  return texelsBetween(pixel, pixel + 1, ratio);
}

/// The same for a coordinate that is moved or mirrored. If its factor turns out not to be 1 or -1, the whole native
/// texel is written.
Value texelsOfMirror(Rewriter& rewriter, Value coordinate, Position position, Value scale) {
  const Coordinates& coordinates = rewriter.findings.coordinates;
  std::array<Value, 2> texels{};
  std::array<Value, 2> factors{};
  for (const uint32_t axis : {0U, 1U}) {
    const Mirror mirror = mirrorOf(coordinates, position[axis], axis).value_or(Mirror());
    factors[axis] = rewriter.builder.constant(kFloat, mirror.isNegated ? -1 : 1);
    if (mirror.product != Flow::kUndefined)
      factors[axis] = factors[axis] * toFloat(rewriter.phases.operand(mirror.product, mirror.uniform));
    texels[axis] = toFloat(coordinate[axis]);
    if (mirror.floor == Flow::kUndefined) continue;
    const as::Operation whole = instructionOf(coordinates.flow, mirror.floor);
    const Lane lane = operandOf(coordinates.flow, mirror.floor, 0);
    const Value centre =
        rewriter.centres.moved(whole, lane.id, rewriter.builder.import(lane.id), lane.index)[lane.index];
    texels[axis] = rewriter.module.glslOpcode(whole) == GLSLstd450Floor ? floor(centre) : toFloat(toInt(centre));
  }
  const Value factor = join(factors);
  const Value isRigid = equal(abs(factor), 1);
  const Value middle = join(texels) + 0.5;
  const Value centre = middle - select(isRigid, factor * rewriter.pixel.load(Pixel::Part::ToCentre), 0);
  const Value half = select(isRigid, 0.5 / rewriter.table.targetScale(), 0.5);
  const Value low = centre - half;
  return texelsBetween(low, centre + half, scale);
}

/// The copies of a group read different host texels, so they may disagree on a position that comes from an image. In
/// that case the first copy writes the whole native texel, and the others write nothing.
Value unlessFromImage(Rewriter& rewriter, Value isFromImage, Value texel, Value scale, Value share) {
  const Value all = texelsBetween(texel, texel + 1, scale);
  return select(isFromImage, select(rewriter.pixel.isFirstCopy(), all, 0), share);
}

/// For a dispatch that has exactly one invocation for each host texel of this image.
void storeAtOwnTexel(Rewriter& rewriter, const Site& site) {
  const ImageUse& use = rewriter.useAt(site);
  const Value coordinate = rewriter.coordinate(use);
  rewriter.setCoordinate(use, coordinate, rewriter.pixel.load(Pixel::Part::HostPosition));
}

void storeByCall(Rewriter& rewriter, const Site& site) {
  const Findings& findings = rewriter.findings;
  const ImageUse& use = rewriter.useAt(site);
  const Position position = findings.coordinates.position[site.index];
  const Value coordinate = rewriter.coordinate(use);
  const Value scale = rewriter.scaleOf(use);
  bool atMostOne = false;
  Value texels;
  if (findings.scaling.dispatch == Dispatch::Replicated) {
    const Value texel = toFloat(coordinate.xy());
    const Value isFromImage = rewriter.phases.isFromImage(position);
    atMostOne = findings.scaling.onlyTarget && !isFromImage;
    texels = texelsOfCopy(rewriter, texel, position, scale, !atMostOne);
    if (isFromImage) texels = unlessFromImage(rewriter, isFromImage, texel, scale, texels);
  } else if (findings.coordinates.isOwnPosition(site.index)) {
    texels = texelsOfPixel(rewriter, scale);
  } else {
    texels = texelsOfMirror(rewriter, coordinate, position, scale);
  }

  rewriter.changes.drop(use.instruction);
  if (use.origins.isOne()) return rewriter.stores.call(use, use.origins.descriptor, texels, coordinate, atMostOne);
  const Value chosen = rewriter.descriptors.descriptor(use);
  for (const uint32_t index : llvm::seq(0U, findings.images.descriptors.size())) {
    const Descriptor& descriptor = findings.images.descriptors[index];
    if (!descriptor.usage.has(Usage::Write) || descriptor.imageType.offset() != use.imageType.offset()) continue;
    rewriter.stores.call(use, index, select(equal(chosen, index), texels, 0), coordinate, atMostOne);
  }
}

}  // namespace

void planImageStore(const Findings& findings, Plan& plan) {
  const Scaling& scaling = findings.scaling;
  if (scaling.storeReason) return;
  const bool isOwnTexel = scaling.dispatch == Dispatch::Scaled && scaling.onlyTarget;
  forEachScaledUse(findings, [&](uint32_t index, const ImageUse& use) {
    if (use.is(ImageAction::Write)) plan.addUse(index, isOwnTexel ? storeAtOwnTexel : storeByCall);
  });
}

}  // namespace renderscale::passes

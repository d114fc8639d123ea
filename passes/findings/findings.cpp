#include "passes/findings/findings.hpp"

#include <algorithm>

#include <llvm/ADT/Sequence.h>

namespace renderscale::passes {
namespace {

Coordinates traceWhatHasPhases(const Shader& shader, const Images& images, const Grid& grid) {
  const bool kernelStores =
      shader.stages.has(Stage::Compute) &&
      std::ranges::any_of(images.uses, [&](const ImageUse& use) { return isScalableStore(shader, use); });
  return traceCoordinates(shader, images, grid, [&](uint32_t index) {
    const ImageUse& use = images.uses[index];
    if (!use.isFlat() || use.exempt) return false;
    if (use.is(ImageAction::Sample))
      return kernelStores || (grid.fates[index].has(Fate::Unpacked) && !grid.fates[index].has(Fate::Weighted));
    if (use.is(ImageAction::Gather)) {
      return kernelStores || (shader.stages == Stage::Fragment && !grid.fates[index].has(Fate::Weighted));
    }
    return (kernelStores || shader.stages.has(Stage::Fragment)) && (use.readsTexel() || use.is(ImageAction::Write));
  });
}

Vector<std::optional<Reason>> reasonsOf(const Shader& shader, const Images& images, const Scaling& scaling) {
  Vector<std::optional<Reason>> reasons(shader.module.pool());
  Set<Binding> keptNative(shader.module.pool());
  const auto stores = [&](const ImageUse& use) { return isScalableStore(shader, use); };
  if (scaling.storeReason && std::ranges::any_of(images.uses, stores)) {
    const auto stored = images.perDescriptor<int>([&](uint32_t use) { return stores(images.uses[use]); });
    for (const uint32_t index : llvm::seq(0U, stored.size())) {
      if (stored[index] != 0) keptNative.add(images.descriptors[index].binding);
    }
  }
  for (const Descriptor& descriptor : images.descriptors) {
    const bool isKept = !descriptor.reason && !descriptor.exempt && keptNative.has(descriptor.binding);
    reasons.push(isKept ? scaling.storeReason : descriptor.reason);
  }
  return reasons;
}

}  // namespace

Findings::Findings(const Shader& source)
    : shader(source),
      images(findImages(shader)),
      grid(findGrid(shader, images)),
      coordinates(traceWhatHasPhases(shader, images, grid)),
      effects(findSideEffects(shader)),
      scaling(chooseScaling(shader, images, grid, coordinates, effects)),
      reasons(reasonsOf(shader, images, scaling)) {}

bool Findings::isScaled(const ImageUse& use) const {
  if (!use.isFlat() || use.exempt) return false;
  return use.origins.isOne() ? isScaled(use.origins.descriptor)
                             : use.origins.descriptor == Origins::kSeveral && !images.hasUnknownImage;
}

}  // namespace renderscale::passes

#include "passes/analysis/plan.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include "passes/analysis/hand_filtering.hpp"

namespace renderscale::passes {
namespace {

Flags<Feature> when(bool condition, Feature feature) { return condition ? feature : Flags<Feature>(); }

Coordinates traceWhatHasPhases(const Shader& shader, const Textures& textures) {
  const bool kernelStores = shader.stages.has(Stage::Compute) && llvm::any_of(textures.uses, [&](const ImageUse& use) {
                              return isScalableStore(shader, use);
                            });
  return traceCoordinates(shader, textures, [&](const ImageUse& use) {
    if (!use.isFlat() || use.exempt) return false;
    if (use.samples()) return kernelStores;
    return (kernelStores || shader.stages.has(Stage::Fragment)) && (use.readsTexel() || use.is(ImageAction::Write));
  });
}

void keepStoredImagesNative(const Shader& shader, Textures& textures, Reason reason) {
  Map stored(shader.module.pool());
  textures.forEachReaching([&](size_t index) { return isScalableStore(shader, textures.uses[index]); },
                           [&](const Descriptor& descriptor) { stored[keyOf(descriptor.binding)] = 1; });
  if (stored.empty()) return;
  for (Descriptor& descriptor : textures.descriptors) {
    if (descriptor.isScaled() && stored.find(keyOf(descriptor.binding))) descriptor.reason = reason;
  }
}

/// The rewrites that depend on the scale of the use's own texture.
Flags<Feature> rewritesForScale(const Plan& plan, const ImageUse& use, bool handFiltered) {
  const Textures& textures = plan.textures;
  const bool isScaled = use.origins.isOne() ? textures.descriptors[use.origins.texture].isScaled()
                                            : use.origins.texture == Origins::kSeveral && !textures.hasUnknownImage;
  if (!isScaled || !use.isFlat() || use.exempt) return {};
  switch (use.instruction.action()) {
    case ImageAction::Fetch:
    case ImageAction::Read: return Feature::TexelFetch;
    case ImageAction::QuerySize: return Feature::SizeQuery;
    case ImageAction::Write: return when(!plan.resolution.storeReason, Feature::ImageStore);
    case ImageAction::TexelPointer: return {};
    case ImageAction::Sample:
    case ImageAction::Gather: break;
  }
  return when(use.usage.has(Usage::Offset), Feature::SampleOffset) | when(use.isUnnormalized(), Feature::Unnormalized) |
         when(handFiltered, Feature::Gather);
}

void planImageRewrites(const Shader& shader, Plan& plan) {
  Textures& textures = plan.textures;
  if (textures.uses.empty()) return;
  const Vector<bool> handFiltered = findHandFilteredGathers(shader, textures);
  for (const uint32_t index : llvm::seq(0U, textures.uses.size())) {
    Flags<Feature> rewrites;
    for (const Feature feature : rewritesForScale(plan, textures.uses[index], handFiltered[index])) {
      rewrites |= when(shader.wants(feature), feature);
    }
    plan.rewrites.push(rewrites);
  }
  textures.forEachReaching([&](size_t index) { return !plan.rewrites[index].empty(); },
                           [](Descriptor& descriptor) {
                             if (descriptor.isScaled()) descriptor.slot = 0;
                           });
  for (const uint32_t index : llvm::seq(0U, textures.uses.size())) {
    if (plan.resolution.dispatch != Dispatch::Native && textures.uses[index].samples() && !handFiltered[index]) {
      const auto [x, y] = plan.coordinates.position[index];
      plan.rewrites[index] |=
          when((plan.coordinates.facts[x] | plan.coordinates.facts[y]).has(Fact::FromInvocation), Feature::Dispatch);
    }
    plan.features |= plan.rewrites[index];
  }
}

void planBuiltInRewrites(const Shader& shader, Plan& plan) {
  Flags<BuiltIn> wanted;
  if (shader.wants(Feature::FragCoord) && shader.stages.has(Stage::Fragment)) wanted |= BuiltIn::FragCoord;
  if (shader.wants(Feature::PointSize)) wanted |= BuiltIn::PointSize;
  if (plan.resolution.dispatch != Dispatch::Native) {
    wanted |= kKernelIds;
    plan.features |= Feature::Dispatch;
  }
  plan.builtIns = findBuiltInAccesses(shader, wanted);
  for (const BuiltInAccess& access : plan.builtIns) {
    plan.features |= when(access.builtIns.has(BuiltIn::FragCoord), Feature::FragCoord) |
                     when(access.builtIns.has(BuiltIn::PointSize), Feature::PointSize);
  }
}

}  // namespace

Plan::Plan(const Shader& shader)
    : textures(findTextures(shader)),
      coordinates(traceWhatHasPhases(shader, textures)),
      effects(findSideEffects(shader)),
      resolution(chooseResolution(shader, textures, coordinates, effects)),
      builtIns(shader.module.pool()),
      rewrites(shader.module.pool()),
      hasPixels(shader.stages.has(Stage::Fragment) || resolution.dispatch != Dispatch::Native) {
  if (resolution.storeReason) keepStoredImagesNative(shader, textures, *resolution.storeReason);
  planImageRewrites(shader, *this);
  planBuiltInRewrites(shader, *this);
}

}  // namespace renderscale::passes

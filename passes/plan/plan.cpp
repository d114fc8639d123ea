#include "passes/plan/plan.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace renderscale::passes {

Plan::Plan(const Findings& findings)
    : findings_(findings),
      sites_(findings.shader.module.pool()),
      featuresOfUse_(findings.shader.module.pool(), findings.images.uses.size()) {}

void Plan::add(Site site) {
  assert((site.isImageUse || !site.needsEntry) && "only an image use has a texture");
  site.feature = feature_;
  sites_.push(site);
  features_ |= feature_;
  if (site.isImageUse) featuresOfUse_[site.index] |= feature_;
}

void Plan::addUse(uint32_t use, void (*apply)(Rewriter&, const Site&)) {
  add({findings_.images.uses[use].instruction, apply, use, true, true, true});
}

void Plan::remove(Flags<Feature> features) {
  const Site* end = llvm::remove_if(sites_, [&](const Site& site) { return features.has(site.feature); });
  sites_.truncate(static_cast<size_t>(end - sites_.begin()));
  features_ = features_.without(features);
  for (Flags<Feature>& ofUse : featuresOfUse_) ofUse = ofUse.without(features);
}

Vector<bool> Plan::needsEntry() const {
  Vector<bool> ofUse(sites_.pool(), featuresOfUse_.size());
  for (const Site& site : sites_) {
    if (site.needsEntry) ofUse[site.index] = true;
  }
  const auto reached = findings_.images.perDescriptor<int>([&](uint32_t use) { return ofUse[use]; });
  Vector<bool> needs(sites_.pool());
  for (const uint32_t index : llvm::seq(0U, reached.size()))
    needs.push(reached[index] != 0 && findings_.isScaled(index));
  return needs;
}

}  // namespace renderscale::passes

// What the rewrites of samples and gathers share.
#pragma once

#include "passes/plan/rewriter.hpp"

namespace renderscale::passes {

/// The integer level nearest to the one that the sampler picks. It is empty for the base level.
Value sampledLevel(Rewriter& rewriter, const ImageUse& use);

/// The offset of a sample, or of one of a gather's four texels; empty if there is none.
Value offsetOf(Rewriter& rewriter, const ImageUse& use, uint32_t component);

/// Replaces a gather with four gathers. Each component of the result comes from the gather at the coordinate that
/// `placeOf` gives for that component.
void gatherEachComponent(Rewriter& rewriter, const ImageUse& use, llvm::function_ref<Value(uint32_t)> placeOf);

}  // namespace renderscale::passes

// What the rewrites of samples and gathers share.
#pragma once

#include "passes/plan/rewriter.hpp"

namespace renderscale::passes {

/// The level nearest to the one that the sampler picks; empty for the base.
Value sampledLevel(Rewriter& rewriter, const ImageUse& use);

/// The offset of a sample, or of one of a gather's four texels; empty if there is none.
Value offsetOf(Rewriter& rewriter, const ImageUse& use, uint32_t component);

/// Replaces a gather by four, and takes each component from the one at the coordinate that `placeOf` gives for it.
void gatherEachComponent(Rewriter& rewriter, const ImageUse& use, llvm::function_ref<Value(uint32_t)> placeOf);

}  // namespace renderscale::passes

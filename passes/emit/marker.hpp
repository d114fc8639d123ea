// Tells patched modules from others, so that none is scaled twice.
#pragma once

#include "ir/builder.hpp"

namespace renderscale::passes {

void markAsPatched(ir::Builder& builder);

/// The first instruction that shows the module to be patched; inert if there is none.
ir::Instruction findMarker(const ir::Module& module);

}  // namespace renderscale::passes

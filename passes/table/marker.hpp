// Tells patched modules from others, so that none is scaled twice.
#pragma once

#include "ir/builder.hpp"

namespace renderscale::passes {

void markAsPatched(ir::Builder& builder);

/// Where the module shows that it is patched, or 0.
ir::Offset findMarker(const ir::Module& module);

}  // namespace renderscale::passes

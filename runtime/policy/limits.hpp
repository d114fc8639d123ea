// How far the device and the memory budget let a pass go from native.
#pragma once

#include "runtime/policy/registry.hpp"

namespace renderscale::policy {

/// Unlimited if the targets and the viewport fit at the wanted scale. Limit::until is left for the caller.
Limit limitOf(Registry& registry, const PolicyOptions& options, std::span<const FamilyIndex> targets, Extent viewport,
              Scale wanted);

}  // namespace renderscale::policy

// How far the device and the memory budget let a pass go from native.
#pragma once

#include "runtime/policy/registry.hpp"

namespace renderscale::policy {

/// What grows with a pass besides its targets, in native units.
struct Reach {
  Extent viewport;
  Extent groups;

  friend bool operator==(Reach, Reach) = default;
};

/// Unlimited if the targets and the reach fit at the wanted scale. Limit::until is left for the caller.
Limit limitOf(Registry& registry, const PolicyOptions& options, std::span<const FamilyIndex> targets, Reach reach,
              Scale wanted);

}  // namespace renderscale::policy

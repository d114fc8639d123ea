// How far the device, the memory budget and the sizes of its targets let a pass go from native.
#pragma once

#include "runtime/policy/registry.hpp"

namespace renderscale::policy {

/// What limits a pass besides the families of its targets.
struct Reach {
  Extent viewport{};  ///< native
  Extent groups{};    ///< native
  Limit agreement{};  ///< see agreementOf()
};

/// A draw has one viewport, so its targets must have exactly one scale, or it would land beside its native texels in
/// some of them. Sides that differ, or are of different levels, have that only where none of them is rounded.
Limit agreementOf(Registry& registry, std::span<const Attachment> targets);

/// Its bounds last until the given frame. They leave the wanted scale as it is if all fits.
Limit limitOf(Registry& registry, const PolicyOptions& options, std::span<const FamilyIndex> targets,
              const Reach& reach, Scale wanted, Frame until);

}  // namespace renderscale::policy

// How far the device, the memory budget and the sizes of its targets let a pass go from native.
#pragma once

#include "runtime/policy/registry.hpp"

namespace renderscale::policy {

/// What limits a pass besides the families of its targets.
struct Footprint {
  Extent viewport{};  ///< native
  Extent groups{};    ///< native
  Agreement agreement{};
};

Agreement agreementOf(Registry& registry, std::span<const Attachment> targets);

/// What a pass needs for itself: a floor, a ceiling and an agreement, which leave the wanted scale as it is if all
/// fits. There are none if its targets agree only in a native pass.
std::optional<std::array<Bound, 3>> boundsOf(Registry& registry, const PolicyOptions& options,
                                             std::span<const FamilyIndex> targets, const Footprint& footprint,
                                             Scale wanted);

}  // namespace renderscale::policy

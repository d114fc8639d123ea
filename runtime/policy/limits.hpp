// Finds the scales that the device, the memory budget and the sizes of the targets allow a pass.
#pragma once

#include "runtime/policy/registry.hpp"

namespace renderscale::policy {

/// What limits a pass besides the families of its targets.
struct Footprint {
  Extent viewport{};  ///< the native size
  Extent groups{};    ///< the native counts
  Agreement agreement{};
};

Agreement agreementOf(Registry& registry, std::span<const Attachment> targets);

/// The pass's own bounds: a floor, a ceiling and an agreement. If the wanted scale fits, they leave it as it is.
/// Returns nothing if the targets can agree only by being native.
std::optional<std::array<Bound, 3>> boundsOf(Registry& registry, const PolicyOptions& options,
                                             std::span<const FamilyIndex> targets, const Footprint& footprint,
                                             Scale wanted);

}  // namespace renderscale::policy

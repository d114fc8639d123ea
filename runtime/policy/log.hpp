// Words what the policy chose and found, for PolicyOptions::log.
#pragma once

#include "runtime/policy/registry.hpp"

namespace renderscale::policy {

/// Once for each cause while the scale stays, since a family's passes may each have their own.
void logChoice(const PolicyOptions& options, const Registry& registry, Family& family);
void logUnlisted(const PolicyOptions& options, const Blame& blame, const Texture& declared);

}  // namespace renderscale::policy

// Writes the lines for PolicyOptions::log.
#pragma once

#include "runtime/policy/registry.hpp"

namespace renderscale::policy {

/// Logs each cause only once while the scale stays the same, since a family's passes may each give another cause in
/// every frame.
void logChoice(const PolicyOptions& options, const Registry& registry, Family& family);
void logUnlisted(const PolicyOptions& options, const Blame& blame, const Texture& declared);

}  // namespace renderscale::policy

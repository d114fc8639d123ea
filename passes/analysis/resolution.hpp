// Decides whether a pass, and the images that it stores to, can run at host resolution; and for a kernel, how.
#pragma once

#include "passes/analysis/coordinates.hpp"
#include "passes/analysis/side_effects.hpp"

namespace renderscale::passes {

struct Resolution {
  Dispatch dispatch = Dispatch::Native;
  std::optional<Reason> dispatchReason{};
  std::optional<Reason> passReason{};   ///< why a pass that draws must stay native
  std::optional<Reason> storeReason{};  ///< why the images that are stored to must
};

Resolution chooseResolution(const Shader& shader, const Textures& textures, const Coordinates& coordinates,
                            const SideEffects& effects);

/// A store that is ours to scale, if its image can be.
inline bool isScalableStore(const Shader& shader, const ImageUse& use) {
  return use.is(ImageAction::Write) && use.isFlat() && !use.exempt && shader.wants(Feature::ImageStore);
}

}  // namespace renderscale::passes

// Decides whether a pass, and the images that it stores to, can run at host resolution; and for a kernel, how.
#pragma once

#include "passes/analysis/side_effects.hpp"
#include "passes/phases/coordinates.hpp"

namespace renderscale::passes {

struct Scaling {
  Dispatch dispatch = Dispatch::Native;
  std::optional<Reason> dispatchReason{};
  std::optional<Reason> passReason{};   ///< why a pass that draws must stay native
  std::optional<Reason> storeReason{};  ///< why the images that are stored to must
  /// The descriptor of a kernel's one target, if it writes only the base level of that one image.
  std::optional<uint32_t> onlyTarget{};
  bool storesAtOwnPosition = false;
};

Scaling chooseScaling(const Shader& shader, const Images& images, const Grid& grid, const Coordinates& coordinates,
                      const SideEffects& effects);

/// A store that is ours to scale, if its image can be.
inline bool isScalableStore(const Shader& shader, const ImageUse& use) {
  return use.is(ImageAction::Write) && use.isFlat() && !use.exempt && shader.wants(Feature::ImageStore);
}

}  // namespace renderscale::passes

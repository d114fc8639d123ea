// All that the analyses find. Each reads only the original module and the findings before it.
#pragma once

#include "passes/findings/scaling.hpp"

namespace renderscale::passes {

struct Findings {
  explicit Findings(const Shader& source);

  /// Whether any entry point runs once for each host pixel, or for each phase.
  [[nodiscard]] bool hasPixels() const {
    return shader.stages.has(Stage::Fragment) || scaling.dispatch != Dispatch::Native;
  }
  /// Whether its target may be scaled.
  [[nodiscard]] bool mayRunScaled() const { return hasPixels() && !scaling.passReason; }
  /// Whether instructions must allow for the scale of a descriptor, or of what a use addresses.
  [[nodiscard]] bool isScaled(uint32_t descriptor) const {
    return !images.descriptors[descriptor].exempt && !reasons[descriptor];
  }
  [[nodiscard]] bool isScaled(const ImageUse& use) const;

  const Shader& shader;
  const Images images;
  const Grid grid;
  const Coordinates coordinates;
  const SideEffects effects;
  const Scaling scaling;
  const Vector<std::optional<Reason>> reasons;  ///< why each descriptor must stay native
};

}  // namespace renderscale::passes

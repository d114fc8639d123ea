// Runs the analyses in order, and decides which rewrites each instruction gets.
#pragma once

#include "passes/analysis/built_ins.hpp"
#include "passes/analysis/resolution.hpp"

namespace renderscale::passes {

struct Plan {
  explicit Plan(const Shader& shader);

  Textures textures;  ///< those that need an entry have a slot, for now 0
  Coordinates coordinates;
  SideEffects effects;
  Resolution resolution;
  Vector<BuiltInAccess> builtIns;
  /// For each image use. On a sample or gather, Feature::Dispatch means that its coordinate comes from an id.
  Vector<Flags<Feature>> rewrites;
  Flags<Feature> features{};
  /// Whether any entry point runs once for each host pixel, or for each phase.
  bool hasPixels = false;
};

}  // namespace renderscale::passes

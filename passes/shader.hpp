// The original module and the host's options, as every pass sees them.
#pragma once

#include <renderscale/patch.hpp>

#include "ir/annotations.hpp"
#include "ir/image_instruction.hpp"
#include "ir/writes.hpp"

namespace renderscale::passes {

// Passes are written in the IR's vocabulary.
using namespace ir;

enum class Stage : uint8_t { Fragment, Compute, Mesh, Other };

/// Task and mesh shaders are both Stage::Mesh: they have a kernel's ids, but no pixels.
Stage stageOf(EntryPoint entry);

inline Map::Key keyOf(Binding binding) { return {binding.set, binding.binding}; }

class Shader {
public:
  Shader(const Module& source, const Options& chosen);

  [[nodiscard]] bool wants(Feature feature) const { return !options.disabled.has(feature); }
  /// Inert if the entry point lacks the mode.
  [[nodiscard]] Instruction modeOf(EntryPoint entry, spv::ExecutionMode mode) const;
  [[nodiscard]] Binding bindingOf(Id variable) const;
  [[nodiscard]] bool isExempt(Id instruction) const { return exemptInstructions_.find({instruction}).has_value(); }
  [[nodiscard]] bool isExempt(Binding binding) const { return exemptBindings_.find(keyOf(binding)).has_value(); }
  [[nodiscard]] bool isUnnormalized(Binding binding) const { return unnormalized_.find(keyOf(binding)).has_value(); }
  /// In either spelling, before SPIR-V 1.3 and since.
  [[nodiscard]] bool isStorageBuffer(Instruction variable) const;

  const Module& module;
  const Options& options;
  const Decorations decorations;
  const Vector<EntryPoint> entries;
  Flags<Stage> stages;

  // These two fill themselves on first use.
  mutable Lanes lanes;
  mutable Writes writes;

private:
  mutable Map modes_;
  Map exemptInstructions_;
  Map exemptBindings_;
  Map unnormalized_;
};

}  // namespace renderscale::passes

// The original module and the caller's options, as every pass sees them.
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

/// The flags, if the condition holds.
template <class Enum>
constexpr Flags<Enum> when(bool condition, Flags<Enum> flags) {
  return condition ? flags : Flags<Enum>();
}
template <class Enum>
constexpr Flags<Enum> when(bool condition, Enum flag) {
  return when(condition, Flags<Enum>(flag));
}

class Shader {
public:
  Shader(const Module& source, const Options& chosen);

  [[nodiscard]] bool wants(Feature feature) const { return !options.disabled.has(feature); }
  /// Inert if the entry point lacks the mode.
  [[nodiscard]] Instruction modeOf(EntryPoint entry, spv::ExecutionMode mode) const;
  [[nodiscard]] bool anyEntryHas(spv::ExecutionMode mode) const;
  [[nodiscard]] Binding bindingOf(Id variable) const;
  [[nodiscard]] bool isExempt(Id instruction) const { return exemptInstructions_.has(instruction); }
  [[nodiscard]] bool isExempt(Binding binding) const { return exemptBindings_.has(binding); }
  [[nodiscard]] bool isUnnormalized(Binding binding) const { return unnormalized_.has(binding); }
  /// It recognizes both spellings, that from before SPIR-V 1.3 and the later one.
  [[nodiscard]] bool isStorageBuffer(as::Variable variable) const;

  const Module& module;
  const Options& options;
  const Decorations decorations;
  const Vector<EntryPoint> entries;
  Flags<Stage> stages;

  // These two fill themselves on first use.
  mutable Lanes lanes;
  mutable Writes writes;

private:
  struct ModeKey {
    Id function;
    spv::ExecutionMode mode;
  };
  mutable Map<ModeKey, Offset> modes_;
  Set<Id> exemptInstructions_;
  Set<Binding> exemptBindings_;
  Set<Binding> unnormalized_;
};

}  // namespace renderscale::passes

// The tools with which the rewrites write their code. Every rewrite leaves each id of the original module with its
// native meaning.
#pragma once

#include "passes/emit/descriptors.hpp"
#include "passes/phases/shifts.hpp"
#include "passes/plan/plan.hpp"
#include "passes/plan/store_functions.hpp"

namespace renderscale::passes {

struct Rewriter {
  Rewriter(const Findings& found, const Plan& chosen, const TableLayout& places, Builder& output);

  /// Applies all sites, and then writes the code that they depend on.
  void run();

  [[nodiscard]] const ImageUse& useAt(const Site& site) const { return findings.images.uses[site.index]; }
  /// Gets and sets an operand. It reflects the changes of earlier rewrites.
  Value operand(Instruction instruction, uint32_t word);
  void setOperand(Instruction instruction, uint32_t word, Value value);
  Value coordinate(const ImageUse& use) { return operand(use.instruction, use.instruction.coordinateWord()); }
  /// Replaces the first two lanes of `coordinate`.
  void setCoordinate(const ImageUse& use, Value coordinate, Value xy);

  /// The table entry of the use's texture.
  Value entryOf(const ImageUse& use);
  /// The scale of the level that a fetch or store names.
  Value scaleOf(const ImageUse& use);
  /// The level that a fetch, store or query names. It is empty for the base level.
  Value levelOf(const ImageUse& use);
  /// The image that a sample reads, in the form that a query takes.
  Id imageOf(const ImageUse& use);
  /// Decorates new values that pick from a descriptor array as NonUniform, if the module may index such an array
  /// differently in each invocation.
  void markNonUniform(Words ids);

  const Findings& findings;
  const Plan& plan;
  const TableLayout& layout;
  const Module& module;
  Builder& builder;
  Changes changes;
  ScaleTable table;
  Pixel pixel;
  Descriptors descriptors;
  Phases phases;
  IdShifts idShifts;
  Centres centres;
  StoreFunctions stores;

private:
  [[nodiscard]] std::optional<uint32_t> fixedSlotOf(const ImageUse& use) const;
};

}  // namespace renderscale::passes

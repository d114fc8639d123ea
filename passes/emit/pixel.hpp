// What the running invocation knows about its own pixel. Each entry point's prologue puts it in Private variables,
// whose initial values suit a stage with no pixels, so shared functions needn't know their stage.
#pragma once

#include "passes/analysis/built_ins.hpp"
#include "passes/table/scale_table.hpp"

namespace renderscale::passes {

class Pixel {
public:
  /// Each has two lanes, for x and y.
  enum class Part : uint8_t {
    Phase,
    ToCentre,      ///< from a fragment to the centre of its native pixel, in native pixels; 0 at scale 1
    HostPosition,  ///< in a fragment shader or a scaled kernel
    Copy,          ///< which copy of a replicated group this is
    Copies,
    HasPixels,
    FragCoord,  ///< this and the rest are the native built-ins
    GlobalId,
    LocalId,
    GroupId,
    GroupCount,
  };

  struct Setting {
    Dispatch dispatch = Dispatch::Native;
    /// The table entry with the scale of the grid that fragments or a scaled kernel cover.
    uint32_t gridSlot = 0;
    /// Whether all invocations of a replicated group have one phase, that of their copy. Otherwise each has the exact
    /// phase of the texel at its global id, which differs at fractional scales.
    bool phaseIsOfCopy = false;
  };

  Pixel(const Shader& shader, Builder& builder, ScaleTable& table, Setting setting);

  /// Loads a part at the cursor.
  Value load(Part part) { return builder_.load(variable(part)); }
  Value isFirstCopy() { return all(equal(load(Part::Copy), 0)); }
  /// The pixel's own phase, loaded once at the start of the function that holds the cursor.
  Value phase();
  Value phase(uint32_t axis);

  [[nodiscard]] bool phaseIsOfCopy() const { return setting_.phaseIsOfCopy; }
  Value gridScale() { return table_.scale(setting_.gridSlot); }
  /// The tolerance, or none at all where the target is not enlarged, for a rule that must then do nothing.
  Value toleranceIfEnlarged(double tolerance);

  /// Sets the parts that were asked for. A scaled kernel also gets its exit for invocations past the native grid.
  void writePrologues();

private:
  Variable variable(Part part);
  void set(Part part, llvm::function_ref<Value()> make);
  Value input(EntryPoint entry, BuiltIn builtIn, Shape shape);
  Value groupSize(EntryPoint entry);
  void writeFragmentPrologue(EntryPoint entry);
  void writeScaledEntry(EntryPoint entry);
  void writeReplicatedPrologue(EntryPoint entry);

  const Shader& shader_;
  Builder& builder_;
  ScaleTable& table_;
  Setting setting_;
  std::array<Variable, word(Part::GroupCount) + 1> variables_{};
  std::array<Id, 2> axisKeys_{};
  Map<BuiltIn, Id> newInputs_;
};

}  // namespace renderscale::passes

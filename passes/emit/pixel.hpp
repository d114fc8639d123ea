// What the running invocation knows about its own pixel. A prologue in each entry point stores that in Private
// variables. Their initial values suit a stage that has no pixels, so functions that several stages share need not know
// their stage.
#pragma once

#include "passes/analysis/built_ins.hpp"
#include "passes/table/scale_table.hpp"

namespace renderscale::passes {

class Pixel {
public:
  /// Each has two lanes, for x and y.
  enum class Part : uint8_t {
    Phase,
    ToCentre,      ///< the way from a fragment to the centre of its native pixel, in native pixels; 0 at scale 1
    HostPosition,  ///< in a fragment shader or a scaled kernel
    Copy,          ///< which copy of a replicated group this is
    Copies,
    HasPixels,
    FragCoord,  ///< this part and the following ones are the built-ins with their native values
    GlobalId,
    LocalId,
    GroupId,
    GroupCount,
  };

  struct Setting {
    Dispatch dispatch = Dispatch::Native;
    /// The table entry with the scale of the grid that fragments or a scaled kernel cover.
    uint32_t gridSlot = 0;
    /// Whether all invocations of a replicated group share one phase, that of their copy. Otherwise each has the exact
    /// phase of the host texel that it stores to. The two differ only at fractional scales.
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
  /// Returns the tolerance, or at most 0 if the target is not enlarged. A test against it then always fails at scale 1.
  Value toleranceIfEnlarged(double tolerance);
  /// The same condition, written so that it seems to differ between pixels. Use it to branch on the scale: lavapipe
  /// compiles a shader again, and leaks, whenever a condition that depends only on uniforms changes.
  Value perPixel(Value condition);

  /// Writes the code that sets the parts which were used. A scaled kernel also gets an exit for invocations that lie
  /// past the native grid.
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

// Says what each operation does to a value's trace, and collects the spots at which an assumption shows.
#pragma once

#include "ir/operators.hpp"
#include "passes/analysis/grid/taps.hpp"

namespace renderscale::passes {

class Meanings {
public:
  Meanings(const Shader& shader, const Images& images);

  /// The traces of the first three operands. If the instruction has fewer, the rest are empty.
  using Operands = std::array<const Trace*, 3>;

  /// `result` starts as the join of the operands' traces, and this corrects it for the operator. At least one operand
  /// must have marks.
  void operate(Trace& result, as::Operation instruction, Operator which, const Operands& operands);
  /// The same for a value that a condition or an index has chosen, through a select or a branch.
  void choose(Trace& value, const Trace& condition);
  /// The trace of an image use's result. `traceOf` gives the traces of its operands.
  Trace useImage(uint32_t use, llvm::function_ref<const Trace&(Id)> traceOf, bool isBranchedAround);
  /// A value that is read from another pixel of the quad reveals as much as a derivative does.
  static void readQuad(Trace& value) { value.marks.add(Mark::Derivative); }

  void storeOutput(as::Store store, const Trace& value);
  void writeDepth(const Trace& value);

  Taps& taps() { return taps_; }
  void report(Grid& grid) const;

private:
  /// A possible spot. Its assumption, if any, depends on where its result goes, so it is settled at the end.
  struct Candidate {
    Spot spot;
    Operator which;
    SpotBits bit;
    SpotBits from;  ///< the spots that its operand has passed through
    Marks marks;    ///< the marks of its operand
    Recipe recipe;  ///< the recipe of its operand
  };
  /// A floor of a linear value, whether or not it is a candidate.
  struct Floor {
    Instruction instruction;
    uint32_t word;
    Recipe recipe;  ///< the recipe of its operand
  };

  SpotBits note(Instruction instruction, uint32_t word, Operator which, const Trace& operand, LaneMask lanes);
  [[nodiscard]] SpotBits placesInTexels() const;
  [[nodiscard]] std::optional<Assumption> assumptionAt(const Candidate& candidate, SpotBits inTexels) const;
  [[nodiscard]] std::optional<double> constantOf(as::Operation instruction, uint32_t argument,
                                                 const Trace& other) const;

  void add(Trace& result, const Trace& a, const Trace& b, bool subtracts);
  void multiply(Trace& result, as::Operation instruction, const Trace& a, const Trace& b);
  void takeRemainder(Trace& result, as::Operation instruction, Operator which, const Trace& a);
  void makeWhole(Trace& result, as::Operation instruction, const Trace& a);
  void compare(Trace& result, as::Operation instruction, Operator which, const Operands& operands);
  void pairFloors(Grid& grid, const Map<Recipe, uint32_t>& movedFracts) const;
  void meet(const Trace& a, const Trace& b);
  void findTexel(const Trace& coordinate, bool fetches);

  const Module& module_;
  const Images& images_;
  const bool hasFragments_;
  Taps taps_;
  Vector<Candidate> candidates_;
  Map<Part, uint32_t> candidateAt_;  // from an offset and a word, counted from 1
  Vector<Floor> floors_;
  Set<Offset> isFloor_;
  uint32_t derivatives_ = 0;
  bool takesSteppedDerivative_ = false;

  // The spots whose results have reached each kind of use.
  SpotBits toTexels_ = 0;  ///< to a coordinate, or a filter's weight
  SpotBits toFetches_ = 0;
  SpotBits toRemainders_ = 0;
  SpotBits toDistances_ = 0;
  SpotBits toLevels_ = 0;
  SpotBits besideDerivatives_ = 0;
};

}  // namespace renderscale::passes

// What each operation does to the marks of a value, and the spots at which an assumption shows.
#pragma once

#include "ir/operators.hpp"
#include "passes/analysis/grid/taps.hpp"

namespace renderscale::passes {

class Meanings {
public:
  Meanings(const Shader& shader, const Images& images);

  /// The first three operands. One that the instruction lacks is empty.
  using Operands = std::array<const Trace*, 3>;

  /// Corrects a result that has its operands joined, of which at least one has marks.
  void operate(Trace& result, as::Operation instruction, Operator which, const Operands& operands);
  /// The same for a value that a condition or an index chose, by a select or a branch.
  void choose(Trace& value, const Trace& condition);
  /// What an image use gives. `traceOf` has the traces of its operands.
  Trace useImage(uint32_t use, llvm::function_ref<const Trace&(Id)> traceOf, bool isBranchedAround);
  /// A value that another lane of the quad has, which says as much as a derivative.
  static void readQuad(Trace& value) { value.marks.add(Mark::Derivative); }

  void storeOutput(as::Store store, const Trace& value);
  void writeDepth(const Trace& value);

  Taps& taps() { return taps_; }
  void report(Grid& grid) const;

private:
  /// A spot whose assumption depends on where its result goes.
  struct Candidate {
    Spot spot;
    Operator which;
    SpotBits bit;
    SpotBits from;  ///< those behind its operand
    Marks marks;    ///< of its operand
  };

  SpotBits note(Instruction instruction, uint32_t word, Operator which, const Trace& operand, LaneMask lanes);
  [[nodiscard]] std::optional<Assumption> assumptionAt(const Candidate& candidate) const;
  [[nodiscard]] std::optional<double> constantOf(as::Operation instruction, uint32_t argument,
                                                 const Trace& other) const;

  void add(Trace& result, const Trace& a, const Trace& b, bool subtracts);
  void multiply(Trace& result, as::Operation instruction, const Trace& a, const Trace& b);
  void takeRemainder(Trace& result, as::Operation instruction, Operator which, const Trace& a);
  void makeWhole(Trace& result, as::Operation instruction, const Trace& a);
  void compare(Trace& result, as::Operation instruction, Operator which, const Operands& operands);
  void meet(const Trace& a, const Trace& b);
  void findTexel(const Trace& coordinate, bool fetches);

  const Module& module_;
  const Images& images_;
  const bool hasFragments_;
  Taps taps_;
  Vector<Candidate> candidates_;
  Map<Part, uint32_t> candidateAt_;  // from an offset and a word, counted from 1
  uint32_t derivatives_ = 0;
  bool takesSteppedDerivative_ = false;

  // Where spots' results go.
  SpotBits toTexels_ = 0;  ///< to a coordinate, or a filter's weight
  SpotBits toFetches_ = 0;
  SpotBits toRemainders_ = 0;
  SpotBits toDistances_ = 0;
  SpotBits toLevels_ = 0;
  SpotBits besideDerivatives_ = 0;
};

}  // namespace renderscale::passes

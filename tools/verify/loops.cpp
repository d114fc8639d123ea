#include "tools/verify/loops.hpp"

#include <set>

#include "translate/common/instructions.hpp"

namespace renderscale::verify {
namespace {

using namespace translate;

constexpr uint32_t kFirstWithStorageBuffers = 0x10300;
constexpr uint32_t kFirstThatListsAllVariables = 0x10400;

/// Puts a gate on each way from a loop's header into its body:
///
///   if (++count + alarm >= kMostIterations) { alarm = kMostIterations; return; }
///
/// A `break` would not do, since the code after a loop may use values that only its usual exit has.
class LoopCapper {
public:
  LoopCapper(const Words& words, Place alarm)
      : words_(words), place_(alarm), result_(words.begin(), words.begin() + kHeaderWords) {}

  Words run() && {
    forEachInstruction(words_, [&](spv::Op opcode, Operands operands) { survey(opcode, operands); });
    forEachInstruction(words_, [&](spv::Op opcode, Operands operands) { copy(opcode, operands); });
    return std::move(result_);
  }

private:
  /// The labels of a gate's first block and of its last.
  struct Gate {
    uint32_t entry;
    uint32_t exit;
  };
  using Edge = std::pair<uint32_t, uint32_t>;  ///< from a block, to a block

  static std::span<const uint32_t> targetsOf(spv::Op opcode, Operands operands) {
    if (opcode == spv::OpBranch) return operands;
    return opcode == spv::OpBranchConditional ? operands.subspan(1, 2) : Operands();
  }

  void survey(spv::Op opcode, Operands operands) {
    if (opcode == spv::OpTypeVoid) void_ = operands[0];
    if (opcode == spv::OpTypeBool) bool_ = operands[0];
    if (opcode == spv::OpTypeInt && operands[1] == 32 && operands[2] == 0) uint_ = operands[0];
    if (opcode == spv::OpLabel) block_ = operands[0];
    if (opcode == spv::OpLoopMerge) loopEnds_[block_] = operands[0];
    for (const uint32_t target : targetsOf(opcode, operands))
      if (loopEnds_.contains(block_) && target != loopEnds_[block_]) gates_[{block_, target}] = {newId(), newId()};
  }

  void copy(spv::Op opcode, Operands given) {
    Words operands(given.begin(), given.end());
    const bool isType = opcode >= spv::OpTypeVoid && opcode <= spv::OpTypeForwardPointer;
    if ((isType || opcode == spv::OpDecorate) && !std::exchange(hasDecorated_, true)) decorate();
    if (opcode == spv::OpFunction && std::exchange(returnType_, operands[0]) == 0) declare();
    if (opcode == spv::OpEntryPoint && words_[kVersionWord] >= kFirstThatListsAllVariables)
      operands.insert(operands.end(), {count_, alarm_});
    if (opcode == spv::OpLabel) block_ = operands[0];
    for (size_t parent = 3; opcode == spv::OpPhi && parent < operands.size(); parent += 2)
      if (const Gate* gate = gateAt({operands[parent], block_})) operands[parent] = gate->exit;
    // A loop of one block was its own continue target. The branch back now comes from the gate's last block, so that
    // block becomes the continue target.
    if (const Gate* gate = opcode == spv::OpLoopMerge ? gateAt({block_, block_}) : nullptr) operands[1] = gate->exit;

    std::set<uint32_t> gated;
    for (const uint32_t& target : targetsOf(opcode, given)) {
      const Gate* gate = gateAt({block_, target});
      if (gate == nullptr) continue;
      operands[static_cast<size_t>(&target - given.data())] = gate->entry;
      gated.insert(target);
    }
    append(result_, opcode, operands);
    for (const uint32_t target : gated) addGate(gates_[{block_, target}], target);
  }

  [[nodiscard]] const Gate* gateAt(Edge edge) const {
    const auto gate = gates_.find(edge);
    return gate != gates_.end() ? &gate->second : nullptr;
  }

  [[nodiscard]] bool hasStorageBuffers() const { return words_[kVersionWord] >= kFirstWithStorageBuffers; }

  void decorate() {
    add(spv::OpDecorate, {alarmType_, hasStorageBuffers() ? spv::DecorationBlock : spv::DecorationBufferBlock});
    add(spv::OpMemberDecorate, {alarmType_, 0, spv::DecorationOffset, 0});
    add(spv::OpDecorate, {alarm_, spv::DecorationDescriptorSet, place_.first});
    add(spv::OpDecorate, {alarm_, spv::DecorationBinding, place_.second});
  }

  void declare() {
    const uint32_t storage = hasStorageBuffers() ? spv::StorageClassStorageBuffer : spv::StorageClassUniform;
    if (bool_ == 0) add(spv::OpTypeBool, {bool_ = newId()});
    if (uint_ == 0) add(spv::OpTypeInt, {uint_ = newId(), 32, 0});
    zero_ = compute(spv::OpConstant, uint_, {0});
    one_ = compute(spv::OpConstant, uint_, {1});
    cap_ = compute(spv::OpConstant, uint_, {kMostIterations});
    add(spv::OpTypeStruct, {alarmType_, uint_});
    wordPointer_ = pointerTo(storage, uint_);
    add(spv::OpVariable, {pointerTo(storage, alarmType_), alarm_, storage});
    add(spv::OpVariable, {pointerTo(spv::StorageClassPrivate, uint_), count_, spv::StorageClassPrivate, zero_});
  }

  void addGate(Gate gate, uint32_t target) {
    const uint32_t leave = newId();
    const uint32_t stay = newId();
    add(spv::OpLabel, {gate.entry});
    const uint32_t count = compute(spv::OpIAdd, uint_, {compute(spv::OpLoad, uint_, {count_}), one_});
    add(spv::OpStore, {count_, count});
    const uint32_t alarm = compute(spv::OpAccessChain, wordPointer_, {alarm_, zero_});
    const uint32_t sum = compute(spv::OpIAdd, uint_, {compute(spv::OpLoad, uint_, {alarm}), count});
    const uint32_t isOver = compute(spv::OpUGreaterThanEqual, bool_, {sum, cap_});
    add(spv::OpSelectionMerge, {stay, spv::SelectionControlMaskNone});
    add(spv::OpBranchConditional, {isOver, leave, stay});

    add(spv::OpLabel, {leave});
    add(spv::OpStore, {alarm, cap_});
    returnType_ == void_ ? add(spv::OpReturn, {}) : add(spv::OpReturnValue, {compute(spv::OpUndef, returnType_, {})});

    // `stay` is the merge block of the `if`, and may not also be a loop's continue target. So one more block follows.
    add(spv::OpLabel, {stay});
    add(spv::OpBranch, {gate.exit});
    add(spv::OpLabel, {gate.exit});
    add(spv::OpBranch, {target});
  }

  uint32_t newId() { return result_[kBoundWord]++; }

  void add(spv::Op opcode, std::initializer_list<uint32_t> operands) { append(result_, opcode, operands); }

  uint32_t compute(spv::Op opcode, uint32_t type, Words operands) {
    operands.insert(operands.begin(), {type, newId()});
    append(result_, opcode, operands);
    return operands[1];
  }

  uint32_t pointerTo(uint32_t storage, uint32_t type) {
    const uint32_t pointer = newId();
    add(spv::OpTypePointer, {pointer, storage, type});
    return pointer;
  }

  const Words& words_;
  Place place_;
  Words result_;
  std::map<uint32_t, uint32_t> loopEnds_;  ///< each loop's merge block, by its header
  std::map<Edge, Gate> gates_;
  uint32_t block_ = 0;
  uint32_t returnType_ = 0;
  bool hasDecorated_ = false;

  // The ids of types, constants and variables.
  uint32_t void_ = 0, bool_ = 0, uint_ = 0, wordPointer_ = 0, zero_ = 0, one_ = 0, cap_ = 0;
  uint32_t alarmType_ = newId(), alarm_ = newId(), count_ = newId();
};

}  // namespace

bool hasLoops(const Words& words) {
  bool found = false;
  forEachInstruction(words, [&](spv::Op opcode, Operands) { found |= opcode == spv::OpLoopMerge; });
  return found;
}

Place addAlarm(Interface& interface) {
  Place place{0, 0};
  while (interface.descriptors.contains(place)) ++place.second;
  interface.descriptors[place] = {.name = "alarm",
                                  .type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  .readOnly = false,
                                  .block = {.bytes = sizeof(uint32_t)}};
  return place;
}

Words withCappedLoops(const Words& words, Place alarm) { return LoopCapper(words, alarm).run(); }

}  // namespace renderscale::verify

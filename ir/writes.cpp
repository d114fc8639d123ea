#include "ir/writes.hpp"

namespace renderscale::ir {
namespace {

// A write of a few lanes at a fixed place is also listed under its first lane. Each element of a large array of
// registers then finds its own writes without a search.
constexpr uint32_t kNarrowLanes = 4;
constexpr uint32_t kWideWrites = ~0U;

// For each effect, targets_ holds the id of the root that it stores to, if any, and these marks.
constexpr Id kIdMask = kMaxIdBound;
constexpr Id kUnlisted = 0;
constexpr Id kNothing = 1U << 27;
constexpr Id kLabel = 1U << 28;
constexpr Id kToOperands = 1U << 29;
constexpr Id kToGlobal = 1U << 30;
constexpr Id kThroughParameter = 1U << 31;

/// A pointer parameter can point to a global variable, or to the same place as another parameter.
Id aliasesOf(const Module& module, Instruction root) {
  if (!root.is(Op::OpVariable)) return kThroughParameter | kToGlobal;
  return module.isGlobal(root) ? kThroughParameter : 0;
}

}  // namespace

Writes::Writes(const Module& module, Lanes& lanes, uint32_t lookAround)
    : module_(module),
      lanes_(lanes),
      lookAround_(lookAround),
      entries_(module.pool()),
      listOfId_(module.pool()),
      spans_(module.pool()),
      listOfLane_(module.pool()),
      sortedByLane_(module.pool()),
      returnsOf_(module.pool()),
      targets_(module.pool()) {}

void Writes::add(uint32_t& list, Offset instruction, uint32_t pointerWord) {
  entries_.push({instruction, pointerWord, std::exchange(list, entries_.size() + 1)});
}

void Writes::visitList(uint32_t list, Visit visit) {
  for (uint32_t at = list; at != 0; at = entries_[at - 1].next) {
    visit(module_.at(entries_[at - 1].instruction), entries_[at - 1].pointerWord);
  }
}

/// A binary search with no branch to mispredict.
uint32_t Writes::effectsBefore(Offset offset) const {
  const std::span<const Offset> effects = module_.effects();
  size_t count = 0;
  for (size_t rest = effects.size(); rest > 1; rest -= rest / 2)
    count += (effects[count + rest / 2 - 1] < offset) * (rest / 2);
  return static_cast<uint32_t>(count + (!effects.empty() && effects[count] < offset));
}

std::pair<uint32_t, uint32_t> Writes::writtenWords(Instruction instruction) const {
  switch (instruction.op()) {
    case Op::OpStore:
    case Op::OpCopyMemory: return {1, 2};
    case Op::OpFunctionCall: return {as::Call::kFirstArgumentWord, instruction.size()};
    case Op::OpLabel:
    case Op::OpBranch:
    case Op::OpBranchConditional:
    case Op::OpSwitch:
    case Op::OpReturnValue: return {};
    case Op::OpExtInst:
      return {pointerWordOf(instruction), pointerWordOf(instruction) + writesSecondResult(module_, instruction)};
    default: return {1, instruction.size()};
  }
}

void Writes::noteBranch(Instruction branch) {
  for (const Word id : branch.from(1)) {
    if (!module_.find(id).is(Op::OpLabel)) continue;
    if (listOfId_[id] == 0) {
      spans_.push({});
      listOfId_[id] = spans_.size();
    }
    spans_[listOfId_[id] - 1].include({branch.offset(), branch.offset()});
  }
}

/// A function's first block is entered from before everything.
Writes::Span Writes::branchesTo(Instruction label) const {
  const uint32_t span = listOfId_[as::Named(label).id()];
  return span != 0 ? spans_[span - 1] : Span{0, 0};
}

void Writes::listWritesIn(Function function) {
  listOfId_.resize(module_.idBound());
  targets_.resize(module_.effects().size());
  lastListed_ = function;
  const std::span<const Offset> effects = module_.effects();
  uint32_t firstOfBlock = entries_.size();
  uint32_t blocks = 0;
  // The first block runs before all others.
  const auto endBlock = [&](Offset end) {
    for (; firstOfBlock < entries_.size(); ++firstOfBlock)
      entries_[firstOfBlock].dominatesUntil = blocks == 1 ? function.end : end;
    ++blocks;
  };
  for (uint32_t at = effectsBefore(function.begin); at < effects.size() && effects[at] < function.end; ++at) {
    if (targets_[at] != kUnlisted) return;
    const Instruction effect = module_.at(effects[at]);
    const bool isStore = effect.is(Op::OpStore);
    Id& target = targets_[at];
    target = effect.is(Op::OpFunctionCall) ? kToGlobal | kThroughParameter : kNothing;
    if (effect.is(Op::OpLabel)) {
      endBlock(effect.offset());
      target = kLabel;
    } else if (within(effect.op(), Op::OpBranch, Op::OpSwitch)) {
      noteBranch(effect);
    }
    for (auto [index, end] = writtenWords(effect); index < end; ++index) {
      if (!isStore && !isLocal(module_, module_.find(effect[index]))) continue;
      const Instruction root = rootOf(module_, effect[index]);
      if (!isLocal(module_, root)) continue;
      add(listOfId_[root.result()], effect.offset(), index);
      const Id marks = !root.is(Op::OpVariable) ? kThroughParameter : module_.isGlobal(root) ? kToGlobal : 0;
      target |= marks | (isStore ? root.result() : kToOperands);
    }
  }
  endBlock(function.end);
}

void Writes::listWritesTo(Instruction root) {
  if (listedAllWrites_ || (root.offset() > lastListed_.begin && root.offset() < lastListed_.end)) return;
  listWritesIn(module_.functionAround(root.offset()));
  if (!module_.isGlobal(root)) return;
  for (const Function function : module_.functions()) listWritesIn(function);
  listedAllWrites_ = true;
}

bool Writes::isWritten(Instruction root) {
  listWritesTo(root);
  return listOfId_[root.result()] != 0;
}

void Writes::forEachWrite(Instruction root, uint32_t lane, Visit visit) {
  listWritesTo(root);
  const Id id = root.result();
  if (lanes_.count(pointeeOf(module_, root)) <= kNarrowLanes) return visitList(listOfId_[id], visit);
  if (sortedByLane_.add(id)) {
    visitList(listOfId_[id], [&](Instruction write, uint32_t pointerWord) {
      const LaneRange range = lanesBehind(module_, lanes_, write[pointerWord]);
      const bool narrow =
          range.termCount == 0 && range.count != 0 && range.count <= kNarrowLanes && range.first < kWideWrites;
      add(listOfLane_[{id, narrow ? range.first : kWideWrites}], write.offset(), pointerWord);
    });
  }
  visitList(listOfLane_.find({id, kWideWrites}).value_or(0), visit);
  for (uint32_t back = 0; back < kNarrowLanes && back <= lane && lane < kWideWrites; ++back) {
    visitList(listOfLane_.find({id, lane - back}).value_or(0), visit);
  }
}

void Writes::forEachCall(Id function, Visit visit) {
  if (!std::exchange(listedCalls_, true)) {
    listOfId_.resize(module_.idBound());
    // The scan has checked that each names a function.
    for (const Offset offset : module_.effects()) {
      if (module_.at(offset).is(Op::OpFunctionCall)) add(listOfId_[as::Call(module_.at(offset)).function()], offset, 3);
    }
  }
  visitList(listOfId_[function], visit);
}

void Writes::forEachReturn(Instruction function, Visit visit) {
  if (!returnsOf_.find(function.result())) {
    const Function body = module_.functionAround(function.offset());
    const uint32_t first = effectsBefore(body.begin);
    uint32_t& list = returnsOf_[function.result()];
    for (uint32_t at = effectsBefore(body.end); at > first;) {
      const Offset offset = module_.effects()[--at];
      if (module_.at(offset).is(Op::OpReturnValue)) add(list, offset, 1);
    }
  }
  visitList(returnsOf_[function.result()], visit);
}

/// Whether an effect that doesn't store to the root itself may still write it, for example through a parameter.
bool Writes::mayWrite(uint32_t effect, Instruction root) const {
  if ((targets_[effect] & aliasesOf(module_, root)) != 0) return true;
  if ((targets_[effect] & kToOperands) == 0) return false;
  const Instruction instruction = module_.at(module_.effects()[effect]);
  auto [index, end] = writtenWords(instruction);
  if (end - index > lookAround_) return true;
  for (; index < end; ++index) {
    const Id pointer = instruction[index];
    if (isLocal(module_, module_.find(pointer)) && rootOf(module_, pointer).offset() == root.offset()) return true;
  }
  return false;
}

std::optional<Writes::Stored> Writes::laneOf(as::Store store, uint32_t lane) const {
  const LaneRange range = lanesBehind(module_, lanes_, store.pointer());
  if (range.count == 0 || range.termCount != 0) return Stored{};
  if (lane - range.first >= range.count) return std::nullopt;
  return Stored{store.offset(), lane - range.first};
}

/// Whether the code from a store to a reader can be entered only through the store. A branch from further down extends
/// that code to the end of its loop, and the loop must then leave the lane alone. `next` is the first effect at or
/// after the reader.
bool Writes::isSealed(Offset store, uint32_t next, Span branches, Instruction root, uint32_t lane) const {
  const std::span<const Offset> effects = module_.effects();
  for (uint32_t at = next; branches.first > store; ++at) {
    if (at == effects.size() || effects[at] > branches.last) return true;
    const Instruction effect = module_.at(effects[at]);
    const bool writes =
        (targets_[at] & kIdMask) == root.result() ? laneOf(effect, lane).has_value() : mayWrite(at, root);
    if (writes || at - next > lookAround_) return false;
    if (targets_[at] == kLabel) branches.include(branchesTo(effect));
  }
  return false;
}

Writes::Stored Writes::lastStore(Instruction reader, Instruction root, uint32_t lane) {
  if (!isLocal(module_, root) || !isWritten(root)) return {};
  // Most variables of unoptimized code have just one write.
  if (const Entry& only = entries_[listOfId_[root.result()] - 1]; only.next == 0 && root.is(Op::OpVariable)) {
    const Instruction write = module_.at(only.instruction);
    const bool precedes = only.instruction < reader.offset() && reader.offset() < only.dominatesUntil;
    return precedes && write.is(Op::OpStore) ? laneOf(write, lane).value_or(Stored{}) : Stored{};
  }
  const Id wanted = root.result();
  const Id notable = aliasesOf(module_, root) | kToOperands | kLabel;
  const uint32_t next = effectsBefore(reader.offset());
  Span branches;
  for (uint32_t at = next, stop = next - std::min(next, lookAround_); at != stop && branches.first != 0;) {
    const Id target = targets_[--at];
    if ((target & kIdMask) != wanted && (target & notable) == 0) continue;
    const Instruction effect = module_.at(module_.effects()[at]);
    if (target == kLabel) {
      branches.include(branchesTo(effect));
    } else if ((target & kIdMask) != wanted) {
      if (mayWrite(at, root)) break;
    } else if (const auto stored = laneOf(effect, lane)) {
      return isSealed(stored->store, next, branches, root, lane) && stored->store != 0 ? *stored : Stored{};
    }
  }
  return {};
}

}  // namespace renderscale::ir

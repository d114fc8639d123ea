#include "ir/writes.hpp"

#include <llvm/ADT/STLExtras.h>

namespace renderscale::ir {
namespace {

// The lists kept for an id. Writes of a few lanes at a fixed place are listed by their first lane, so that each
// register of a large array finds its own.
enum List : uint32_t { kCalls = 1, kListedFunction, kAllWrites, kSortedByLane, kWideWrites, kFirstLane };
constexpr uint32_t kNarrowLanes = 4;

constexpr ptrdiff_t kLookBack = 64;

}  // namespace

Writes::Writes(const Module& module, Lanes& lanes)
    : module_(module), lanes_(lanes), lists_(module.pool()), entries_(module.pool()) {}

void Writes::add(Map::Key list, Offset instruction, uint32_t pointerWord) {
  entries_.push({instruction, pointerWord, std::exchange(lists_[list], entries_.size() + 1)});
}

void Writes::visitList(Map::Key list, Visit visit) {
  for (uint32_t at = lists_.find(list).value_or(0); at != 0; at = entries_[at - 1].next) {
    visit(module_.at(entries_[at - 1].instruction), entries_[at - 1].pointerWord);
  }
}

llvm::ArrayRef<Offset> Writes::effectsIn(Function function) const {
  return {llvm::lower_bound(module_.effects(), function.begin), llvm::lower_bound(module_.effects(), function.end)};
}

std::pair<uint32_t, uint32_t> Writes::writtenWords(Instruction instruction) const {
  switch (instruction.op()) {
    case Op::OpStore:
    case Op::OpCopyMemory: return {1, 2};
    case Op::OpFunctionCall: return {4, instruction.size()};
    case Op::OpLabel:
    case Op::OpReturnValue: return {};
    case Op::OpExtInst: {
      const Word opcode = instruction[4];
      const bool writes = (opcode == GLSLstd450Modf || opcode == GLSLstd450Frexp) && module_.glslOpcode(instruction);
      return {6, writes ? 7 : 6};
    }
    default: return {1, instruction.size()};
  }
}

void Writes::listWritesIn(Function function) {
  if (std::exchange(lists_[{function.begin, kListedFunction}], 1) != 0) return;
  for (const Offset offset : effectsIn(function)) {
    const Instruction effect = module_.at(offset);
    for (auto [index, end] = writtenWords(effect); index < end; ++index) {
      if (!isLocal(module_, module_.find(effect[index]))) continue;
      if (const Instruction root = rootOf(module_, effect[index])) add({root.result(), kAllWrites}, offset, index);
    }
  }
}

void Writes::listWritesTo(Instruction root) {
  if (!module_.isGlobal(root)) {
    listWritesIn(module_.functionAround(root.offset()));
  } else if (!std::exchange(listedAllWrites_, true)) {
    for (const Function function : module_.functions()) listWritesIn(function);
  }
}

bool Writes::isWritten(Instruction root) {
  listWritesTo(root);
  return lists_.find({root.result(), kAllWrites}).has_value();
}

void Writes::forEachWrite(Instruction root, uint32_t lane, Visit visit) {
  listWritesTo(root);
  const Id id = root.result();
  if (lanes_.count(pointeeOf(module_, root)) <= kNarrowLanes) return visitList({id, kAllWrites}, visit);
  if (std::exchange(lists_[{id, kSortedByLane}], 1) == 0) {
    visitList({id, kAllWrites}, [&](Instruction write, uint32_t pointerWord) {
      const Extent extent = extentOf(module_, lanes_, write[pointerWord]);
      const bool narrow = extent.termCount == 0 && extent.count != 0 && extent.count <= kNarrowLanes;
      add({id, narrow ? kFirstLane + extent.first : kWideWrites}, write.offset(), pointerWord);
    });
  }
  visitList({id, kWideWrites}, visit);
  for (uint32_t back = 0; back < kNarrowLanes && back <= lane; ++back) visitList({id, kFirstLane + lane - back}, visit);
}

void Writes::forEachCall(Id function, Visit visit) {
  if (!std::exchange(listedCalls_, true)) {
    for (const Offset offset : module_.effects()) {
      if (module_.at(offset).is(Op::OpFunctionCall)) add({module_.at(offset)[3], kCalls}, offset, 3);
    }
  }
  visitList({function, kCalls}, visit);
}

void Writes::forEachReturn(Instruction function, Visit visit) {
  for (const Offset offset : effectsIn(module_.functionAround(function.offset()))) {
    if (module_.at(offset).is(Op::OpReturnValue)) visit(module_.at(offset), 1);
  }
}

std::optional<Writes::Stored> Writes::lastStore(Instruction reader, Instruction root, uint32_t lane) {
  const llvm::ArrayRef<Offset> effects = module_.effects();
  const Offset* next = llvm::lower_bound(effects, reader.offset());
  for (const Offset* stop = next - std::min(kLookBack, next - effects.begin()); next != stop;) {
    const Instruction effect = module_.at(*--next);
    if (effect.is(Op::OpExtInst) && writtenWords(effect).second == writtenWords(effect).first) continue;
    if (!effect.is(Op::OpStore)) break;
    const Instruction written = rootOf(module_, effect[1]);
    if (written.offset() != root.offset()) {
      // A parameter can stand for a global variable, or for what another parameter points to.
      const auto isOwn = [&](Instruction other) { return other.is(Op::OpVariable) && !module_.isGlobal(other); };
      if (isOwn(root) || isOwn(written) || (root.is(Op::OpVariable) && written.is(Op::OpVariable))) continue;
      break;
    }
    const Extent extent = extentOf(module_, lanes_, effect[1]);
    if (extent.count == 0 || extent.termCount != 0) break;
    if (lane - extent.first < extent.count) return Stored{effect, lane - extent.first};
  }
  return std::nullopt;
}

}  // namespace renderscale::ir

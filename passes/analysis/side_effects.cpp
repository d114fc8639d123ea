#include "passes/analysis/side_effects.hpp"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>

#include "passes/analysis/built_ins.hpp"

namespace renderscale::passes {
namespace {

using spv::StorageClass;

bool isBuffer(StorageClass storage) {
  return storage == StorageClass::Uniform || storage == StorageClass::StorageBuffer ||
         storage == StorageClass::PhysicalStorageBuffer || storage == StorageClass::AtomicCounter;
}

/// A pointer of an unknown type may point to a buffer.
bool mayBeBuffer(const Module& module, Id pointer) {
  const StorageClass storage = storageOf(module.typeOf(pointer));
  return isBuffer(storage) || storage == StorageClass::Max;
}

bool mayWriteBuffers(const Shader& shader) {
  const Module& module = shader.module;
  return module.hasForeign() || module.declares(spv::Capability::PhysicalStorageBufferAddresses) ||
         std::ranges::any_of(module.globalVariables(),
                             [&](Offset at) { return shader.isStorageBuffer(module.at(at)); });
}

/// An instruction with no result is there for its effect. On a resource of an unknown type, such as a tensor, that
/// may be a write.
bool mayWriteResource(const Module& module, Instruction foreign) {
  if (foreign.is(Op::OpPtrAccessChain) || foreign.is(Op::OpExtInst)) return false;
  const bool hasResult = foreign.size() > 2 && module.find(foreign.result()).offset() == foreign.offset();
  return std::ranges::any_of(foreign.from(1), [&](Word id) {
    const as::Load value = module.find(id);
    if (value.offset() >= foreign.offset()) return false;
    if (isBuffer(storageOf(module.typeOf(value)))) return true;
    if (hasResult || !value.is(Op::OpLoad) || (module.typeOf(value) && module.typeOf(value).role() != Role::Foreign))
      return false;
    return storageOf(module.typeOf(value.pointer())) == StorageClass::UniformConstant;
  });
}

/// Doing these again changes nothing.
bool isIdempotent(Instruction atomic) {
  return within(atomic.op(), Op::OpAtomicSMin, Op::OpAtomicOr) || atomic.is(Op::OpAtomicFMinEXT) ||
         atomic.is(Op::OpAtomicFMaxEXT);
}

bool isAnyUsed(const Module& module, const Set<Id>& results) {
  if (results.empty()) return false;
  for (const Instruction instruction : module.section(Section::Functions)) {
    if (instruction.is(Op::OpLine)) continue;
    const uint32_t firstOperand = instruction.is(Op::OpExtInst) ? as::ExtInst(instruction).firstWord()
                                                                : module.traits(instruction.op()).resultWord + 1U;
    if (std::ranges::any_of(instruction.from(firstOperand), [&](Word id) { return results.has(id); })) return true;
  }
  return false;
}

}  // namespace

SideEffects findSideEffects(const Shader& shader) {
  const Module& module = shader.module;
  SideEffects effects{Vector<Offset>(module.pool())};
  // Other stages run as often as they did.
  if (!shader.stages.hasAny({Stage::Fragment, Stage::Compute})) return effects;
  effects.hasUnknown =
      std::ranges::any_of(module.foreign(), [&](Offset at) { return mayWriteResource(module, module.at(at)); });
  for (const Offset offset : module.atomics()) {
    const Instruction atomic = module.at(offset);
    const bool isShared = storageOf(module.typeOf(atomic[pointerWordOf(atomic)])) == StorageClass::Workgroup;
    if (!isShared && !atomic.is(Op::OpAtomicLoad)) effects.bufferWrites.push(offset);
  }
  if (!mayWriteBuffers(shader)) return effects;
  for (const Offset offset : module.effects()) {
    const Instruction effect = module.at(offset);
    const bool writes = effect.is(Op::OpStore) || effect.is(Op::OpCopyMemory) || writesSecondResult(module, effect);
    if (writes && mayBeBuffer(module, effect[pointerWordOf(effect)])) effects.bufferWrites.push(offset);
  }
  return effects;
}

std::optional<Reason> whyNotRepeated(const Shader& shader, const SideEffects& effects) {
  const Module& module = shader.module;
  Set<Id> results(module.pool());
  for (const Offset offset : effects.bufferWrites) {
    const Instruction write = module.at(offset);
    if (write.role() != Role::Atomic) return Reason::BufferWrite;
    if (!isIdempotent(write)) return Reason::Atomics;
    results.add(write.result());
  }
  if (isAnyUsed(module, results)) return Reason::Atomics;
  return effects.hasUnknown ? std::optional(Reason::UnknownInstruction) : std::nullopt;
}

std::optional<Reason> whyNotOnce(const Shader& shader, const SideEffects& effects) {
  const Module& module = shader.module;
  if (effects.hasUnknown) return Reason::UnknownInstruction;
  if (effects.bufferWrites.empty()) return std::nullopt;

  Set<Binding> written(module.pool());
  Set<Id> results(module.pool());
  for (const Offset offset : effects.bufferWrites) {
    const Instruction write = module.at(offset);
    const Instruction root = rootOf(module, write[pointerWordOf(write)]);
    // The write moves to a function of its own, which must be able to name the buffer and take the value.
    const bool narrow = write.is(Op::OpStore) && shapeOf(module.typeOf(as::Store(write).value())).width < 32;
    if (!root.is(Op::OpVariable) || write.is(Op::OpCopyMemory) || write.is(Op::OpExtInst) || narrow) {
      return write.role() == Role::Atomic ? Reason::Atomics : Reason::BufferWrite;
    }
    written.add(shader.bindingOf(root.result()));
    if (pointerWordOf(write) == 3) results.add(write.result());
  }
  if (isAnyUsed(module, results)) return Reason::Atomics;

  // The other copies would read the buffer before or after the write, by chance. Any storage buffer counts, since one
  // buffer may be bound at two bindings.
  const auto readsWritten = [&](Id pointer) {
    if (!mayBeBuffer(module, pointer)) return false;
    const Instruction root = rootOf(module, pointer);
    return !root.is(Op::OpVariable) || written.has(shader.bindingOf(root.result())) || shader.isStorageBuffer(root);
  };
  for (const Instruction read : module.section(Section::Functions)) {
    const bool loads = read.is(Op::OpLoad) || read.is(Op::OpAtomicLoad);
    if ((loads && readsWritten(as::Load(read).pointer())) ||
        (read.is(Op::OpCopyMemory) && readsWritten(as::Store(read).value()))) {
      return Reason::BufferUpdate;
    }
  }
  return std::nullopt;
}

bool cooperates(const Shader& shader) {
  const Module& module = shader.module;
  const auto isShared = [&](Offset offset) {
    const as::Variable variable = module.at(offset);
    const BuiltIn builtIn = shader.decorations.builtIn(variable.result());
    return variable.storage() == StorageClass::Workgroup ||
           (builtIn != BuiltIn::Max && !llvm::is_contained(kKernelIds, builtIn));
  };
  const auto mayCooperate = [&](Offset offset) { return !module.at(offset).is(Op::OpPtrAccessChain); };
  return std::ranges::any_of(module.globalVariables(), isShared) || !module.cooperation().empty() ||
         !module.atomics().empty() || std::ranges::any_of(module.foreign(), mayCooperate) ||
         module.declares(spv::Capability::ComputeDerivativeGroupQuadsNV) ||
         module.declares(spv::Capability::ComputeDerivativeGroupLinearNV);
}

}  // namespace renderscale::passes

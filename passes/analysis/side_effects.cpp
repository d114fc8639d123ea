#include "passes/analysis/side_effects.hpp"

#include <llvm/ADT/STLExtras.h>

#include "passes/analysis/built_ins.hpp"

namespace renderscale::passes {
namespace {

using spv::StorageClass;

bool isBuffer(StorageClass storage) {
  return storage == StorageClass::Uniform || storage == StorageClass::StorageBuffer ||
         storage == StorageClass::PhysicalStorageBuffer || storage == StorageClass::AtomicCounter;
}

/// A pointer of a type that we don't know may be one.
bool mayBeBuffer(const Module& module, Id pointer) {
  const StorageClass storage = storageOf(module.typeOf(pointer));
  return isBuffer(storage) || storage == StorageClass::Max;
}

bool mayWriteBuffers(const Shader& shader) {
  const Module& module = shader.module;
  return module.hasForeign() || module.declares(spv::Capability::PhysicalStorageBufferAddresses) ||
         llvm::any_of(module.globalVariables(), [&](Offset at) { return shader.isStorageBuffer(module.at(at)); });
}

bool takesBuffer(const Module& module, Instruction foreign) {
  if (foreign.is(Op::OpPtrAccessChain)) return false;
  return llvm::any_of(foreign.from(1), [&](Word id) {
    const Instruction value = module.find(id);
    return value.offset() < foreign.offset() && isBuffer(storageOf(module.typeOf(value)));
  });
}

bool isAnyUsed(const Module& module, const Map& results) {
  if (results.empty()) return false;
  for (const Instruction instruction : module.section(Section::Functions)) {
    if (instruction.is(Op::OpLine)) continue;
    const uint32_t firstOperand = instruction.is(Op::OpExtInst) ? 5 : module.traits(instruction.op()).resultWord + 1U;
    if (llvm::any_of(instruction.from(firstOperand), [&](Word id) { return results.find({id}); })) return true;
  }
  return false;
}

}  // namespace

SideEffects findSideEffects(const Shader& shader) {
  const Module& module = shader.module;
  SideEffects effects{Vector<Offset>(module.pool())};
  // Other stages run as often as they did.
  if (!shader.stages.hasAny({Stage::Fragment, Stage::Compute})) return effects;
  for (const Offset offset : module.landmarks()) {
    const Instruction landmark = module.at(offset);
    if (landmark.role() == Role::Foreign) effects.hasUnknown |= takesBuffer(module, landmark);
    if (landmark.role() != Role::Atomic || landmark.is(Op::OpAtomicLoad)) continue;
    if (storageOf(module.typeOf(landmark[pointerWordOf(landmark)])) == StorageClass::Workgroup) continue;
    effects.hasAtomics = true;
    effects.bufferWrites.push(offset);
  }
  if (!mayWriteBuffers(shader)) return effects;
  for (const Offset offset : module.effects()) {
    const Instruction effect = module.at(offset);
    const bool writes = effect.is(Op::OpStore) || effect.is(Op::OpCopyMemory);
    if (writes && mayBeBuffer(module, effect[1])) effects.bufferWrites.push(offset);
  }
  return effects;
}

std::optional<Reason> whyNotOnce(const Shader& shader, const SideEffects& effects) {
  const Module& module = shader.module;
  if (effects.hasUnknown) return Reason::UnknownInstruction;
  if (effects.bufferWrites.empty()) return std::nullopt;

  Map written(module.pool());
  Map results(module.pool());
  for (const Offset offset : effects.bufferWrites) {
    const Instruction write = module.at(offset);
    const Instruction root = rootOf(module, write[pointerWordOf(write)]);
    // The write moves to a function of its own, which must be able to name the buffer and take the value.
    const bool narrow = write.is(Op::OpStore) && shapeOf(module.typeOf(write[2])).width < 32;
    if (!root.is(Op::OpVariable) || write.is(Op::OpCopyMemory) || narrow) {
      return write.role() == Role::Atomic ? Reason::Atomics : Reason::BufferWrite;
    }
    written[keyOf(shader.bindingOf(root.result()))] = 1;
    if (pointerWordOf(write) == 3) results[{write.result()}] = 1;
  }
  if (isAnyUsed(module, results)) return Reason::Atomics;

  // The other copies would read it before or after the write, by chance.
  const auto readsWritten = [&](Id pointer) {
    if (!mayBeBuffer(module, pointer)) return false;
    const Instruction root = rootOf(module, pointer);
    return !root.is(Op::OpVariable) || written.find(keyOf(shader.bindingOf(root.result())));
  };
  for (const Instruction read : module.section(Section::Functions)) {
    const bool loads = read.is(Op::OpLoad) || read.is(Op::OpAtomicLoad);
    if ((loads && readsWritten(read[3])) || (read.is(Op::OpCopyMemory) && readsWritten(read[2]))) {
      return Reason::BufferUpdate;
    }
  }
  return std::nullopt;
}

bool cooperates(const Shader& shader) {
  const Module& module = shader.module;
  const auto isShared = [&](Offset offset) {
    const Instruction variable = module.at(offset);
    const BuiltIn builtIn = shader.decorations.builtIn(variable.result());
    return variable[3] == word(StorageClass::Workgroup) ||
           (builtIn != BuiltIn::Max && !asFlags(builtIn).hasAny(kKernelIds));
  };
  const auto mayCooperate = [&](Offset offset) {
    const Instruction landmark = module.at(offset);
    return landmark.role() != Role::Image && !landmark.is(Op::OpPtrAccessChain);
  };
  return llvm::any_of(module.globalVariables(), isShared) || llvm::any_of(module.landmarks(), mayCooperate) ||
         module.declares(spv::Capability::ComputeDerivativeGroupQuadsNV) ||
         module.declares(spv::Capability::ComputeDerivativeGroupLinearNV);
}

}  // namespace renderscale::passes

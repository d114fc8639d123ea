#include "passes/analysis/built_ins.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace renderscale::passes {

bool isInterface(const Module& module, Id pointer) {
  const spv::StorageClass storage = storageOf(module.typeOf(pointer));
  return storage == spv::StorageClass::Input || storage == spv::StorageClass::Output;
}

InterfacePart partOf(const Shader& shader, InterfacePart whole, uint32_t index) {
  InterfacePart part = whole;
  part.type = partType(shader.module, whole.type, index);
  if (whole.type.is(Op::OpTypeStruct)) {
    part.builtIn = shader.decorations.builtIn(whole.type.id(), index);
    part.flat |= shader.decorations.has(whole.type.id(), spv::Decoration::Flat, index);
  }
  return part;
}

InterfacePart interfacePartOf(const Shader& shader, Id pointer) {
  const Instruction root = rootOf(shader.module, pointer);
  InterfacePart part{.type = pointeeOf(shader.module, root),
                     .builtIn = shader.decorations.builtIn(root.result()),
                     .flat = shader.decorations.has(root.result(), spv::Decoration::Flat)};
  for (const Id index : pathOf(shader.module, pointer)) {
    if (part.type.is(Op::OpTypeVector)) part.component = index;
    part = partOf(shader, part, integerConstant(shader.module.definition(index)).value_or(0));
  }
  return part;
}

bool holds(const Shader& shader, InterfacePart part, BuiltIn builtIn) {
  if (integerConstant(shader.module.find(part.component)).value_or(0) > 1) return false;
  const as::StructType block = innermost(part.type);
  return part.builtIn == builtIn || llvm::any_of(llvm::seq(0U, builtInMembers(block)), [&](uint32_t member) {
           return shader.decorations.builtIn(block.id(), member) == builtIn;
         });
}

void forEachAccess(const Shader& shader, BuiltIn builtIn, llvm::function_ref<void(Instruction)> visit) {
  const Module& module = shader.module;
  if (!shader.decorations.mentions(builtIn)) return;
  const auto leadsThere = [&](Id pointer) {
    return isInterface(module, pointer) && holds(shader, interfacePartOf(shader, pointer), builtIn);
  };
  for (const Offset offset : module.effects()) {
    const as::Store store = module.at(offset);
    const bool copies = store.is(Op::OpCopyMemory);
    if (!copies && !store.is(Op::OpStore)) continue;
    if (leadsThere(store.pointer()) || (copies && leadsThere(store.value()))) visit(store);
  }
  for (const Offset offset : module.loads()) {
    const as::Load load = module.at(offset);
    if (leadsThere(load.pointer()) && !shader.isExempt(load.result())) visit(load);
  }
}

void forEachVariable(const Shader& shader, BuiltIn builtIn, llvm::function_ref<void(as::Variable)> visit) {
  if (!shader.decorations.mentions(builtIn)) return;
  for (const Offset offset : shader.module.globalVariables()) {
    const as::Variable variable = shader.module.at(offset);
    if (isInterface(shader.module, variable.result()) &&
        holds(shader, interfacePartOf(shader, variable.result()), builtIn))
      visit(variable);
  }
}

bool isCaptured(const Shader& shader, BuiltIn builtIn) {
  if (!shader.anyEntryHas(spv::ExecutionMode::Xfb)) return false;
  const Decorations offsets(shader.module, {spv::Decoration::Offset});
  bool captured = false;
  forEachVariable(shader, builtIn, [&](as::Variable variable) {
    captured |= offsets.has(variable.result(), spv::Decoration::Offset);
    const as::StructType block = pointeeOf(shader.module, variable);
    for (const uint32_t member : llvm::seq(0U, builtInMembers(block))) {
      captured |= shader.decorations.builtIn(block.id(), member) == builtIn &&
                  offsets.has(block.id(), spv::Decoration::Offset, member);
    }
  });
  return captured;
}

GroupSize groupSizeOf(const Shader& shader, EntryPoint kernel) {
  const Module& module = shader.module;
  GroupSize size;
  // A mode's sizes lie where a constant's lanes do.
  if (const as::Operation mode = shader.modeOf(kernel, spv::ExecutionMode::LocalSize)) {
    size.fixed = {mode.argument(0), mode.argument(1)};
  }
  as::Operation holder = shader.modeOf(kernel, spv::ExecutionMode::LocalSizeId);
  // A constant that is gl_WorkGroupSize overrides the modes.
  if (const Instruction constant = module.find(shader.decorations.workgroupSize());
      constant.is(Op::OpConstantComposite) || constant.is(Op::OpSpecConstantComposite)) {
    holder = constant;
    size.vector = constant.result();
  }
  for (const uint32_t axis : {0U, 1U}) {
    if (!holder) break;
    size.constants[axis] = holder.argument(axis);
    size.fixed[axis] = integerConstant(module.definition(holder.argument(axis))).value_or(0);
  }
  return size;
}

}  // namespace renderscale::passes

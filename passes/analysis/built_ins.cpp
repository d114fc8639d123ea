#include "passes/analysis/built_ins.hpp"

#include <llvm/ADT/Sequence.h>

namespace renderscale::passes {
namespace {

bool isInterface(const Module& module, Id pointer) {
  const spv::StorageClass storage = storageOf(module.typeOf(pointer));
  return storage == spv::StorageClass::Input || storage == spv::StorageClass::Output;
}

Flags<BuiltIn> builtInsBehind(const Shader& shader, Id pointer) {
  if (!isInterface(shader.module, pointer)) return {};
  const InterfacePart part = interfacePartOf(shader, pointer);
  // Only x and y depend on the resolution.
  if (integerConstant(shader.module.find(part.component)).value_or(0) > 1) return {};
  Flags<BuiltIn> builtIns = asFlags(part.builtIn);
  const Instruction block = innermost(part.type);
  for (const uint32_t member : llvm::seq(0U, builtInMembers(block)))
    builtIns |= asFlags(shader.decorations.builtIn(block[1], member));
  return builtIns;
}

}  // namespace

InterfacePart partOf(const Shader& shader, InterfacePart whole, uint32_t index) {
  InterfacePart part = whole;
  part.type = partType(shader.module, whole.type, index);
  if (whole.type.is(Op::OpTypeStruct)) {
    part.builtIn = shader.decorations.builtIn(whole.type[1], index);
    part.flat |= shader.decorations.has(whole.type[1], spv::Decoration::Flat, index);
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

Vector<BuiltInAccess> findBuiltInAccesses(const Shader& shader, Flags<BuiltIn> wanted) {
  const Module& module = shader.module;
  Vector<BuiltInAccess> accesses(module.pool());
  if (!shader.decorations.mentions(wanted)) return accesses;
  const auto note = [&](Instruction instruction, Flags<BuiltIn> builtIns) {
    if (builtIns.hasAny(wanted)) accesses.push({instruction, builtIns & wanted});
  };
  for (const Offset offset : module.effects()) {
    const Instruction effect = module.at(offset);
    if (effect.is(Op::OpStore)) note(effect, builtInsBehind(shader, effect[1]));
    if (effect.is(Op::OpCopyMemory))
      note(effect, builtInsBehind(shader, effect[1]) | builtInsBehind(shader, effect[2]));
  }
  for (const Offset offset : module.loads()) {
    const Instruction load = module.at(offset);
    if (!shader.isExempt(load.result())) note(load, builtInsBehind(shader, load[3]));
  }
  return accesses;
}

GroupSize groupSizeOf(const Shader& shader, EntryPoint kernel) {
  const Module& module = shader.module;
  GroupSize size;
  if (const Instruction mode = shader.modeOf(kernel, spv::ExecutionMode::LocalSize)) {
    size.fixed = {mode[3], mode[4]};
  }
  Instruction holder = shader.modeOf(kernel, spv::ExecutionMode::LocalSizeId);
  // A constant that is gl_WorkGroupSize overrides the modes.
  if (const Instruction constant = module.find(shader.decorations.workgroupSize());
      constant.is(Op::OpConstantComposite) || constant.is(Op::OpSpecConstantComposite)) {
    holder = constant;
    size.vector = constant.result();
  }
  for (const uint32_t axis : {0U, 1U}) {
    if (!holder) break;
    size.constants[axis] = holder[3 + axis];
    size.fixed[axis] = integerConstant(holder.operand(3 + axis)).value_or(0);
  }
  return size;
}

}  // namespace renderscale::passes

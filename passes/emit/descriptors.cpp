#include "passes/emit/descriptors.hpp"

#include "passes/emit/scale_table.hpp"

namespace renderscale::passes {

Companions::Description Descriptors::describe(Field field) const {
  switch (field) {
    case kSlot: return {"rs_slot", kInt, kNoSlot};
    case kTexture: return {"rs_texture", kInt, -1};
    default: return {"rs_element", kInt, 0};
  }
}

Value Descriptors::shortcut(NodeId node, Field field) {
  const Origins origins = textures_.origins[node];
  if (origins.texture == Origins::kNone) return ofConstants(field);
  if (!origins.isOne()) return {};
  if (field == kTexture) return builder().constant(kInt, origins.texture);
  const Descriptor& descriptor = textures_.descriptors[origins.texture];
  if (descriptor.count != 1 && descriptor.node != node) return {};
  return field == kSlot && descriptor.slot ? builder().constant(kInt, *descriptor.slot) : ofConstants(field);
}

Value Descriptors::compute(NodeId operation, Field field) {
  const Module& module = flow().module();
  const auto [id, lane] = flow()[operation].value;
  const Instruction instruction = module.find(id);
  Value value = of(flow().input(operation, 0), field);
  if (field == kTexture) return value;
  // A whole array of images can be loaded; its lanes are its elements.
  if (instruction.is(Op::OpLoad)) return lane != 0 ? value + lane : value;
  if (!instruction.is(Op::OpAccessChain) && !instruction.is(Op::OpInBoundsAccessChain)) return value;
  Instruction type = pointeeOf(module, instruction.operand(3));
  for (const Id index : instruction.from(4)) {
    type = partType(module, type, 0);
    const uint32_t stride = flow().lanes().count(type);
    const Value steps = builder().import(index);
    value = value + (stride == 1 ? steps : steps * stride);
  }
  return value;
}

}  // namespace renderscale::passes

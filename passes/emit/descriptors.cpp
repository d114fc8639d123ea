#include "passes/emit/descriptors.hpp"

#include "passes/table/scale_table.hpp"

namespace renderscale::passes {

Companions::Description Descriptors::describe(Field field) const {
  static constexpr std::array<Description, 3> kFields{
      {{"rs_slot", kInt, kNoSlot}, {"rs_descriptor", kInt, -1}, {"rs_element", kInt, 0}}};
  return kFields[field];
}

Value Descriptors::fieldOf(const ImageUse& use, Field field) {
  return use.source == Flow::kUndefined && use.origins.isOne() ? ofVariable(use.origins.descriptor, field)
                                                               : of(use.source, field);
}

Value Descriptors::ofVariable(uint32_t descriptor, Field field) {
  if (field == kDescriptor) return builder().constant(kInt, descriptor);
  const std::optional<uint32_t> slot = layout_.slots[descriptor];
  return field == kSlot && slot ? builder().constant(kInt, *slot) : ofConstants(field);
}

Value Descriptors::shortcut(NodeId node, Field field) {
  const Origins origins = Flow::isLeaf(node) ? Origins() : images_.origins[node];
  if (origins.descriptor == Origins::kNone) return ofConstants(field);
  if (!origins.isOne()) return {};
  const Descriptor& descriptor = images_.descriptors[origins.descriptor];
  const bool isIndexed = field != kDescriptor && descriptor.count != 1 && descriptor.node != node;
  return isIndexed ? Value() : ofVariable(origins.descriptor, field);
}

Value Descriptors::compute(NodeId operation, Field field) {
  const Module& module = flow().module();
  const auto [id, lane] = flow()[operation].value;
  const as::AccessChain instruction = module.find(id);
  Value value = of(flow().input(operation, 0), field);
  if (field == kDescriptor) return value;
  // A whole array of images can be loaded; its lanes are its elements.
  if (instruction.is(Op::OpLoad)) return lane != 0 ? value + lane : value;
  if (!instruction.is(Op::OpAccessChain) && !instruction.is(Op::OpInBoundsAccessChain)) return value;
  Instruction type = pointeeOf(module, module.definition(instruction.base()));
  for (const Id index : instruction.indices()) {
    type = partType(module, type, 0);
    const uint32_t stride = flow().lanes().count(type);
    const Value steps = builder().import(index);
    value = value + (stride == 1 ? steps : steps * stride);
  }
  return value;
}

}  // namespace renderscale::passes

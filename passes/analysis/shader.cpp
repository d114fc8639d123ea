#include "passes/analysis/shader.hpp"

#include <algorithm>

namespace renderscale::passes {

using spv::Decoration;

namespace {

/// Phases come out exact without knowing which store a load gets, so a short search will do. Proving where an image
/// store goes is worth a longer one.
uint32_t lookAroundFor(const Module& module) {
  const auto stores = [&](Offset offset) { return module.at(offset).is(Op::OpImageWrite); };
  return std::ranges::any_of(module.imageInstructions(), stores) ? 1024 : 24;
}

}  // namespace

Stage stageOf(EntryPoint entry) {
  switch (entry.model()) {
    case spv::ExecutionModel::Fragment: return Stage::Fragment;
    case spv::ExecutionModel::GLCompute: return Stage::Compute;
    case spv::ExecutionModel::TaskNV:
    case spv::ExecutionModel::MeshNV:
    case spv::ExecutionModel::TaskEXT:
    case spv::ExecutionModel::MeshEXT: return Stage::Mesh;
    default: return Stage::Other;
  }
}

Shader::Shader(const Module& source, const Options& chosen)
    : module(source),
      options(chosen),
      decorations(source, {Decoration::DescriptorSet, Decoration::Binding, Decoration::BuiltIn, Decoration::Flat,
                           Decoration::BufferBlock}),
      entries(entryPoints(source)),
      lanes(source),
      writes(source, lanes, lookAroundFor(source)),
      modes_(source.pool()),
      exemptInstructions_(source.pool()),
      exemptBindings_(source.pool()),
      unnormalized_(source.pool()) {
  for (const EntryPoint entry : entries) stages |= stageOf(entry);
  for (const Id id : options.exemptInstructions) exemptInstructions_.add(id);
  for (const Binding binding : options.exemptBindings) exemptBindings_.add(binding);
  for (const Binding binding : options.unnormalizedBindings) unnormalized_.add(binding);
}

Instruction Shader::modeOf(EntryPoint entry, spv::ExecutionMode mode) const {
  if (modes_.empty()) {
    for (const as::ExecutionMode next : module.section(Section::ExecutionModes)) {
      if (next.is(Op::OpExecutionMode) || next.is(Op::OpExecutionModeId))
        modes_[{next.function(), next.mode()}] = next.offset();
    }
    modes_[{}] = 0;
  }
  return module.at(modes_.find({entry.function(), mode}).value_or(0));
}

bool Shader::anyEntryHas(spv::ExecutionMode mode) const {
  for (const as::ExecutionMode next : module.section(Section::ExecutionModes)) {
    if (next.is(Op::OpExecutionMode) && next.mode() == mode) return true;
  }
  return false;
}

Binding Shader::bindingOf(Id variable) const {
  return {decorations.find(variable, Decoration::DescriptorSet).value_or(0),
          decorations.find(variable, Decoration::Binding).value_or(0)};
}

bool Shader::isStorageBuffer(as::Variable variable) const {
  const spv::StorageClass storage = variable.storage();
  return storage == spv::StorageClass::StorageBuffer ||
         (storage == spv::StorageClass::Uniform && decorations.hasAny(Decoration::BufferBlock) &&
          decorations.has(as::Named(innermost(pointeeOf(module, variable))).id(), Decoration::BufferBlock));
}

}  // namespace renderscale::passes

#include "passes/table/layout.hpp"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace renderscale::passes {
namespace {

using spv::Decoration;
using spv::StorageClass;
using std::to_string;

constexpr uint32_t kDefaultSet = 3;
// 64 KiB, the most that common devices allow in a uniform buffer.
constexpr uint32_t kMaxUniformEntries = 4096;
constexpr uint64_t kMaxEntries = 1 << 26;

using PerBinding = Map<Binding, uint32_t>;

/// What is wrong with the options.
using Problem = std::optional<std::string>;

std::string text(Binding binding) {
  return "set " + to_string(binding.set) + ", binding " + to_string(binding.binding);
}

/// The variable's name in quotes, or else its type's, to follow a noun.
std::string quotedName(const Module& module, Instruction variable) {
  for (const Id id :
       {variable.result(), variable.is(Op::OpVariable) ? as::Named(pointeeOf(module, variable)).id() : 0}) {
    for (const as::Name name : module.section(Section::Names)) {
      if (name.is(Op::OpName) && name.target() == id && !name.text().empty())
        return " '" + std::string(name.text()) + "'";
    }
  }
  return {};
}

uint32_t defaultBinding(EntryPoint entry) {
  using Model = spv::ExecutionModel;
  const Model model = entry.model();
  if (within(model, Model::Vertex, Model::GLCompute)) return word(model);
  if (model == Model::TaskEXT || model == Model::TaskNV) return 6;
  if (model == Model::MeshEXT || model == Model::MeshNV) return 7;
  return within(model, Model::RayGenerationKHR, Model::CallableKHR) ? 8 + word(model) - word(Model::RayGenerationKHR)
                                                                    : 14;
}

/// Up to the mesh stage, the default bindings count as Vulkan's stage bits do.
uint32_t stageBits(const Shader& shader) {
  uint32_t bits = 0;
  for (const EntryPoint entry : shader.entries) {
    bits |= defaultBinding(entry) <= 7 ? 1U << defaultBinding(entry) : Table::kAllStages;
  }
  return bits != 0 ? bits : Table::kAllStages;
}

class Planner {
public:
  explicit Planner(const Shader& shader)
      : shader_(shader), module_(shader.module), taken_(module_.pool()), layout_(module_.pool()) {
    forEachVariable([&](as::Variable variable) {
      const Id id = variable.result();
      if (shader.decorations.has(id, Decoration::Binding)) taken_[shader.bindingOf(id)] = id;
    });
  }

  TableLayout take() { return std::move(layout_); }

  Problem assignSlots(std::span<const Descriptor> descriptors, std::span<const bool> needsEntry) {
    // Variables that alias one binding share its entries.
    PerBinding lengths(module_.pool());
    for (const auto& [descriptor, isNeeded] : llvm::zip(descriptors, needsEntry)) {
      if (!isNeeded) continue;
      uint32_t& length = lengths[descriptor.binding];
      length = std::max(length, descriptor.count != 0 ? descriptor.count : shader_.options.unsizedArrayEntries);
      if (length == 0) return "unsizedArrayEntries is 0, but " + text(descriptor.binding) + " is an unsized array";
      layout_.unsized |= descriptor.count == 0;
    }
    PerBinding givenSlots(module_.pool());
    // OpenGL and HLSL number storage images apart from textures, so those two need not be the same image.
    PerBinding textureSlots(module_.pool());
    PerBinding storageSlots(module_.pool());
    uint64_t next = 1;
    if (Problem problem = takeGivenSlots(lengths, givenSlots, next)) return problem;
    uint64_t entries = 1;
    for (const auto& [descriptor, isNeeded] : llvm::zip(descriptors, needsEntry)) {
      layout_.slots.push(std::nullopt);
      if (!isNeeded) continue;
      const uint32_t length = lengths[descriptor.binding];
      uint32_t& slot = (descriptor.imageType.isStorage() ? storageSlots : textureSlots)[descriptor.binding];
      if (slot == 0) slot = givenSlots.find(descriptor.binding).value_or(0);
      const uint64_t first = slot != 0 ? slot : std::exchange(next, next + length);
      entries = std::max(entries, first + length);
      if (entries > kMaxEntries) return "the table would have more than " + to_string(kMaxEntries) + " entries";
      layout_.slots.back() = slot = static_cast<uint32_t>(first);
    }
    layout_.table.entries = static_cast<uint32_t>(entries);
    return std::nullopt;
  }

  Problem operator()(DefaultTable /*placement*/) {
    const uint32_t first = shader_.entries.empty() ? 0 : defaultBinding(shader_.entries[0]);
    layout_.table.stages = stageBits(shader_);
    // An array of unknown length may have a variable count, and then no binding of its set can come after it.
    Map<uint32_t, uint32_t> lastOfSet(module_.pool());
    forEachVariable([&](as::Variable variable) {
      if (!variable.is(Op::OpVariable) || !pointeeOf(module_, variable).is(Op::OpTypeRuntimeArray)) return;
      const Binding binding = shader_.bindingOf(variable.result());
      lastOfSet[binding.set] = std::max(lastOfSet[binding.set], binding.binding);
    });
    for (Binding binding{kDefaultSet, first};; binding = {binding.set + 1, first}) {
      while (taken_.find(binding)) ++binding.binding;
      if (binding.binding < lastOfSet.find(binding.set).value_or(~0U)) return (*this)(TableAtBinding{binding});
    }
  }

  Problem operator()(TableAtBinding placement) {
    if (const auto user = taken_.find(placement.binding)) {
      return "the table can't go at " + text(placement.binding) + ": the shader has a resource" +
             quotedName(module_, module_.find(*user)) + " there";
    }
    const bool large = layout_.unsized || layout_.table.entries > kMaxUniformEntries;
    return place(large ? TableKind::Storage : TableKind::Uniform, placement.binding, 0, module_.at(0));
  }

  Problem operator()(TableInBuffer placement) {
    const as::Variable variable = module_.find(taken_.find(placement.binding).value_or(0));
    const bool isStorage = variable && shader_.isStorageBuffer(variable);
    if (variable && !isStorage && variable.storage() != StorageClass::Uniform) {
      return "the table can't go in " + text(placement.binding) + ": the resource" + quotedName(module_, variable) +
             " there is not a buffer";
    }
    return place(isStorage ? TableKind::Storage : TableKind::Uniform, placement.binding, placement.offset, variable);
  }

  Problem operator()(TableInPushConstants placement) {
    Instruction block = module_.at(0);
    bool several = false;
    forEachVariable([&](as::Variable variable) {
      if (variable.storage() == StorageClass::PushConstant) several |= !!std::exchange(block, variable);
    });
    if (several) return "the table can't go in push constants: the module has several blocks of them";
    return place(TableKind::PushConstant, {}, placement.offset, block);
  }

private:
  /// Untyped ones too, which are rare enough to search for.
  void forEachVariable(llvm::function_ref<void(as::Variable)> visit) const {
    for (const Offset offset : module_.globalVariables()) visit(module_.at(offset));
    if (!module_.hasForeign()) return;
    for (const Instruction declaration : module_.section(Section::Declarations)) {
      if (declaration.is(kOpUntypedVariable)) visit(declaration);
    }
  }

  Problem takeGivenSlots(const PerBinding& lengths, PerBinding& slots, uint64_t& next) const {
    Vector<Slot> used(module_.pool());
    for (const Slot& slot : shader_.options.slots) {
      if (slot.slot == 0) return text(slot.binding) + " can't have slot 0, which is the render target's";
      const uint32_t earlier = std::exchange(slots[slot.binding], slot.slot);
      if (earlier != 0 && earlier != slot.slot) return text(slot.binding) + " is given two slots";
      const auto length = lengths.find(slot.binding);
      if (length && earlier == 0) used.push(slot);
      next = std::max(next, uint64_t{slot.slot} + length.value_or(1));
    }
    std::ranges::sort(used, [](Slot a, Slot b) { return a.slot < b.slot; });
    for (size_t i = 1; i < used.size(); ++i) {
      if (used[i].slot - used[i - 1].slot >= lengths.find(used[i - 1].binding)) continue;
      return "slot " + to_string(used[i].slot) + " of " + text(used[i].binding) + " is taken by " +
             text(used[i - 1].binding);
    }
    return std::nullopt;
  }

  Problem place(TableKind kind, Binding binding, uint32_t offset, Instruction variable) {
    layout_.table = {kind, binding.set, binding.binding, offset, layout_.table.entries, layout_.table.stages};
    if (offset % kEntryBytes != 0) return "the table's offset, " + to_string(offset) + ", is not a multiple of 16";
    if (kind != TableKind::Storage && layout_.table.entries > kMaxUniformEntries) {
      return "a table of " + to_string(layout_.table.entries) + " entries needs a storage buffer";
    }
    layout_.unsized &= kind == TableKind::Storage;
    return variable ? placeInBlock(variable) : std::nullopt;
  }

  /// Uses an array of vec4 that the shader declares there, or adds one. Where a buffer's type can't grow, a second
  /// variable on the same binding holds the table.
  Problem placeInBlock(Instruction variable) {
    const Decorations layout(
        module_, {Decoration::Offset, Decoration::ArrayStride, Decoration::MatrixStride, Decoration::RowMajor});
    const Instruction pointee = pointeeOf(module_, variable);
    const as::StructType block = innermost(pointee);
    if (!block.is(Op::OpTypeStruct)) return "the table can't join memory that is untyped, or not a block";
    const bool isPushed = layout_.table.kind == TableKind::PushConstant;
    const ByteRange table{layout_.table.offset, layout_.table.offset + uint64_t{layout_.table.entries} * kEntryBytes};
    const uint32_t members = block.memberCount();
    bool comesLast = true;
    for (const uint32_t member : llvm::seq(0U, members)) {
      const ByteRange bytes = bytesOfMember(module_, layout, block, member);
      comesLast &= bytes.end <= table.begin;
      if (bytes.end <= table.begin || table.end <= bytes.begin) continue;
      const as::SequenceType type = partType(module_, block, member);
      const bool isTable = isArray(type) && shapeOf(type.element()) == Shape{Scalar::Float, 4} &&
                           layout.find(type.id(), Decoration::ArrayStride) == kEntryBytes &&
                           bytes.begin == table.begin && bytes.end >= table.end;
      if (isTable) return isArray(pointee) ? std::nullopt : use(variable, member);
      return "the table, at bytes " + to_string(table.begin) + " to " + to_string(table.end) + ", overlaps member " +
             to_string(member) + " of the " + (isPushed ? "push constants" : "buffer") + quotedName(module_, variable) +
             ", which starts at byte " + to_string(bytes.begin);
    }
    if ((comesLast || isPushed) && !isArray(pointee) && canGrow(block, variable, isPushed))
      return use(variable, members);
    return isPushed ? Problem("the table can't join push constants that the shader copies as a whole") : std::nullopt;
  }

  Problem use(Instruction variable, uint32_t member) {
    layout_.variable = variable.result();
    layout_.member = member;
    layout_.unsized = false;
    return std::nullopt;
  }

  [[nodiscard]] bool canGrow(as::StructType block, Instruction variable, bool mustShare) const {
    const Id id = block.id();
    for (const Instruction user : module_.between(block.end(), module_.endOf(Section::Functions))) {
      const bool listsMembers = user.is(Op::OpCompositeConstruct) || user.is(Op::OpConstantComposite) ||
                                user.is(Op::OpSpecConstantComposite) || user.is(Op::OpCopyLogical);
      if (listsMembers && user.type() == id) return false;
      if (user.is(Op::OpCopyLogical) && module_.typeOf(as::Operation(user).argument(0)).offset() == block.offset())
        return false;
      const bool isOtherVariable = user.is(Op::OpVariable) && user.offset() != variable.offset();
      if (!mustShare && isOtherVariable && innermost(pointeeOf(module_, user)).offset() == block.offset()) return false;
    }
    return !layout_.unsized;
  }

  const Shader& shader_;
  const Module& module_;
  Map<Binding, Id> taken_;  // by which variable
  TableLayout layout_;
};

}  // namespace

std::variant<TableLayout, Error> layOutTable(const Shader& shader, std::span<const Descriptor> descriptors,
                                             std::span<const bool> needsEntry) {
  Planner planner(shader);
  Problem problem = planner.assignSlots(descriptors, needsEntry);
  if (!problem) problem = std::visit(planner, shader.options.table);
  if (problem) return Error{ErrorCode::BadOptions, std::move(*problem)};
  return planner.take();
}

}  // namespace renderscale::passes

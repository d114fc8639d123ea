#include "translate/cross/table_binding.hpp"

#include <algorithm>

#include "translate/cross/prepare.hpp"

namespace renderscale::translate {
namespace {

// The fewest bindings that a driver may have.
constexpr uint32_t kUniformBindings = 24;
constexpr uint32_t kStorageBindings = 8;
constexpr uint32_t kEsStorageBindings = 4;

// A block that states no binding gets 0, and emulators number their own from there. So tables keep far from 0.
constexpr uint32_t kFirstUniformTable = 16;

/// The bindings that every driver has, the best first. All stages of a program share the same bindings, so each stage
/// has a different first choice.
std::vector<uint32_t> candidates(TableKind kind, Stage stage, bool es) {
  const auto position = static_cast<uint32_t>(stage);
  const bool isUniform = kind == TableKind::Uniform;
  const uint32_t storageCount = es ? kEsStorageBindings : kStorageBindings;
  const uint32_t count = isUniform ? kUniformBindings : storageCount;
  // Storage bindings are few, so the commonest stages get the highest.
  const uint32_t fromTop = stage == Stage::Fragment || stage == Stage::Compute ? 0 : position + 1;
  const uint32_t first = isUniform ? kFirstUniformTable + position : count - 1 - fromTop % count;
  std::vector<uint32_t> bindings{first % count};
  // The next best are those at which no other stage starts.
  const uint32_t spare = isUniform ? kFirstUniformTable : count - 2;
  for (uint32_t step = 1; step <= count; ++step) bindings.push_back((spare + count - step) % count);
  return bindings;
}

/// From SPIR-V 1.4 on, each entry point has only the descriptors that it lists. This selects the first entry point that
/// has the scale table, and returns its descriptors.
std::vector<Descriptor> descriptorsBesideTable(spirv_cross::Compiler& compiler, const Table& table) {
  for (const spirv_cross::EntryPoint& entry : compiler.get_entry_points_and_stages()) {
    compiler.set_entry_point(entry.name, entry.execution_model);
    std::vector<Descriptor> descriptors = descriptorsOf(compiler, table);
    if (std::ranges::any_of(descriptors, &Descriptor::holdsTable)) return descriptors;
  }
  throw std::runtime_error("no entry point has the scale table");
}

void setDecoration(Words& words, const spirv_cross::Compiler& compiler, uint32_t id, spv::Decoration decoration,
                   uint32_t value) {
  uint32_t offset = 0;
  if (compiler.get_binary_offset_for_decoration(id, decoration, offset)) words[offset] = value;
}

}  // namespace

bool moveTableForOpenGl(Words& words, Table& table, bool es) {
  spirv_cross::Compiler compiler(words);
  const std::vector<Descriptor> descriptors = descriptorsBesideTable(compiler, table);
  const auto holder = std::ranges::find_if(descriptors, &Descriptor::holdsTable);

  const auto isFree = [&](uint32_t binding) {
    return std::ranges::none_of(descriptors, [&](const Descriptor& other) {
      return other.kind == holder->kind && !other.holdsTable && other.origin && other.origin->binding <= binding &&
             binding - other.origin->binding < std::max(other.count, 1U);
    });
  };
  const Stage stage = stageOf(compiler.get_execution_model()).value_or(Stage::Compute);
  const std::vector<uint32_t> guaranteed = candidates(table.kind, stage, es);
  const auto best = std::ranges::find_if(guaranteed, isFree);
  uint32_t binding = best != guaranteed.end() ? *best : 0;
  while (!isFree(binding)) ++binding;

  setDecoration(words, compiler, holder->id, spv::DecorationDescriptorSet, 0);
  setDecoration(words, compiler, holder->id, spv::DecorationBinding, binding);
  table.set = 0;
  table.binding = binding;
  return best != guaranteed.end();
}

}  // namespace renderscale::translate

#include "translate/cross/table_binding.hpp"

#include <algorithm>

#include "translate/cross/prepare.hpp"

namespace renderscale::translate {
namespace {

// The fewest bindings that a driver may have.
constexpr uint32_t kUniformBindings = 24;
constexpr uint32_t kStorageBindings = 8;
constexpr uint32_t kEsStorageBindings = 4;

// A block that names no binding has 0, and hosts count from there, so tables keep far from it.
constexpr uint32_t kFirstUniformTable = 16;

/// The bindings that every driver has, the best first. All stages share one row, so each starts at a number of its own.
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

void setDecoration(Words& words, const spirv_cross::Compiler& compiler, uint32_t id, spv::Decoration decoration,
                   uint32_t value) {
  uint32_t offset = 0;
  if (compiler.get_binary_offset_for_decoration(id, decoration, offset)) words[offset] = value;
}

}  // namespace

bool moveTableForOpenGl(Module& module, bool es) {
  const spirv_cross::Compiler compiler(module.words);
  const std::vector<Descriptor> descriptors = descriptorsOf(compiler, module.table);
  const auto holder = std::ranges::find_if(descriptors, &Descriptor::holdsTable);
  if (!module.table || holder == descriptors.end()) throw std::runtime_error("no stage reads the scale table");

  const auto isFree = [&](uint32_t binding) {
    return std::ranges::none_of(descriptors, [&](const Descriptor& other) {
      return other.kind == holder->kind && !other.holdsTable && other.origin && other.origin->binding <= binding &&
             binding - other.origin->binding < std::max(other.count, 1U);
    });
  };
  const Stage stage = stageOf(compiler.get_execution_model()).value_or(Stage::Compute);
  const std::vector<uint32_t> guaranteed = candidates(module.table->kind, stage, es);
  const auto best = std::ranges::find_if(guaranteed, isFree);
  uint32_t binding = best != guaranteed.end() ? *best : 0;
  while (!isFree(binding)) ++binding;

  setDecoration(module.words, compiler, holder->id, spv::DecorationDescriptorSet, 0);
  setDecoration(module.words, compiler, holder->id, spv::DecorationBinding, binding);
  module.table->set = 0;
  module.table->binding = binding;
  return best != guaranteed.end();
}

}  // namespace renderscale::translate

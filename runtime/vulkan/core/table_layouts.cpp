#include "runtime/vulkan/core/table_layouts.hpp"

namespace renderscale::vulkan {
namespace {

VkDescriptorType typeOf(const Table& table) {
  return table.kind == TableKind::Uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC
                                          : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

}  // namespace

void gatherTables(std::span<const Report* const> shaders, std::vector<Table>& tables) {
  tables.clear();
  for (const Report* shader : shaders) {
    if (!shader->table) continue;
    const Table& table = *shader->table;
    const auto known = std::ranges::find_if(tables, [&](const Table& other) { return haveOnePlace(table, other); });
    if (known != tables.end()) {
      known->entries = std::max(known->entries, table.entries);
      known->stages |= table.stages;
    } else {
      tables.insert(std::ranges::upper_bound(tables, table.binding, {}, &Table::binding), table);
    }
  }
}

uint32_t TableLayouts::rangeOf(const Table& table) const {
  return table.kind == TableKind::Uniform ? std::min(gpu_.limits.maxUniformBufferRange, kMaxUniformRange)
                                          : std::min(kMaxTableBytes, bytesOf(table));
}

bool TableLayouts::fits(const Layout& layout, std::span<const Table> tables) const {
  size_t next = 0;
  for (const Table& table : tables) {
    if (!isInBuffer(table)) continue;
    if (next == layout.ranges.size() || table.set != layout.set || table.offset != 0) return false;
    const VkDescriptorSetLayoutBinding& binding = layout.descriptors.bindings[next];
    if (binding.binding != table.binding || binding.descriptorType != typeOf(table)) return false;
    if (binding.stageFlags != table.stages) return false;
    if (layout.ranges[next++] != rangeOf(table) || bytesOf(table) > rangeOf(table)) return false;
  }
  return next == layout.ranges.size();
}

Status TableLayouts::check(std::span<const Report* const> shaders, const Table& table, const Layout& soFar) const {
  const auto usesSet = [&](const Report* shader) {
    return (table.set < 32 && (shader->sets >> table.set & 1) != 0) ||
           std::ranges::find(shader->textures, table.set, &Texture::set) != shader->textures.end();
  };
  RENDERSCALE_TRY(require(table.offset == 0 && std::ranges::none_of(shaders, usesSet),
                          "a table shares its set with a shader's descriptors: use fillTable() and writeTable()"));
  RENDERSCALE_TRY(require(
      soFar.ranges.empty() || (soFar.set == table.set && soFar.descriptors.bindings.back().binding != table.binding),
      "the tables of one pipeline are in two sets, or clash in one binding"));
  return require(table.entries > 0 && bytesOf(table) <= rangeOf(table),
                 "a table is empty, or too long for its kind of buffer");
}

Expected<const TableLayouts::Layout*> TableLayouts::get(std::span<const Report* const> shaders,
                                                        std::span<const Table> tables) {
  Layout layout;
  for (const Table& table : tables) {
    if (!isInBuffer(table)) continue;
    RENDERSCALE_TRY(check(shaders, table, layout));
    layout.set = table.set;
    layout.descriptors.bindings.push_back({table.binding, typeOf(table), 1, table.stages});
    layout.ranges.push_back(rangeOf(table));
  }
  if (layout.ranges.empty()) return {nullptr};

  const std::scoped_lock lock(mutex_);
  for (const Layout& known : layouts_) {
    if (fits(known, tables)) return &known;
  }
  RENDERSCALE_TRY(gpu_.createSetLayout(layout.descriptors, layout.descriptors.bindings));
  return &layouts_.emplace_back(std::move(layout));
}

}  // namespace renderscale::vulkan

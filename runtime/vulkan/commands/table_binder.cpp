#include "runtime/vulkan/commands/table_binder.hpp"

#include "runtime/policy/entries.hpp"

namespace renderscale::vulkan {
namespace {

/// Without the device feature largePoints, a shader must not write a point size above 1.
bool mustKeepPointSize(const Core& core, const Report& shader) {
  return !core.largePoints && shader.features.has(Feature::PointSize) &&
         (shader.table->stages & VK_SHADER_STAGE_FRAGMENT_BIT) == 0;
}

}  // namespace

Status TableBinder::bindForDraw(VkCommandBuffer commands, PipelineLayout layout, const Pass& pass,
                                const Decision& decision) {
  RENDERSCALE_TRY(write(pass, decision, drawEntry(decision.target, pass)));
  bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout);
  // Without large points, the tables depend on more than TableInputs compares, so the fast path must stay off.
  if (core_.largePoints) lastDraw_.remember(pass, decision);
  return {};
}

void TableBinder::layOut(const Pass& pass) {
  gatherTables(pass.shaders, nextTables_);
  if (nextTables_ != tables_) forget();
  std::swap(nextTables_, tables_);
  firsts_.resize(tables_.size());
  size_t next = 0;
  for (const bool inBuffer : {true, false}) {
    bufferBytes_ = static_cast<uint32_t>(next * sizeof(TableEntry));
    for (size_t i = 0; i < tables_.size(); ++i) {
      if (isInBuffer(tables_[i]) != inBuffer) continue;
      firsts_[i] = next;
      next += (inBuffer ? memory_.aligned(bytesOf(tables_[i])) : bytesOf(tables_[i])) / sizeof(TableEntry);
    }
  }
  readers_.clear();
  for (const Report* shader : pass.shaders) {
    Reader& reader = readers_.emplace_back(Reader{shader->table});
    for (size_t i = 0; reader.table && i < tables_.size(); ++i) {
      if (haveOnePlace(tables_[i], *reader.table)) reader.first = firsts_[i];
    }
  }
}

void TableBinder::listEntries(const Pass& pass, const Decision& decision, TableEntry target) {
  nextEntries_.clear();
  auto reader = readers_.begin();
  for (const Report* shader : pass.shaders) {
    const auto add = [&](const policy::Entry& entry) {
      if (entry.slot < shader->table->entries) nextEntries_.push_back({reader->first + entry.slot, entry.value()});
    };
    if (shader->table) {
      const TableEntry unscaled{1, 1, target.nativeWidth, target.nativeHeight};
      nextEntries_.push_back({reader->first, mustKeepPointSize(core_, *shader) ? unscaled : target});
      policy::forEachArrayEntry(pass.shaders, *shader, pass.arrays, decision.elements, add);
      policy::forEachListedEntry(pass.shaders, *shader, pass.textures, decision.textures, decision.blurred, add);
    }
    ++reader;
  }
}

Status TableBinder::write(const Pass& pass, const Decision& decision, TableEntry target, TableUse use) {
  RENDERSCALE_TRY(require(decision.textures.size() == pass.textures.size(), "the decision is for another pass"));
  lastDraw_.forget();
  if (!std::ranges::equal(pass.shaders, readers_, {}, &Report::table, &Reader::table)) layOut(pass);
  listEntries(pass, decision, target);
  if (isWritten_ && use == TableUse::OnlyRead && nextEntries_ == entries_) return {};

  forget();
  std::swap(nextEntries_, entries_);
  RENDERSCALE_TRY(store(pass, use));
  isWritten_ = use == TableUse::OnlyRead;
  boundLayout_ = VK_NULL_HANDLE;
  return {};
}

Status TableBinder::store(const Pass& pass, TableUse use) {
  offsets_.clear();
  pushed_.clear();
  for (const Table& table : tables_) {
    if (isInBuffer(table)) continue;
    RENDERSCALE_TRY(require(uint64_t{table.offset} + bytesOf(table) <= core_.gpu.limits.maxPushConstantsSize,
                            "a table reaches past the device's push constants"));
    pushed_.resize(pushed_.size() + table.entries);
  }
  const auto layout = layoutFor(pass);
  if (!layout) return layout.error();
  writeOver(pushed_, entries_, bufferBytes_ / sizeof(TableEntry));
  if (*layout == nullptr) return {};

  const auto stored = memory_.store(bufferBytes_, entries_, **layout, use);
  if (!stored) return stored.error();
  stored_ = *stored;
  setIndex_ = (*layout)->set;
  for (size_t i = 0; i < tables_.size(); ++i) {
    if (isInBuffer(tables_[i]))
      offsets_.push_back(stored_.offset + static_cast<uint32_t>(firsts_[i] * sizeof(TableEntry)));
  }
  return {};
}

Expected<const TableLayouts::Layout*> TableBinder::layoutFor(const Pass& pass) {
  if (std::ranges::none_of(tables_, isInBuffer)) return {nullptr};
  for (const TableLayouts::Layout* known : layouts_) {
    if (core_.tableLayouts.fits(*known, tables_)) return known;
  }
  const auto layout = core_.tableLayouts.get(pass.shaders, tables_);
  if (layout) layouts_.push_back(*layout);
  return layout;
}

void TableBinder::bind(VkCommandBuffer commands, VkPipelineBindPoint point, PipelineLayout layout) {
  if (layout.handle == boundLayout_ && point == boundPoint_) return;
  ++revision_;
  boundLayout_ = layout.handle;
  boundPoint_ = point;
  const Functions& vk = core_.gpu.vk;
  const TableEntry* entries = pushed_.data();
  for (const Table& table : tables_) {
    if (isInBuffer(table)) continue;
    vk.vkCmdPushConstants(commands, layout.handle, layout.pushConstantStages, table.offset, bytesOf(table), entries);
    entries += table.entries;
  }
  if (offsets_.empty()) return;
  vk.vkCmdBindDescriptorSets(commands, point, layout.handle, setIndex_, 1, &stored_.set, countOf(offsets_),
                             offsets_.data());
}

BufferSlice TableBinder::firstSlice() const {
  return offsets_.empty() ? BufferSlice() : BufferSlice{stored_.buffer, offsets_.front()};
}

}  // namespace renderscale::vulkan

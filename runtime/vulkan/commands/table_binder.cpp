#include "runtime/vulkan/commands/table_binder.hpp"

#include "runtime/policy/bindings.hpp"

namespace renderscale::vulkan {

void TableBinder::layOut(const Pass& pass) {
  gatherTables(pass.shaders, nextTables_);
  if (nextTables_ != tables_) forget();
  std::swap(nextTables_, tables_);
  readers_.clear();
  for (const Report* shader : pass.shaders) {
    Reader& reader = readers_.emplace_back(Reader{shader->table});
    if (!reader.table) continue;
    for (auto table = tables_.begin(); !haveOnePlace(*table, *reader.table); ++table) reader.first += table->entries;
  }
}

void TableBinder::fill() {
  entries_.clear();
  for (const Table& table : tables_) {
    entries_.push_back(target_);
    entries_.resize(entries_.size() - 1 + table.entries);
  }
  for (const Scaled& entry : scaled_) entries_[entry.index] = tableEntry(entry.resolution);
}

Status TableBinder::write(const Pass& pass, const Decision& decision, TableEntry target) {
  RENDERSCALE_TRY(require(decision.textures.size() == pass.textures.size(), "the decision is for another pass"));
  if (!std::ranges::equal(pass.shaders, readers_, {}, &Report::table, &Reader::table)) layOut(pass);
  const policy::Bindings bindings(pass.textures);
  nextScaled_.clear();
  auto reader = readers_.cbegin();
  for (const Report* shader : pass.shaders) {
    const size_t first = reader++->first;
    if (!shader->table) continue;
    bindings.forEachSlot(*shader, shader->table->entries, [&](size_t slot, size_t index) {
      if (!decision.textures[index].isNative()) nextScaled_.push_back({first + slot, decision.textures[index]});
    });
  }
  if (isWritten_ && (target == target_ || tables_.empty()) && nextScaled_ == scaled_) return {};

  forget();
  target_ = target;
  std::swap(nextScaled_, scaled_);
  RENDERSCALE_TRY(store(pass));
  isWritten_ = true;
  boundLayout_ = VK_NULL_HANDLE;
  return {};
}

Status TableBinder::store(const Pass& pass) {
  offsets_.clear();
  uint32_t bytes = 0;
  for (const Table& table : tables_) {
    const bool fits = uint64_t{table.offset} + bytesOf(table) <= core_.gpu.limits.maxPushConstantsSize;
    RENDERSCALE_TRY(require(isInBuffer(table) || fits, "a table reaches past the device's push constants"));
    if (isInBuffer(table)) bytes += memory_.aligned(bytesOf(table));
  }
  const auto layout = layoutFor(pass);
  if (!layout) return layout.error();
  fill();
  if (*layout == nullptr) return {};

  RENDERSCALE_TRY(memory_.reserve(bytes));
  const Expected<VkDescriptorSet> set = memory_.set(**layout);
  if (!set) return set.error();
  buffer_ = memory_.buffer();
  setIndex_ = (*layout)->set;
  set_ = *set;
  const TableEntry* entries = entries_.data();
  for (const Table& table : tables_) {
    if (isInBuffer(table)) offsets_.push_back(memory_.append({entries, table.entries}));
    entries += table.entries;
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
  const TableEntry* entries = entries_.data();
  for (const Table& table : tables_) {
    if (!isInBuffer(table)) {
      vk.vkCmdPushConstants(commands, layout.handle, layout.pushConstantStages, table.offset, bytesOf(table), entries);
    }
    entries += table.entries;
  }
  if (offsets_.empty()) return;
  vk.vkCmdBindDescriptorSets(commands, point, layout.handle, setIndex_, 1, &set_, countOf(offsets_), offsets_.data());
}

BufferSlice TableBinder::firstSlice() const {
  return offsets_.empty() ? BufferSlice() : BufferSlice{buffer_, offsets_.front()};
}

}  // namespace renderscale::vulkan

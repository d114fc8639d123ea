#include "runtime/vulkan/commands/table_binder.hpp"

namespace renderscale::vulkan {

void TableBinder::fill(const Pass& pass, const Decision& decision, TableEntry target) {
  gatherTables(pass.shaders, next_.tables);
  size_t used = 0;
  for (const Table& table : next_.tables) {
    readers_.clear();
    for (const Report* shader : pass.shaders) {
      if (shader->table && haveOnePlace(*shader->table, table)) readers_.push_back(shader);
    }
    if (next_.entries.size() < used + table.entries) next_.entries.resize(used + table.entries);
    fillTable(std::span(next_.entries).subspan(used, table.entries), target, readers_, pass.textures,
              decision.textures);
    used += table.entries;
  }
  next_.entries.resize(used);
}

Status TableBinder::write(const Pass& pass, const Decision& decision, TableEntry target) {
  RENDERSCALE_TRY(require(decision.textures.size() == pass.textures.size(), "the decision is for another pass"));
  fill(pass, decision, target);
  if (isWritten_ && next_ == written_) return {};
  forget();
  std::swap(next_, written_);
  RENDERSCALE_TRY(store(pass));
  isWritten_ = true;
  boundLayout_ = VK_NULL_HANDLE;
  return {};
}

Status TableBinder::store(const Pass& pass) {
  offsets_.clear();
  uint32_t bytes = 0;
  for (const Table& table : written_.tables) bytes += isInBuffer(table) ? memory_.aligned(bytesOf(table)) : 0;
  if (bytes == 0) return {};

  const auto layout = layoutFor(pass);
  if (!layout) return layout.error();
  RENDERSCALE_TRY(memory_.reserve(bytes));
  const Expected<VkDescriptorSet> set = memory_.set(**layout);
  if (!set) return set.error();
  buffer_ = memory_.buffer();
  setIndex_ = (*layout)->set;
  set_ = *set;
  const TableEntry* entries = written_.entries.data();
  for (const Table& table : written_.tables) {
    if (isInBuffer(table)) offsets_.push_back(memory_.append({entries, table.entries}));
    entries += table.entries;
  }
  return {};
}

Expected<const TableLayouts::Layout*> TableBinder::layoutFor(const Pass& pass) {
  for (const TableLayouts::Layout* known : layouts_) {
    if (core_.tableLayouts.fits(*known, written_.tables)) return known;
  }
  const auto layout = core_.tableLayouts.get(pass.shaders, written_.tables);
  if (layout) layouts_.push_back(*layout);
  return layout;
}

void TableBinder::bind(VkCommandBuffer commands, VkPipelineBindPoint point, PipelineLayout layout) {
  if (layout.handle == boundLayout_ && point == boundPoint_) return;
  ++revision_;
  boundLayout_ = layout.handle;
  boundPoint_ = point;
  const Functions& vk = core_.gpu.vk;
  const TableEntry* entries = written_.entries.data();
  for (const Table& table : written_.tables) {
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

#include "runtime/vulkan/commands/table_memory.hpp"

namespace renderscale::vulkan {
namespace {

constexpr uint32_t kBlockBytes = 1 << 19;
constexpr uint32_t kMostShortBytes = 1 << 17;
constexpr uint64_t kIdleFrames = 60;
constexpr VkBufferUsageFlags kUsage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                      VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;

}  // namespace

void writeOver(std::span<TableEntry> table, std::span<const SparseEntry> entries, size_t firstIndex) {
  for (const auto& [index, value] : entries) {
    if (index >= firstIndex && index - firstIndex < table.size()) table[index - firstIndex] = value;
  }
}

std::span<TableEntry> TableMemory::Block::at(uint32_t offset, uint32_t bytes) const {
  return {static_cast<TableEntry*>(buffer.memory->mapped) + offset / sizeof(TableEntry), bytes / sizeof(TableEntry)};
}

TableMemory::TableMemory(Core& core)
    : core_(core),
      alignment_(static_cast<uint32_t>(std::max(core.gpu.limits.minUniformBufferOffsetAlignment,
                                                core.gpu.limits.minStorageBufferOffsetAlignment))) {}

TableMemory::~TableMemory() { core_.timeline.retire(std::pair(std::move(short_), std::move(long_))); }

void TableMemory::freeIdle() {
  const Timeline& timeline = core_.timeline;
  for (std::list<Block>* blocks : {&short_, &long_}) {
    while (!blocks->empty() && timeline.hasFinished(blocks->back().lastUsed) &&
           timeline.current() - blocks->back().lastUsed >= kIdleFrames) {
      blocks->pop_back();
    }
  }
}

/// Takes the most recently used block that will do, so that the others can fall idle and be freed.
Status TableMemory::takeBlock(std::list<Block>& blocks, uint32_t bytes) const {
  const auto found = std::ranges::find_if(blocks, [&](const Block& block) {
    return block.capacity >= bytes && core_.timeline.hasFinished(block.lastUsed);
  });
  if (found != blocks.end()) {
    blocks.splice(blocks.begin(), blocks, found);
    return {};
  }
  Block block{.capacity = bytes};
  // A uniform descriptor has a fixed range, which reaches past the last table.
  RENDERSCALE_TRY(
      core_.gpu.createBuffer(block.buffer, bytes + TableLayouts::kMaxUniformRange, kUsage, /*mapped=*/true));
  blocks.push_front(std::move(block));
  return {};
}

Expected<uint32_t> TableMemory::append(uint32_t bytes) {
  if (short_.empty() || short_.front().capacity - short_.front().used < bytes) {
    RENDERSCALE_TRY(takeBlock(short_, std::max(bytes, kBlockBytes)));
    short_.front().used = 0;
  }
  Block& block = short_.front();
  block.lastUsed = core_.timeline.current();
  return std::exchange(block.used, block.used + bytes);
}

Expected<uint32_t> TableMemory::storeLong(uint32_t bytes, std::span<const SparseEntry> entries, TableUse use) {
  const auto found = std::ranges::find_if(long_, [&](const Block& block) {
    return use == TableUse::OnlyRead && block.use == use && block.capacity >= bytes &&
           std::ranges::equal(block.entries, entries);
  });
  if (found != long_.end()) {
    long_.splice(long_.begin(), long_, found);
  } else {
    RENDERSCALE_TRY(takeBlock(long_, bytes));
    Block& block = long_.front();
    const std::span table = block.at(0, block.capacity);
    if (std::exchange(block.used, block.capacity) == 0) std::ranges::fill(table, TableEntry());
    for (SparseEntry& old : block.entries) old.value = {};
    writeOver(table, block.entries);
    block.entries.assign(entries.begin(), entries.end());
    writeOver(table, block.entries);
    block.use = use;
  }
  long_.front().lastUsed = core_.timeline.current();
  return 0U;
}

Expected<TableMemory::Stored> TableMemory::store(uint32_t bytes, std::span<const SparseEntry> entries,
                                                 const TableLayouts::Layout& layout, TableUse use) {
  const bool isShort = bytes <= kMostShortBytes;
  const Expected<uint32_t> offset = isShort ? append(bytes) : storeLong(bytes, entries, use);
  if (!offset) return offset.error();
  Block& block = (isShort ? short_ : long_).front();
  if (isShort) {
    std::ranges::fill(block.at(*offset, bytes), TableEntry());
    writeOver(block.at(*offset, bytes), entries);
  }
  const Expected<VkDescriptorSet> set = setOf(block, layout);
  if (!set) return set.error();
  return Stored{*block.buffer.handle, *offset, *set};
}

Expected<VkDescriptorBufferInfo> TableMemory::copy(std::span<const TableEntry> table) {
  const auto bytes = static_cast<uint32_t>(table.size_bytes());
  const Expected<uint32_t> offset = append(aligned(bytes));
  if (!offset) return offset.error();
  std::ranges::copy(table, short_.front().at(*offset, bytes).begin());
  return VkDescriptorBufferInfo{*short_.front().buffer.handle, *offset, bytes};
}

Expected<VkDescriptorSet> TableMemory::setOf(Block& block, const TableLayouts::Layout& layout) const {
  for (const auto& [known, set] : block.sets) {
    if (known == &layout) return set.handle;
  }
  DescriptorSet set;
  RENDERSCALE_TRY(core_.gpu.createSet(set, layout.descriptors));
  for (size_t i = 0; i < layout.ranges.size(); ++i) {
    const VkDescriptorBufferInfo range{*block.buffer.handle, 0, layout.ranges[i]};
    core_.gpu.writeDescriptor(set, layout.descriptors.bindings[i], &range);
  }
  return block.sets.emplace_back(&layout, std::move(set)).second.handle;
}

}  // namespace renderscale::vulkan

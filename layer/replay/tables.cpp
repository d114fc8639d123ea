#include "layer/replay/tables.hpp"

namespace renderscale::layer {
namespace {

/// Vulkan lets no device require a larger alignment for the offset of a uniform or storage buffer.
constexpr size_t kTableAlignment = 256;

}  // namespace

uint64_t Tables::keyOf(const Pipeline& pipeline, const Pass& pass, const Decision& decision, TableEntry target) {
  Hash key{pipeline.tableShape};
  key.add(target);
  const auto addTexture = [&](size_t index) {
    const BoundTexture& bound = pass.textures[index];
    key.add(std::array{bound.set, bound.binding, bound.element, uint32_t{bound.linear}}, decision.textures[index]);
  };
  for (size_t i = 0; i < pass.textures.size(); ++i) {
    if (!decision.textures[i].isNative()) addTexture(i);
  }
  for (const uint32_t index : decision.blurred) addTexture(index);
  if (decision.elements.empty()) return key.value;

  if (std::exchange(elements_.first, decision.elementsVersion) != decision.elementsVersion) {
    Hash all;
    for (const Element& element : decision.elements)
      all.add(element.array, element.index, element.resolution, element.blurred);
    elements_.second = all.value;
  }
  for (const BoundArray& array : pass.arrays) key.add(array.set, array.binding);
  return key.add(elements_.second).value;
}

size_t Tables::bytesOf(const Report& shader) {
  const size_t bytes = shader.table ? shader.table->entries * sizeof(TableEntry) : 0;
  return (bytes + kTableAlignment - 1) / kTableAlignment * kTableAlignment;
}

const Tables::Room* Tables::find(const Pipeline& pipeline, const Pass& pass, const Decision& decision,
                                 TableEntry target, bool isWrittenByGpu) {
  const uint64_t key = isWrittenByGpu ? Hash().add(++gpu_.lastId).value : keyOf(pipeline, pass, decision, target);
  if (last_.first != key) {
    auto found = cache_.find(key);
    if (found == cache_.end()) {
      size_t bytes = 0;
      for (const Report* shader : pass.shaders) bytes += bytesOf(*shader);
      const auto sizeClass = static_cast<uint32_t>(std::bit_width(bytes - 1));
      std::vector<Cache::node_type>& spare = spare_[sizeClass];
      if (spare.empty()) sweep();
      if (spare.empty()) addBlock(sizeClass);
      if (spare.empty()) return nullptr;
      spare.back().key() = key;
      found = cache_.insert(std::move(spare.back())).position;
      spare.pop_back();
      addedSinceSweep_ += bytes;
      fill(found->second, pass, decision, target);
    }
    last_ = {key, &found->second};
  }
  last_.second->lastUsed = gpu_.submission;
  return last_.second;
}

/// Makes the rooms that were unused since the previous sweep spare again. Does nothing until enough new tables have
/// been added, and the GPU has finished the submission of the previous sweep.
void Tables::sweep() {
  constexpr size_t kEnoughBytes = 1 << 18;
  if (addedSinceSweep_ < kEnoughBytes || !gpu_.hasFinished(lastSweep_)) return;
  for (auto next = cache_.begin(); next != cache_.end();) {
    const auto entry = next++;
    if (entry->second.lastUsed <= lastSweep_) spare_[entry->second.sizeClass].push_back(cache_.extract(entry));
  }
  last_ = {};
  addedSinceSweep_ = 0;
  lastSweep_ = gpu_.submission;
}

void Tables::addBlock(uint32_t sizeClass) {
  constexpr uint32_t kBlockClass = 16;
  const DeviceFunctions& vk = gpu_.vk;
  const uint32_t count = 1U << (std::max(sizeClass, kBlockClass) - sizeClass);
  const std::array sizes{VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, count * kTableStages},
                         VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count * kTableStages}};
  const VkDescriptorPoolCreateInfo pool{.maxSets = count, .poolSizeCount = countOf(sizes), .pPoolSizes = sizes.data()};
  const VkBufferCreateInfo buffer{.size = VkDeviceSize{count} << sizeClass,
                                  .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                           VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  Block block;
  if (gpu_.create(block.pool, vk.vkCreateDescriptorPool, vk.vkDestroyDescriptorPool, pool) != VK_SUCCESS ||
      gpu_.create(block.buffer, vk.vkCreateBuffer, vk.vkDestroyBuffer, buffer) != VK_SUCCESS) {
    return;
  }
  VkMemoryRequirements needs;
  vk.vkGetBufferMemoryRequirements(gpu_.device, *block.buffer, &needs);
  void* mapped = nullptr;
  if (!gpu_.allocate(block.memory, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) ||
      vk.vkBindBufferMemory(gpu_.device, *block.buffer, *block.memory, 0) != VK_SUCCESS ||
      vk.vkMapMemory(gpu_.device, *block.memory, 0, VK_WHOLE_SIZE, 0, &mapped) != VK_SUCCESS) {
    return;
  }

  VkDescriptorSetLayout layout = layouts_.tableLayout();
  const auto set = typed(
      VkDescriptorSetAllocateInfo{.descriptorPool = *block.pool, .descriptorSetCount = 1, .pSetLayouts = &layout});
  Cache nodes;
  for (size_t i = 0; i < count; ++i) {
    Room room{{}, {*block.buffer, i << sizeClass}, static_cast<std::byte*>(mapped) + (i << sizeClass), sizeClass};
    if (vk.vkAllocateDescriptorSets(gpu_.device, &set, &room.set) == VK_SUCCESS)
      spare_[sizeClass].push_back(nodes.extract(nodes.emplace(0, room).first));
  }
  blocks_.push_back(std::move(block));
}

void Tables::fill(const Room& room, const Pass& pass, const Decision& decision, TableEntry target) const {
  size_t offset = 0;
  for (const Report* shader : pass.shaders) {
    if (!shader->table) continue;
    const std::span table(reinterpret_cast<TableEntry*>(room.mapped + offset), shader->table->entries);
    fillTable(table, pass, decision, {&shader, 1}, target);
    const VkDescriptorBufferInfo range{room.slice.buffer, room.slice.offset + offset, table.size_bytes()};
    const bool isStorage = shader->table->kind == TableKind::Storage;
    const auto write = typed(VkWriteDescriptorSet{
        .dstSet = room.set,
        .dstBinding = shader->table->binding,
        .descriptorCount = 1,
        .descriptorType = isStorage ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
        .pBufferInfo = &range});
    gpu_.vk.vkUpdateDescriptorSets(gpu_.device, 1, &write, 0, nullptr);
    offset += bytesOf(*shader);
  }
}

}  // namespace renderscale::layer

// Provides scale tables, each with its descriptor set. A steady scene needs the same few tables in every frame, so they
// are cached by their content, and never rewritten while they are in use.
#pragma once

#include "layer/objects/objects.hpp"

namespace renderscale::layer {

class Tables {
public:
  /// A piece of a buffer that holds the tables of all of a pipeline's stages, and the descriptor set that binds them.
  struct Room {
    VkDescriptorSet set = VK_NULL_HANDLE;
    vulkan::BufferSlice slice;
    std::byte* mapped = nullptr;
    uint32_t sizeClass = 0;  ///< log2 of the room's size in bytes
    uint64_t lastUsed = 0;
  };

  explicit Tables(Objects& objects) : gpu_(objects.gpu), layouts_(objects.layouts) {}

  /// Returns a room filled with the tables for this pass, or null if memory has run out. `target` is the tables' entry
  /// 0. Set `isWrittenByGpu` if the GPU will write to the table, as for an indirect dispatch. No other pass then shares
  /// the room.
  const Room* find(const Pipeline& pipeline, const Pass& pass, const Decision& decision, TableEntry target,
                   bool isWrittenByGpu = false);

private:
  struct Block {
    Owned<VkDescriptorPool> pool;
    Owned<VkBuffer> buffer;
    Owned<VkDeviceMemory> memory;
  };

  uint64_t keyOf(const Pipeline& pipeline, const Pass& pass, const Decision& decision, TableEntry target);
  static size_t bytesOf(const Report& shader);
  void sweep();
  void addBlock(uint32_t sizeClass);
  void fill(const Room& room, const Pass& pass, const Decision& decision, TableEntry target) const;

  using Cache = std::unordered_map<uint64_t, Room>;

  Gpu& gpu_;
  DescriptorLayouts& layouts_;
  std::vector<Block> blocks_;
  Cache cache_;
  std::array<std::vector<Cache::node_type>, 32> spare_;  ///< unused rooms, by size class
  std::pair<uint64_t, Room*> last_;
  std::pair<uint64_t, uint64_t> elements_;  ///< the last Decision::elementsVersion seen, and the hash of its elements
  size_t addedSinceSweep_ = 0;
  uint64_t lastSweep_ = 0;
};

}  // namespace renderscale::layer

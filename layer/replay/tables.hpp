// Scale tables, each with its descriptor set. A steady scene needs the same few in every frame, so they are kept by
// their content, and never written while they are in use.
#pragma once

#include "layer/objects/objects.hpp"

namespace renderscale::layer {

class Tables {
public:
  /// Room for the tables of a pipeline's stages.
  struct Room {
    VkDescriptorSet set = VK_NULL_HANDLE;
    vulkan::BufferSlice slice;
    std::byte* mapped = nullptr;
    uint32_t sizeClass = 0;  ///< it has two to the power of this many bytes
    uint64_t lastUsed = 0;
  };

  explicit Tables(Objects& objects) : gpu_(objects.gpu), layouts_(objects.layouts) {}

  /// Null if memory has run out. `target` is entry 0. A table that the GPU will write is shared with no other pass.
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
  std::array<std::vector<Cache::node_type>, 32> spare_;  ///< by size class
  std::pair<uint64_t, Room*> last_;
  std::pair<uint64_t, uint64_t> elements_;  ///< their last version, and its hash
  size_t addedSinceSweep_ = 0;
  uint64_t lastSweep_ = 0;
};

}  // namespace renderscale::layer

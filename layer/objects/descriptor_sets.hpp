// The program's descriptor sets always name its own images. The layer keeps a record of each set's image and sampler
// descriptors, called the mirror, and binds a clone in place of a set that names an image with a twin.
#pragma once

#include "layer/objects/images.hpp"
#include "layer/objects/layouts.hpp"

namespace renderscale::layer {

/// The policy is told about a long array's elements as they are written, so that a draw need not list them all.
constexpr bool isLongArray(const SetBinding& binding) { return binding.count > 32; }

struct ImageDescriptor {
  std::shared_ptr<View> view;
  std::shared_ptr<Sampler> sampler;  ///< null if the binding's sampler is immutable
  VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
  bool isListed = false;  ///< this descriptor is in DescriptorSet::replaced
};

/// Descriptors that were written together. They may run on into the next bindings.
struct Written {
  uint32_t binding = 0;
  uint32_t element = 0;
  uint32_t count = 0;
};

struct DescriptorPool;

struct DescriptorSet {
  /// Cloning a large set after each write would be slow, so its clones are brought up to date from `journal`.
  [[nodiscard]] bool isLarge() const { return size > 256; }
  [[nodiscard]] uint32_t countOf(const SetBinding& binding) const {
    return layout->hasVariableCount && &binding == &layout->bindings.back() ? variableCount : binding.count;
  }
  [[nodiscard]] ArrayId arrayOf(const SetBinding& binding) const {
    const auto found = std::ranges::find(arrays, binding.number, &std::pair<uint32_t, ArrayId>::first);
    return found != arrays.end() ? found->second : ArrayId::None;
  }

  VkDescriptorSet handle = VK_NULL_HANDLE;
  std::shared_ptr<SetLayout> layout;
  uint32_t variableCount = 0;
  size_t size = 0;  ///< in descriptors of all types
  std::vector<ImageDescriptor> mirror;
  std::vector<std::pair<uint32_t, ArrayId>> arrays;  ///< the policy's id for each long array, with its binding number
  bool hasUnnormalizedSampler = false;               ///< stays true when that sampler is overwritten

  DescriptorPool* pool = nullptr;
  size_t placeInPool = 0;

  std::vector<Clone> clones;  ///< the most recently chosen clone is last
  uint64_t checkedAt = 0;     ///< the Images::twinsRevision for which `isCloned` is right; 0 after a write
  bool isCloned = false;
  /// The descriptors, as binding and element, in which a clone differs from the set, or once did.
  std::vector<std::pair<const SetBinding*, uint32_t>> replaced;
  uint64_t listedAt = 0;  ///< the Images::twinsRevision for which `replaced` is complete
  uint64_t writes = 0;
  /// The latest of the writes that `writes` counts. If `writes` is 10 and a clone's is 7, the clone lacks the last 3.
  std::vector<Written> journal;
};

struct DescriptorPool {
  VkDescriptorPoolCreateFlags flags = 0;
  std::vector<DescriptorSet*> sets;
};

class DescriptorSets {
public:
  DescriptorSets(Gpu& gpu, Images& images, DescriptorLayouts& layouts)
      : gpu_(gpu), images_(images), layouts_(layouts) {}

  VkResult createPool(const VkDescriptorPoolCreateInfo* info, const VkAllocationCallbacks* allocator,
                      VkDescriptorPool* out);
  VkResult resetPool(VkDescriptorPool handle, VkDescriptorPoolResetFlags flags);
  void destroyPool(VkDescriptorPool handle, const VkAllocationCallbacks* allocator);
  VkResult allocate(const VkDescriptorSetAllocateInfo* info, VkDescriptorSet* out);
  VkResult free(VkDescriptorPool pool, uint32_t count, const VkDescriptorSet* handles);
  void update(uint32_t writeCount, const VkWriteDescriptorSet* writes, uint32_t copyCount,
              const VkCopyDescriptorSet* copies);
  void updateWithTemplate(VkDescriptorSet handle, VkDescriptorUpdateTemplate with, const void* data);

  // The caller must hold Gpu::mutex for the functions below.

  [[nodiscard]] DescriptorSet* find(VkDescriptorSet handle) const {
    const auto found = sets_.find(handle);
    return found != sets_.end() ? &found->second : nullptr;
  }
  /// Returns the handle to bind: the set's own, or that of a clone which names the twins.
  VkDescriptorSet inUse(DescriptorSet& set) {
    if (set.checkedAt != images_.twinsRevision) chooseClone(set);
    if (!set.isCloned) return set.handle;
    set.clones.back().lastUsed = gpu_.submission;
    return set.clones.back().handle;
  }
  /// Returns what to write for one descriptor: the twin's view if there is one, and a sampler with any rule's mip bias.
  VkDescriptorImageInfo inUse(View& view, Sampler* sampler, VkImageLayout layout);

private:
  using Sets = std::unordered_map<VkDescriptorSet, DescriptorSet>;

  void remove(DescriptorSet& set);
  void store(DescriptorSet& set, const SetBinding& binding, uint32_t element, ImageDescriptor descriptor);
  void write(DescriptorSet& set, const VkDescriptorUpdateTemplateEntry& where, const void* data);
  void copy(const VkCopyDescriptorSet& what);
  [[nodiscard]] float biasOf(const View& view) const;
  [[nodiscard]] bool isReplaced(const ImageDescriptor& descriptor) const;
  static void dropClones(DescriptorSet& set);
  static void noteWrite(DescriptorSet& set, Written written);
  void listIfReplaced(DescriptorSet& set, const SetBinding& binding, uint32_t element) const;
  void chooseClone(DescriptorSet& set);
  std::optional<Clone> takeClone(const DescriptorSet& set);
  void addSpareClones(const DescriptorSet& set, uint64_t shape);
  void copyAll(VkDescriptorSet clone, const DescriptorSet& set);
  void copyChanges(const Clone& clone, const DescriptorSet& set);
  void writeTwins(VkDescriptorSet clone, const DescriptorSet& set);

  Gpu& gpu_;
  Images& images_;
  DescriptorLayouts& layouts_;
  Known<VkDescriptorPool, DescriptorPool> pools_;
  mutable Sets sets_;
  /// Freed sets, whose memory is reused, since many programs allocate sets in every frame.
  std::vector<Sets::node_type> spareSets_;
  Arena scratch_;
  std::vector<VkCopyDescriptorSet> copies_;
  std::vector<ImageDescriptor> copied_;
};

}  // namespace renderscale::layer

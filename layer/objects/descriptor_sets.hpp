// The program's sets always name its own images. We mirror their image descriptors, and bind a clone in place of a set
// that names an image with a twin.
#pragma once

#include "layer/objects/images.hpp"
#include "layer/objects/layouts.hpp"

namespace renderscale::layer {

/// The policy remembers longer arrays than this, so that a draw need not list their elements.
constexpr bool isLongArray(const SetBinding& binding) { return binding.count > 32; }

struct ImageDescriptor {
  std::shared_ptr<View> view;
  std::shared_ptr<Sampler> sampler;  ///< unless it is immutable
  VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
  bool isListed = false;  ///< in its set's `replaced`
};

/// Descriptors that were written together. They may run on into the next bindings.
struct Written {
  uint32_t binding = 0;
  uint32_t element = 0;
  uint32_t count = 0;
};

struct DescriptorPool;

struct DescriptorSet {
  /// Cloning such a set after each write would be slow, so its clones catch up from a journal.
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
  std::vector<std::pair<uint32_t, ArrayId>> arrays;  ///< by the binding's number
  bool hasUnnormalizedSampler = false;               ///< or has had

  DescriptorPool* pool = nullptr;
  size_t placeInPool = 0;

  std::vector<Clone> clones;  ///< the latest last
  uint64_t checkedAt = 0;     ///< the revision of twins for which `isCloned` is right
  bool isCloned = false;
  /// The descriptors, by binding and element, in which a clone differs from the set or once did.
  std::vector<std::pair<const SetBinding*, uint32_t>> replaced;
  uint64_t listedAt = 0;  ///< the revision of twins for which that list is complete
  uint64_t writes = 0;
  std::vector<Written> journal;  ///< the last of those writes, as far back as any clone needs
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

  // The rest needs the lock.

  [[nodiscard]] DescriptorSet* find(VkDescriptorSet handle) const {
    const auto found = sets_.find(handle);
    return found != sets_.end() ? &found->second : nullptr;
  }
  /// The set itself, or a clone that names the twins.
  VkDescriptorSet inUse(DescriptorSet& set) {
    if (set.checkedAt != images_.twinsRevision) chooseClone(set);
    if (!set.isCloned) return set.handle;
    set.clones.back().lastUsed = gpu_.submission;
    return set.clones.back().handle;
  }
  /// One descriptor, with the twin and with a rule's mip bias.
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
  std::vector<Sets::node_type> spareSets_;  ///< with their memory, since many programs allocate sets in every frame
  Arena scratch_;
  std::vector<VkCopyDescriptorSet> copies_;
  std::vector<ImageDescriptor> copied_;
};

}  // namespace renderscale::layer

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
};

struct DescriptorPool;

struct DescriptorSet {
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
  std::vector<ImageDescriptor> mirror;
  std::vector<std::pair<uint32_t, ArrayId>> arrays;  ///< by the binding's number
  bool hasUnnormalizedSampler = false;               ///< or has had

  DescriptorPool* pool = nullptr;
  size_t placeInPool = 0;

  std::vector<Clone> clones;  ///< the latest last
  uint64_t checkedAt = 0;     ///< the revision of twins for which `isCloned` is right
  bool isCloned = false;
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
  [[nodiscard]] float biasOf(const View& view) const;
  [[nodiscard]] bool isReplaced(const ImageDescriptor& descriptor) const;
  static void dropClones(DescriptorSet& set);
  void chooseClone(DescriptorSet& set);
  std::optional<Clone> takeClone(const DescriptorSet& set);
  void addSpareClones(const DescriptorSet& set, uint64_t shape);
  void fill(VkDescriptorSet clone, const DescriptorSet& set);

  Gpu& gpu_;
  Images& images_;
  DescriptorLayouts& layouts_;
  Known<VkDescriptorPool, DescriptorPool> pools_;
  mutable Sets sets_;
  std::vector<Sets::node_type> spareSets_;  ///< with their memory, since many programs allocate sets in every frame
  Arena scratch_;
};

}  // namespace renderscale::layer

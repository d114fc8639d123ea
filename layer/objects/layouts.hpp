// Samplers, set layouts, pipeline layouts and update templates. None changes once it is made.
//
// A pipeline layout gains a set for the scale tables, which comes first, so that pipeline libraries agree on its index.
#pragma once

#include <atomic>
#include <shared_mutex>

#include "layer/objects/gpu.hpp"

namespace renderscale::layer {

struct Sampler {
  VkSampler handle = VK_NULL_HANDLE;
  bool isLinear = false;
  bool isUnnormalized = false;
  bool isDestroyed = false;
  std::optional<VkSamplerCreateInfo> info{};  ///< empty if the create info had a pNext chain
  std::vector<std::pair<float, Owned<VkSampler>>> biased{};
};

constexpr bool namesView(VkDescriptorType type) {
  return (type >= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER && type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) ||
         type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
}
constexpr bool namesSampler(VkDescriptorType type) { return type <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER; }
constexpr bool namesTexelBuffer(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
}
constexpr bool isImageInfo(VkDescriptorType type) { return namesView(type) || namesSampler(type); }

struct SetBinding {
  uint32_t number = 0;
  VkDescriptorType type{};
  uint32_t count = 0;
  VkShaderStageFlags stages = 0;
  /// The index of the binding's first descriptor in the layer's record of a set. That record holds only image and
  /// sampler descriptors, except for a pushed set, where it holds all.
  uint32_t first = 0;
  std::vector<std::shared_ptr<Sampler>> immutable{};
};

/// A descriptor set of ours that stands in for one of the program's.
struct Clone {
  VkDescriptorSet handle = VK_NULL_HANDLE;
  /// A hash of the variable count and pool flags; a spare clone suits any set with its layout and shape.
  uint64_t shape = 0;
  uint64_t lastUsed = 0;
  uint64_t twins = 0;   ///< a hash of the twins and mip biases that the clone holds
  uint64_t writes = 0;  ///< the value of DescriptorSet::writes when the clone was last brought up to date
};

struct SetLayout {
  [[nodiscard]] bool isPushed() const { return (flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR) != 0; }
  [[nodiscard]] const SetBinding* find(uint32_t number) const;
  /// Calls visit(binding, element, i) for the i-th descriptor of an update, for each i below `count`. As in Vulkan, an
  /// update that passes the end of a binding continues in the next.
  template <class Visit>
  void forEach(uint32_t number, uint32_t element, uint32_t count, Visit visit) const {
    const SetBinding* binding = find(number);
    for (uint32_t i = 0; binding != nullptr && i < count; ++i, ++element) {
      while (element >= binding->count) {
        element -= binding->count;
        if (++binding == bindings.data() + bindings.size()) return;
      }
      visit(*binding, element, i);
    }
  }

  Owned<VkDescriptorSetLayout> handle;
  uint64_t definition = 0;  ///< a hash of the create info; layouts with equal hashes are interchangeable
  VkDescriptorSetLayoutCreateFlags flags = 0;
  std::vector<SetBinding> bindings;  ///< sorted by number
  bool hasVariableCount = false;     ///< the last binding has a variable descriptor count
  uint32_t mirrored = 0;
  uint32_t dynamicOffsets = 0;

  // Gpu::mutex guards these two.
  std::vector<Owned<VkDescriptorPool>> clonePools;
  std::vector<Clone> spareClones;
};

struct PipelineLayout {
  [[nodiscard]] bool hasTables() const { return firstSet != 0; }

  Owned<VkPipelineLayout> handle;
  uint64_t definition = 0;
  uint32_t firstSet = 0;  ///< the real index of the program's set 0: 1, or 0 if there is no room for the tables' set
  std::vector<std::shared_ptr<SetLayout>> sets;  ///< a pipeline library may leave some null
  std::vector<VkPushConstantRange> constants;    ///< the program's ranges, cut so that none overlaps another
};

struct UpdateTemplate {
  std::vector<VkDescriptorUpdateTemplateEntry> entries;
  VkPipelineBindPoint point{};
};

/// The tables' set has two bindings for each of this many stages: one for a uniform buffer, and the next for a storage
/// buffer.
inline constexpr uint32_t kTableStages = 5;
uint32_t tableBinding(VkShaderStageFlagBits stage, TableKind kind);

class DescriptorLayouts {
public:
  explicit DescriptorLayouts(Gpu& gpu) : gpu_(gpu) {}
  VkResult createTableLayout();

  VkResult createSampler(const VkSamplerCreateInfo* info, const VkAllocationCallbacks* allocator, VkSampler* out);
  void destroySampler(VkSampler handle, const VkAllocationCallbacks* allocator);
  // These ignore the program's allocator. The layer keeps a layout for as long as it binds with it, and by then the
  // allocator may be gone.
  VkResult createSetLayout(const VkDescriptorSetLayoutCreateInfo* info, const VkAllocationCallbacks* allocator,
                           VkDescriptorSetLayout* out);
  void destroySetLayout(VkDescriptorSetLayout handle, const VkAllocationCallbacks* allocator);
  VkResult createPipelineLayout(const VkPipelineLayoutCreateInfo* info, const VkAllocationCallbacks* allocator,
                                VkPipelineLayout* out);
  void destroyPipelineLayout(VkPipelineLayout handle, const VkAllocationCallbacks* allocator);
  VkResult createTemplate(const VkDescriptorUpdateTemplateCreateInfo* info, const VkAllocationCallbacks* allocator,
                          VkDescriptorUpdateTemplate* out);
  void destroyTemplate(VkDescriptorUpdateTemplate handle, const VkAllocationCallbacks* allocator);

  // These three don't need Gpu::mutex, so that recording never waits for a replay.
  [[nodiscard]] const std::shared_ptr<SetLayout>& setLayout(VkDescriptorSetLayout handle) const;
  [[nodiscard]] const std::shared_ptr<PipelineLayout>& pipelineLayout(VkPipelineLayout handle) const;
  [[nodiscard]] const UpdateTemplate& updateTemplate(VkDescriptorUpdateTemplate handle) const;
  [[nodiscard]] VkDescriptorSetLayout tableLayout() const { return *tableLayout_; }

  /// Returns a copy of the sampler with a rule's mip bias added, or the sampler itself if no such copy can be made.
  VkSampler withBias(Sampler& sampler, float bias);

  Known<VkSampler, Sampler> samplers;
  std::atomic<bool> hasUnnormalizedSamplers = false;  ///< stays true when those samplers are destroyed

private:
  [[nodiscard]] bool hasRoomForTables(const PipelineLayout& layout) const;

  Gpu& gpu_;
  Owned<VkDescriptorSetLayout> tableLayout_;
  mutable std::shared_mutex mutex_;  ///< guards the members below
  Known<VkDescriptorSetLayout, SetLayout> setLayouts_;
  Known<VkPipelineLayout, PipelineLayout> pipelineLayouts_;
  Known<VkDescriptorUpdateTemplate, UpdateTemplate> templates_;
};

}  // namespace renderscale::layer

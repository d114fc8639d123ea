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
  std::optional<VkSamplerCreateInfo> info{};  ///< if nothing was chained to it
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
  /// Its place among the descriptors that we mirror: those of images and samplers, or all in a set that is pushed.
  uint32_t first = 0;
  std::vector<std::shared_ptr<Sampler>> immutable{};
};

/// A descriptor set of ours that stands in for one of the program's.
struct Clone {
  VkDescriptorSet handle = VK_NULL_HANDLE;
  uint64_t shape = 0;  ///< clones of one layout can replace each other if this is the same
  uint64_t lastUsed = 0;
  uint64_t twins = 0;   ///< a hash of those that it names
  uint64_t writes = 0;  ///< how many of its set's it has followed
};

struct SetLayout {
  [[nodiscard]] bool isPushed() const { return (flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR) != 0; }
  [[nodiscard]] const SetBinding* find(uint32_t number) const;
  /// Calls visit(binding, element, i) for the descriptors of one update, which runs on into the next bindings.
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
  uint64_t definition = 0;  ///< a hash; layouts with the same one are interchangeable
  VkDescriptorSetLayoutCreateFlags flags = 0;
  std::vector<SetBinding> bindings;  ///< by number
  bool hasVariableCount = false;     ///< in its last binding
  uint32_t mirrored = 0;
  uint32_t dynamicOffsets = 0;

  // Under the device's lock.
  std::vector<Owned<VkDescriptorPool>> clonePools;
  std::vector<Clone> spareClones;
};

struct PipelineLayout {
  [[nodiscard]] bool hasTables() const { return firstSet != 0; }

  Owned<VkPipelineLayout> handle;
  uint64_t definition = 0;
  uint32_t firstSet = 0;  ///< where the program's set 0 has gone; 0 if the device has no room for tables
  std::vector<std::shared_ptr<SetLayout>> sets;  ///< a pipeline library may leave some null
  std::vector<VkPushConstantRange> constants;    ///< cut so that none overlaps another
};

struct UpdateTemplate {
  std::vector<VkDescriptorUpdateTemplateEntry> entries;
  VkPipelineBindPoint point{};
};

/// The bindings of the tables' set. Each stage has one for a uniform buffer, and the next for a storage buffer.
inline constexpr uint32_t kTableStages = 5;
uint32_t tableBinding(VkShaderStageFlagBits stage, TableKind kind);

class DescriptorLayouts {
public:
  explicit DescriptorLayouts(Gpu& gpu) : gpu_(gpu) {}
  VkResult createTableLayout();

  VkResult createSampler(const VkSamplerCreateInfo* info, const VkAllocationCallbacks* allocator, VkSampler* out);
  void destroySampler(VkSampler handle, const VkAllocationCallbacks* allocator);
  // Layouts live on for as long as we bind with them, when the program's allocator may be gone.
  VkResult createSetLayout(const VkDescriptorSetLayoutCreateInfo* info, const VkAllocationCallbacks* allocator,
                           VkDescriptorSetLayout* out);
  void destroySetLayout(VkDescriptorSetLayout handle, const VkAllocationCallbacks* allocator);
  VkResult createPipelineLayout(const VkPipelineLayoutCreateInfo* info, const VkAllocationCallbacks* allocator,
                                VkPipelineLayout* out);
  void destroyPipelineLayout(VkPipelineLayout handle, const VkAllocationCallbacks* allocator);
  VkResult createTemplate(const VkDescriptorUpdateTemplateCreateInfo* info, const VkAllocationCallbacks* allocator,
                          VkDescriptorUpdateTemplate* out);
  void destroyTemplate(VkDescriptorUpdateTemplate handle, const VkAllocationCallbacks* allocator);

  // These need no lock, so that recording never waits for a replay.
  [[nodiscard]] const std::shared_ptr<SetLayout>& setLayout(VkDescriptorSetLayout handle) const;
  [[nodiscard]] const std::shared_ptr<PipelineLayout>& pipelineLayout(VkPipelineLayout handle) const;
  [[nodiscard]] const UpdateTemplate& updateTemplate(VkDescriptorUpdateTemplate handle) const;
  [[nodiscard]] VkDescriptorSetLayout tableLayout() const { return *tableLayout_; }

  /// For a rule's mip bias. The sampler itself, if no such copy can be made.
  VkSampler withBias(Sampler& sampler, float bias);

  Known<VkSampler, Sampler> samplers;
  std::atomic<bool> hasUnnormalizedSamplers = false;  ///< or has had

private:
  [[nodiscard]] bool hasRoomForTables(const PipelineLayout& layout) const;

  Gpu& gpu_;
  Owned<VkDescriptorSetLayout> tableLayout_;
  mutable std::shared_mutex mutex_;  ///< for what follows
  Known<VkDescriptorSetLayout, SetLayout> setLayouts_;
  Known<VkPipelineLayout, PipelineLayout> pipelineLayouts_;
  Known<VkDescriptorUpdateTemplate, UpdateTemplate> templates_;
};

}  // namespace renderscale::layer

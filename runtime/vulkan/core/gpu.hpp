// The caller's device, and objects on it that destroy themselves.
#pragma once

#include <type_traits>
#include <utility>
#include <vector>

#include <renderscale/vulkan/context.hpp>

#include "runtime/vulkan/functions.hpp"

/// Returns the Status if it is an error.
#define RENDERSCALE_TRY(...) \
  if (const Status tried = (__VA_ARGS__); !tried) return tried

namespace renderscale::vulkan {

template <class Range>
uint32_t countOf(const Range& range) {
  return static_cast<uint32_t>(std::size(range));
}

/// Success if the condition holds, and otherwise kMisuse with this message.
inline Status require(bool condition, const char* message) { return condition ? Status() : Status{kMisuse, message}; }

inline Status checkBegun(VkCommandBuffer commands) {
  return require(commands != VK_NULL_HANDLE, "Recorder::begin() has not been given a command buffer");
}

template <class Handle>
using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

template <class Handle>
class Owned {
public:
  Owned() = default;
  Owned(VkDevice device, Handle handle, Destroy<Handle> destroy)
      : device_(device), handle_(handle), destroy_(destroy) {}
  Owned(Owned&& other) noexcept { *this = std::move(other); }
  Owned& operator=(Owned&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(handle_, other.handle_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Owned() {
    if (handle_ != VK_NULL_HANDLE) destroy_(device_, handle_, nullptr);
  }

  const Handle& operator*() const { return handle_; }

private:
  VkDevice device_ = VK_NULL_HANDLE;
  Handle handle_ = VK_NULL_HANDLE;
  Destroy<Handle> destroy_ = nullptr;
};

/// An image or a buffer with its memory.
template <class Handle>
struct Resource {
  std::shared_ptr<Allocation> memory;  ///< first, so that it is freed last
  Owned<Handle> handle;
};

/// A descriptor set with a pool of its own.
struct DescriptorSet {
  Owned<VkDescriptorPool> pool;
  VkDescriptorSet handle = VK_NULL_HANDLE;
};

struct SetLayout {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  Owned<VkDescriptorSetLayout> handle;
};

inline VkPipelineShaderStageCreateInfo shaderStage(VkShaderStageFlagBits stage, VkShaderModule shader) {
  return {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .module = shader, .pName = "main"};
}

inline constexpr VkImageUsageFlags kTransferUsage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

/// A 2D image of one level that transfers can read and write.
inline VkImageCreateInfo flatImage(VkFormat format, Extent size, VkImageUsageFlags usage = 0,
                                   VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT) {
  return {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
          .imageType = VK_IMAGE_TYPE_2D,
          .format = format,
          .extent = {size.width, size.height, 1},
          .mipLevels = 1,
          .arrayLayers = 1,
          .samples = samples,
          .usage = usage | kTransferUsage};
}

inline constexpr VkPipelineStageFlags kTransferStage = VK_PIPELINE_STAGE_TRANSFER_BIT;
inline constexpr VkPipelineStageFlags kComputeStage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
inline constexpr VkPipelineStageFlags kAllStages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

class Gpu {
public:
  Gpu(const Device& host, const Functions& functions, ContextOptions options);
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;

  /// For example, create(sampler, vk.vkCreateSampler, vk.vkDestroySampler, {.sType = ...}, "no sampler").
  template <class Handle, class Info>
  Status create(Owned<Handle>& out,
                VkResult(VKAPI_PTR* make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                Destroy<Handle> destroy, const std::type_identity_t<Info>& info, const char* failure) const {
    Handle handle = VK_NULL_HANDLE;
    RENDERSCALE_TRY(Status{make(device, &info, nullptr, &handle), failure});
    out = {device, handle, destroy};
    name(objectTypeOf(info.sType), handle, "renderscale");
    return {};
  }

  template <class Make, class Info>
  Status createPipeline(Owned<VkPipeline>& out, Make make, const Info& info, const char* purpose) const {
    VkPipeline pipeline = VK_NULL_HANDLE;
    RENDERSCALE_TRY(Status{make(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), "can't create a pipeline"});
    out = {device, pipeline, vk.vkDestroyPipeline};
    name(VK_OBJECT_TYPE_PIPELINE, pipeline, purpose);
    return {};
  }

  template <class Handle>
  void name(VkObjectType type, Handle handle, const char* text) const {
    vk.setName(device, type, handle, text);
  }

  Status createImage(Resource<VkImage>& out, const VkImageCreateInfo& info, const char* purpose) const;
  /// The view shows the first level of all layers.
  Status createView(Owned<VkImageView>& out, VkImage image, VkFormat format, VkImageAspectFlags aspects,
                    uint32_t layers = 1) const;
  Status createBuffer(Resource<VkBuffer>& out, VkDeviceSize size, VkBufferUsageFlags usage, bool mapped,
                      const char* purpose = "renderscale tables") const;
  /// A sampler for texelFetch.
  Status createSampler(Owned<VkSampler>& out, VkFilter filter = VK_FILTER_NEAREST) const;
  Status createKernel(Owned<VkPipeline>& out, std::span<const uint32_t> words, VkPipelineLayout layout,
                      const char* purpose) const;
  Status createShader(Owned<VkShaderModule>& out, std::span<const uint32_t> words) const;
  Status createSetLayout(SetLayout& out, std::vector<VkDescriptorSetLayoutBinding> bindings) const;
  Status createPipelineLayout(Owned<VkPipelineLayout>& out, const SetLayout& set, VkPushConstantRange constants) const;
  Status createSet(DescriptorSet& out, const SetLayout& layout) const;
  /// One of `buffer` and `image` is null.
  void writeDescriptor(const DescriptorSet& set, const VkDescriptorSetLayoutBinding& binding,
                       const VkDescriptorBufferInfo* buffer, const VkDescriptorImageInfo* image = nullptr) const;

  /// Makes all writes in the stages `before` visible to all accesses in the stages `after`.
  void barrier(VkCommandBuffer commands, VkPipelineStageFlags before, VkPipelineStageFlags after) const;
  /// Changes the layout of the whole image. It is also a barrier between all earlier and all later commands.
  void transition(VkCommandBuffer commands, VkImage image, VkFormat format, VkImageLayout from, VkImageLayout to) const;

  [[nodiscard]] VkFormatProperties formatProperties(VkFormat format) const;
  /// Whether the device can make such an image.
  [[nodiscard]] bool supports(const VkImageCreateInfo& info) const;

  VkPhysicalDevice physical;
  VkDevice device;
  Functions vk;
  VkPhysicalDeviceLimits limits{};
  VkPhysicalDeviceMemoryProperties memory{};
  /// Whether the caller's conditional rendering may be active during a transfer, in which case it would skip our
  /// shaders.
  bool mayBeConditional;

private:
  static VkObjectType objectTypeOf(VkStructureType createInfo);
  [[nodiscard]] std::shared_ptr<Allocation> own(Allocation allocation) const;

  Allocator allocator_;
};

}  // namespace renderscale::vulkan

// Just enough Vulkan 1.1 to draw into one-channel images. Nothing here knows of scaling.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <vulkan/vulkan_core.h>

[[noreturn]] void fail(const char* message);

struct MappedBuffer {
  VkBuffer handle;
  std::span<uint8_t> bytes;
};

/// Between passes, every image is ready to be sampled.
inline constexpr VkImageLayout kRestingLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

/// It destroys all that it creates, but for framebuffers and descriptor sets.
class PlainVulkan {
public:
  PlainVulkan();
  PlainVulkan(const PlainVulkan&) = delete;
  PlainVulkan& operator=(const PlainVulkan&) = delete;
  ~PlainVulkan();

  static VkImageCreateInfo targetInfo(VkExtent2D size);
  MappedBuffer createBuffer(size_t size);
  VkPipelineLayout createLayout(std::span<const VkDescriptorSetLayout> sets);
  VkPipeline createPipeline(std::span<const uint32_t> vertex, std::span<const uint32_t> fragment,
                            VkPipelineLayout layout);
  [[nodiscard]] VkFramebuffer createFramebuffer(VkImageView target, VkExtent2D size) const;
  [[nodiscard]] VkDescriptorSet createSet(VkImageView texture) const;
  void release(VkFramebuffer framebuffer, VkDescriptorSet set) const;
  void beginRenderPass(VkFramebuffer framebuffer, VkExtent2D size) const;
  /// Then it begins `commands` again.
  void submitAndWait() const;

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  VkRenderPass renderPass = VK_NULL_HANDLE;  ///< it loads and stores its one attachment
  VkDescriptorSetLayout oneTexture = VK_NULL_HANDLE;
  VkDescriptorSetLayout emptySet = VK_NULL_HANDLE;
  VkCommandBuffer commands = VK_NULL_HANDLE;  ///< being recorded

private:
  template <class Handle, class Create, class Info>
  Handle make(Create create, void(VKAPI_PTR* destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
              const Info& info);

  void createRenderPass();
  void createDescriptorObjects();
  void begin() const;

  VkSampler sampler_ = VK_NULL_HANDLE;
  VkDescriptorPool descriptors_ = VK_NULL_HANDLE;
  std::vector<std::function<void()>> cleanups_;
};

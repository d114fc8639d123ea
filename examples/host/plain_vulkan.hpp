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
  std::span<const uint8_t> bytes;
};

/// It destroys all that it creates.
class PlainVulkan {
public:
  PlainVulkan();
  PlainVulkan(const PlainVulkan&) = delete;
  PlainVulkan& operator=(const PlainVulkan&) = delete;
  ~PlainVulkan();

  static VkImageCreateInfo targetInfo(VkExtent2D size);
  MappedBuffer createBuffer(size_t size);
  VkPipelineLayout createLayout(VkDescriptorSetLayout set);
  VkPipeline createPipeline(std::span<const uint32_t> vertex, std::span<const uint32_t> fragment,
                            VkPipelineLayout layout);
  void beginRenderPass(VkImageView target, VkExtent2D size);
  void endRenderPass() const;
  void submitAndWait() const;

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  VkRenderPass renderPass = VK_NULL_HANDLE;
  VkCommandBuffer commands = VK_NULL_HANDLE;  ///< being recorded

private:
  template <class Handle, class Create, class Info>
  Handle make(Create create, void(VKAPI_PTR* destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
              const Info& info);

  std::vector<std::function<void()>> cleanups_;
};

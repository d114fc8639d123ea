// A plain Vulkan device, for programs that know nothing of the layer. Failures throw.
#pragma once

#include <array>
#include <span>

#include "support/device.hpp"

namespace renderscale::test::plain {

using Code = std::span<const uint32_t>;

inline constexpr VkFormat kColor = VK_FORMAT_R8G8B8A8_UNORM;
inline constexpr VkImageUsageFlags kTargetUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
inline constexpr VkImageLayout kReadOnly = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
inline constexpr VkImageLayout kSource = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
inline constexpr VkImageLayout kDestination = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
inline constexpr VkDescriptorType kSampled = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
inline constexpr VkClearValue kBackground{.color = {{0.1F, 0.1F, 0.2F, 1}}};

struct Needs {
  uint32_t version = VK_API_VERSION_1_0;
  Extensions extensions{};
  uint32_t queues = 1;  ///< at most
  bool wantsCopyQueue = false;
};

struct Image {
  VkImage handle = VK_NULL_HANDLE;
  VkImageView view = VK_NULL_HANDLE;
  VkExtent2D size{};
  VkFormat format = kColor;
};

struct Buffer {
  VkBuffer handle;
  std::span<uint32_t> words;  ///< mapped
};

/// An image with a render pass that clears it.
struct Target : Image {
  [[nodiscard]] const Image& image() const { return *this; }

  VkRenderPass pass = VK_NULL_HANDLE;
  VkFramebuffer framebuffer = VK_NULL_HANDLE;
};

/// What a pipeline is made from, with a dynamic viewport. A program changes what it must.
struct PipelineState {
  PipelineState(VkShaderModule vertex, VkShaderModule fragment, VkPipelineLayout layout, VkRenderPass pass);
  PipelineState(const PipelineState&) = delete;

  std::array<VkPipelineShaderStageCreateInfo, 2> stages;
  VkPipelineViewportStateCreateInfo viewport{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, nullptr, 1};
  VkPipelineMultisampleStateCreateInfo multisample{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, nullptr, 0,
                                                   VK_SAMPLE_COUNT_1_BIT};
  VkPipelineDepthStencilStateCreateInfo depth{VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
  VkGraphicsPipelineCreateInfo info;
};

/// All that it makes lives as long as it does.
class Gpu {
public:
  explicit Gpu(const Needs& needs);
  Gpu(const Gpu&) = delete;
  ~Gpu();

  /// For example, make(vkCreateSampler, vkDestroySampler, {.sType = ...}).
  template <class Info, class Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              Device::Destroy<Handle> destroy, const std::type_identity_t<Info>& info) {
    Handle object = VK_NULL_HANDLE;
    check(create(device, &info, nullptr, &object));
    atEnd([=, this] { destroy(device, object, nullptr); });
    return object;
  }
  void atEnd(std::function<void()> destroy) { destructors_.push_back(std::move(destroy)); }
  /// Destroys all that was made after objects() gave this number.
  void destroyDownTo(size_t objects);
  [[nodiscard]] size_t objects() const { return destructors_.size(); }

  template <class Function>
  Function load(const char* name) const {
    return reinterpret_cast<Function>(vkGetDeviceProcAddr(device, name));
  }

  Image image(VkExtent2D size, VkImageUsageFlags usage = kTargetUsage, VkFormat format = kColor,
              VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT, uint32_t levels = 1);
  Image withView(Image image);
  Buffer buffer(size_t words);
  /// Each subpass waits for all before it, and so does what follows the pass.
  VkRenderPass renderPass(const std::vector<VkAttachmentDescription>& attachments,
                          const std::vector<VkSubpassDescription>& subpasses);
  VkFramebuffer framebuffer(VkRenderPass pass, const std::vector<Image>& images);
  Target target(const Image& image, VkImageLayout after = kReadOnly);

  VkDescriptorSetLayout setLayout(const std::vector<VkDescriptorType>& bindings, uint32_t elements = 1,
                                  VkDescriptorSetLayoutCreateFlags flags = 0, const void* next = nullptr);
  VkDescriptorSet set(VkDescriptorSetLayout layout, VkDescriptorPoolCreateFlags flags = 0);
  void write(VkDescriptorSet set, const Image& image, VkDescriptorType type = kSampled, uint32_t binding = 0,
             uint32_t element = 0) const;
  /// With a float of push constants for the vertex shader.
  VkPipelineLayout layout(const std::vector<VkDescriptorSetLayout>& sets);
  VkShaderModule shader(Code code);
  VkPipeline pipeline(const VkGraphicsPipelineCreateInfo& info);
  VkPipeline pipeline(Code vertex, Code fragment, VkPipelineLayout layout, VkRenderPass pass);
  VkPipeline kernel(Code code, VkPipelineLayout layout);

  /// From a pool of its own, so any thread may record it.
  VkCommandBuffer commands(VkCommandBufferLevel level = VK_COMMAND_BUFFER_LEVEL_PRIMARY, uint32_t family = 0);
  VkSemaphore semaphore(const void* next = nullptr);
  void submit(std::span<const VkCommandBuffer> buffers, VkSemaphore wait = VK_NULL_HANDLE,
              VkSemaphore signal = VK_NULL_HANDLE) const;
  void finish() const { check(vkDeviceWaitIdle(device)); }

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  std::vector<VkQueue> queues;  ///< of the first family
  uint32_t copyFamily = 0;      ///< the second, if that is wanted and can copy
  VkQueue copyQueue = VK_NULL_HANDLE;
  VkSampler sampler = VK_NULL_HANDLE;

private:
  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags);

  std::vector<std::function<void()>> destructors_;
};

/// What a call of the kind vkEnumerate... lists.
template <class Item>
std::vector<Item> listOf(auto enumerate, auto... owners) {
  uint32_t count = 0;
  enumerate(owners..., &count, nullptr);
  std::vector<Item> items(count);
  enumerate(owners..., &count, items.data());
  return items;
}

VkAttachmentDescription cleared(VkFormat format, VkImageLayout after,
                                VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT);
VkViewport viewportOf(VkExtent2D size);

// Commands.

VkCommandBuffer record(VkCommandBuffer commands, const Recorder& content, VkCommandBufferUsageFlags usage = 0,
                       const VkCommandBufferInheritanceInfo* inheritance = nullptr);
void transition(VkCommandBuffer commands, const Image& image, VkImageLayout from, VkImageLayout to);
void setViewport(VkCommandBuffer commands, VkExtent2D size);
/// A render pass, with the viewport set unless secondary buffers fill it.
void inPass(VkCommandBuffer commands, const Target& target, const Recorder& content,
            VkSubpassContents contents = VK_SUBPASS_CONTENTS_INLINE, const void* next = nullptr);
/// One triangle over the whole viewport.
void drawScreen(VkCommandBuffer commands, VkPipeline pipeline, VkPipelineLayout layout, VkDescriptorSet set);

}  // namespace renderscale::test::plain

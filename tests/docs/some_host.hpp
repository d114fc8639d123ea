// The emulator that the manual's snippets speak of. A snippet's own variables hide these.
#pragma once

#include <renderscale/patch.hpp>
#include <renderscale/vulkan/output_filter.hpp>
#include <renderscale/vulkan/textures.hpp>

namespace rs = renderscale;

// What earlier snippets have made.
extern rs::Patcher patcher;
extern rs::Policy policy;
extern rs::vulkan::Context context;
extern rs::vulkan::OutputFilter output;
extern rs::vulkan::Recorder recorder;
extern rs::vulkan::Textures textures;
extern rs::TextureId color, depth, screen, texture;
extern const rs::Pass pass;
extern const rs::Resolution size;
extern const std::span<const rs::Report* const> reports;
void convert(const rs::Decision& decision);

// Its Vulkan objects.
extern VkInstance instance;
extern VkPhysicalDevice physicalDevice;
extern VkDevice device;
extern VkRenderPass swapchainRenderPass;
extern VkImage swapchainImage;
extern VkCommandBuffer commandBuffer, nextCommandBuffer;
extern VkDescriptorSetLayout guestSetLayout, emptySetLayout;
extern VkPipelineLayout pipelineLayout;
extern VkBuffer stagingBuffer;
extern VkSamplerCreateInfo samplerInfo;
extern uint64_t frame, oldestFrameStillOnTheGpu;
extern rs::Extent window;

// What the guest gives it.
struct Shader {
  rs::Report report;
  uint64_t hash;
};
extern Shader shader, vertex, fragment;
extern uint32_t stageIndex;
extern std::span<const std::byte> guestBinary;
extern std::span<const uint32_t> words;
extern std::span<const rs::Pass> draws;
extern VkImageCreateInfo imageInfo;
extern VkImageViewCreateInfo viewInfo;
extern VkViewport guestViewport;
extern VkRect2D guestScissor;
extern VkImageCopy guestCopy;
extern VkBufferImageCopy guestUpload;
extern rs::Rect guestRect;

struct Material {
  rs::Decision decision;
  uint64_t tablesRevision;
};
extern Material kept;

// Its functions.
void check(rs::vulkan::Status status);
void tellPlayer(std::string_view message);
void showRow(rs::TextureId id, rs::Scale scale, std::string_view cause, uint64_t tag, uint64_t conversions);
void createShaderModule(std::span<const uint32_t> code);
void beginRenderPass(VkImage target);
void beginRenderPassIfNeeded(VkImageView target, rs::Extent hostSize);
void endRenderPass();
void endRenderPassAndSubmit();
void markComputeStateAndPushConstantsDirty();
void dropFramebuffersAndDescriptorsOf(rs::TextureId id);
void defer(std::function<void()> command);
rs::vulkan::Image imageOf(rs::TextureId id);
VkImageView viewOf(rs::TextureId id);
rs::vulkan::Image replaceImage(rs::TextureId id, rs::Extent hostSize);
void destroyImage(const rs::vulkan::Image& image);
void barriersForCopy(const rs::vulkan::Image& from, const rs::vulkan::Image& to);
void barriersAfterCopy(const rs::vulkan::Image& to);
rs::Pass keepLists(const rs::Pass& draw);
void bindPipelineAndSets(const rs::Pass& draw, VkViewport viewport);
void recordDraw(const rs::Pass& draw);

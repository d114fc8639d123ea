// A guest's graphics calls on Vulkan, at any scale. Every size that it is given is native.
#pragma once

#include <map>

#include <renderscale/patch.hpp>
#include <renderscale/vulkan/output_filter.hpp>
#include <renderscale/vulkan/textures.hpp>

#include "plain_vulkan.hpp"

namespace rs = renderscale;

struct Program {
  rs::Report vertex;
  rs::Report fragment;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkPipeline pipeline = VK_NULL_HANDLE;
};

class Emulator {
public:
  Emulator(PlainVulkan& vk, rs::vulkan::ContextOptions options);
  Emulator(const Emulator&) = delete;
  Emulator& operator=(const Emulator&) = delete;
  ~Emulator();

  /// At any time. Each texture follows when it is next used.
  void setScale(float scale);
  Program createProgram(std::span<const uint32_t> vertex, std::span<const uint32_t> fragment);
  rs::TextureId createTexture(VkExtent2D size);
  void upload(rs::TextureId texture, std::span<const uint8_t> texels);
  /// Over a rectangle of the target. The source, if there is one, is at binding 0 of set 0.
  void draw(const Program& program, rs::TextureId target, VkRect2D scissor, rs::TextureId source = {});
  /// Ends the frame, and returns the pixels of a "window" of the picture's native size.
  std::span<const uint8_t> present(rs::TextureId picture);

  [[nodiscard]] const rs::Policy& policy() const { return textures_.policy(); }

private:
  /// What the host keeps for a texture's present image.
  struct Handles {
    VkFramebuffer framebuffer;
    VkDescriptorSet set;
  };

  const Handles& handlesOf(rs::TextureId texture);
  void dropHandles(rs::TextureId texture);
  void enterRenderPass(rs::TextureId target);
  void leaveRenderPass();
  [[nodiscard]] VkExtent2D hostSize(rs::TextureId texture) const;
  [[nodiscard]] VkBufferImageCopy allOf(rs::TextureId texture) const;

  PlainVulkan& vk_;
  rs::Patcher patcher_;
  rs::vulkan::Context context_;
  rs::vulkan::OutputFilter output_;
  rs::vulkan::Recorder recorder_{context_};
  rs::vulkan::Textures textures_;
  std::map<uint32_t, Handles> handles_;  ///< by TextureId::index
  rs::TextureId target_;                 ///< of the open render pass
  rs::TextureId window_;
  MappedBuffer pixels_{};
  uint64_t frame_ = 0;
};

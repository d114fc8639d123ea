// Buffers and images on the device, and the commands that fill them and read them back.
#pragma once

#include <span>

#include "tools/verify/device.hpp"
#include "tools/verify/texels.hpp"

namespace renderscale::verify {

struct Buffer {
  VkBuffer handle = VK_NULL_HANDLE;
  std::span<std::byte> mapped;

  [[nodiscard]] Words words() const;
};

struct ImageShape {
  ImageType type;  ///< with its format settled
  VkImageUsageFlags usage = 0;
  Extent size{};
  uint32_t levels = 1;

  [[nodiscard]] uint32_t layers() const;
};

/// Always in the general layout.
struct Image {
  ImageShape shape;
  VkImage handle = VK_NULL_HANDLE;
  VkImageView view = VK_NULL_HANDLE;
};

VkRenderPass renderPassOf(Objects& objects, std::span<const VkAttachmentDescription> attachments,
                          const VkSubpassDescription& subpass);

/// One command buffer, which owns all that it uses.
class Commands {
public:
  explicit Commands(Device& device);

  Buffer buffer(std::span<const std::byte> bytes, VkBufferUsageFlags usage);
  /// With no pictures, it is black.
  Image image(const ImageShape& shape, std::span<const Picture> levels = {});
  /// The base level as it will be at this point, in its transfer format.
  Buffer readBack(const Image& image);

  /// With a viewport over all of it.
  void beginRenderPass(VkRenderPass pass, std::span<const VkImageView> views, Extent size);
  /// Everything before it is done before anything after it.
  void barrier() const;
  void submitAndWait();

  Objects objects;
  VkCommandBuffer handle = VK_NULL_HANDLE;

private:
  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags);
  Image emptyImage(const ImageShape& shape);
  /// An image of the same shape whose texels the CPU can make and read.
  Image widened(const Image& image);
  /// Nothing can be copied into a multisampled image, so this clears it piece by piece, all samples alike.
  void paintSamples(const Image& image, const Picture& picture);
  void blit(const Image& from, const Image& to) const;

  Device& device_;
};

}  // namespace renderscale::verify

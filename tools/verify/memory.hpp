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

/// An image, which is always in the general layout.
struct Image {
  ImageShape shape;
  VkImage handle = VK_NULL_HANDLE;
  VkImageView view = VK_NULL_HANDLE;
};

VkRenderPass renderPassOf(Objects& objects, std::span<const VkAttachmentDescription> attachments,
                          const VkSubpassDescription& subpass);

/// One command buffer, and the buffers and images that its commands use. They are all destroyed together.
class Commands {
public:
  explicit Commands(Device& device);

  Buffer buffer(std::span<const std::byte> bytes, VkBufferUsageFlags usage);
  /// Makes an image and fills each level from its picture. With no pictures, the image is cleared to zero.
  Image image(const ImageShape& shape, std::span<const Picture> levels = {});
  /// Records a copy of the image's base level, in its transferFormat(). The buffer holds it after submitAndWait().
  Buffer readBack(const Image& image);

  /// Also sets the viewport and the scissor to the whole of `size`.
  void beginRenderPass(VkRenderPass pass, std::span<const VkImageView> views, Extent size);
  /// Makes all later commands, and reads by the CPU, wait for all earlier commands.
  void barrier() const;
  void submitAndWait();

  Objects objects;
  VkCommandBuffer handle = VK_NULL_HANDLE;

private:
  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags);
  Image emptyImage(const ImageShape& shape);
  /// An image of the same shape in the transferFormat(), which the CPU can encode and decode. That is the image itself
  /// if it has that format already.
  Image widened(const Image& image);
  /// Nothing can be copied into a multisampled image, so this clears it piece by piece, all samples alike.
  void paintSamples(const Image& image, const Picture& picture);
  void blit(const Image& from, const Image& to) const;

  Device& device_;
};

}  // namespace renderscale::verify

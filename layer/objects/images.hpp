// The program keeps its images and their memory. While an image is scaled, a twin in the layer's memory replaces it.
#pragma once

#include <atomic>

#include <renderscale/vulkan/recorder.hpp>

#include "layer/objects/gpu.hpp"

namespace renderscale::layer {

inline constexpr VkImageUsageFlags kTransferUsage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

struct View;

struct Twin {
  uint64_t id = 0;
  Extent size;
  Owned<VkImage> handle;
  Owned<VkDeviceMemory> memory;
};

/// The layouts of one subresource. An image with a single aspect, such as colour, has the same layout in both members.
struct Layouts {
  VkImageLayout depth = VK_IMAGE_LAYOUT_UNDEFINED;
  VkImageLayout stencil = VK_IMAGE_LAYOUT_UNDEFINED;

  friend bool operator==(Layouts, Layouts) = default;
};

struct Image {
  [[nodiscard]] Extent size() const { return {info.extent.width, info.extent.height}; }
  /// Describes the image that commands must use now: the twin if there is one, or else the program's own image.
  [[nodiscard]] vulkan::Image inUse(VkImageLayout layout) const;
  [[nodiscard]] bool mayBeScaled() const { return isDrawn || twin || (info.usage & VK_IMAGE_USAGE_STORAGE_BIT) != 0; }
  [[nodiscard]] VkImageAspectFlags aspects() const;
  void setLayouts(const VkImageSubresourceRange& range, Layouts to);

  VkImage handle = VK_NULL_HANDLE;
  VkImageCreateInfo info{};  ///< twins are created from this
  Arena chain;               ///< holds the structures of info.pNext
  TextureId texture;
  bool isWindow = false;
  bool isDrawn = false;          ///< a pass has drawn or stored to it, or it has received a copy of such an image
  std::vector<Layouts> layouts;  ///< for each layer of each level; empty if the image can't be scaled
  std::vector<View*> views;

  std::unique_ptr<Twin> twin;
  /// The previous twin. It is kept for a few frames, since it is often needed again soon, as at the end of a loan.
  std::unique_ptr<Twin> spare;
  uint64_t spareSince = 0;  ///< the frame in which `twin` was last replaced
  /// The size that the last conversion converted from. The image of that size is still in the transfer-source layout,
  /// and can come back into use without resampling if nothing was written in between.
  std::optional<Extent> left;
  uint64_t lastConverted = 0;  ///< the last submission that converted this image, or filtered its twin into it
};

struct View {
  VkImageView handle = VK_NULL_HANDLE;
  uint64_t id = 0;
  Image* image = nullptr;  ///< null once the view or its image is destroyed
  TextureId texture;
  VkImageViewCreateInfo info{};
  VkImageViewUsageCreateInfo usage{};
  VkImageViewMinLodCreateInfoEXT minLod{};
  /// The same view of the image's twin and of its spare twin, each with that Twin::id.
  std::array<std::pair<uint64_t, Owned<VkImageView>>, 2> ofTwins;

  [[nodiscard]] const Twin* twin() const { return image != nullptr ? image->twin.get() : nullptr; }
  [[nodiscard]] uint64_t twinId() const { return twin() != nullptr ? twin()->id : 0; }
};

class Images {
public:
  explicit Images(Gpu& gpu) : gpu_(gpu) {}

  VkResult createImage(const VkImageCreateInfo* info, const VkAllocationCallbacks* allocator, VkImage* out);
  void getRequirements(const VkDeviceImageMemoryRequirements* query, VkMemoryRequirements2* out);
  VkResult createView(const VkImageViewCreateInfo* info, const VkAllocationCallbacks* allocator, VkImageView* out);
  void destroyView(VkImageView handle, const VkAllocationCallbacks* allocator);

  // The caller must hold Gpu::mutex for the functions below.

  /// Pass `isScalable` only for an image that was created with transfer usage, which conversions need.
  Image& add(VkImage handle, const VkImageCreateInfo& info, bool isScalable);
  void remove(VkImage handle);
  const std::shared_ptr<View>& addView(VkImageView handle, const VkImageViewCreateInfo& info);
  void removeView(VkImageView handle);

  /// `texture` is the id of an image, or of one of its views.
  [[nodiscard]] Image& of(TextureId texture) const { return *byTexture_[texture.index]; }
  /// Applies newly read rules to every texture. Each pass applies the rules too, but only to its own textures.
  void applyRules();
  /// Returns the view that commands must use now: the same view of the twin if there is one, or else the program's own.
  /// Sets Gpu::isLost if the twin's view can't be made.
  VkImageView inUse(View& view);
  /// Null if memory has run out.
  std::unique_ptr<Twin> makeTwin(const Image& image, Extent size);
  /// Puts `twin` in use, or the program's own image if `twin` is null. With `keepsOld`, the old twin becomes the spare.
  void replaceTwin(Image& image, std::unique_ptr<Twin> twin, bool keepsOld);
  /// Frees the spare twins that have been unused for at least this many frames.
  void dropSpares(uint64_t frames);

  Known<VkImage, Image> images;
  Known<VkImageView, View> views;
  /// The memory heap of the latest twin, or VK_MAX_MEMORY_HEAPS before there has been one.
  std::atomic<uint32_t> heapOfTwins = VK_MAX_MEMORY_HEAPS;
  static constexpr uint64_t kFirstRevision = 1;
  /// Rises whenever an image gains, loses or changes its twin, and with new rules. Clones must then be checked again.
  uint64_t twinsRevision = kFirstRevision;

private:
  /// Returns `info` with the usage that conversions need, or nothing if such an image can't be scaled.
  [[nodiscard]] std::optional<VkImageCreateInfo> scalable(const VkImageCreateInfo& info, Arena& arena) const;
  static void dropUnusedViews(Image& image);
  void index(TextureId texture, Image& image);

  Gpu& gpu_;
  std::vector<Image*> byTexture_;
  std::vector<Image*> withSpares_;
};

}  // namespace renderscale::layer

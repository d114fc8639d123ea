// The program keeps its images and their memory. While one is scaled, a twin in our memory stands in for it.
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

/// Colour counts as depth.
struct Layouts {
  VkImageLayout depth = VK_IMAGE_LAYOUT_UNDEFINED;
  VkImageLayout stencil = VK_IMAGE_LAYOUT_UNDEFINED;

  friend bool operator==(Layouts, Layouts) = default;
};

struct Image {
  [[nodiscard]] Extent size() const { return {info.extent.width, info.extent.height}; }
  /// The twin, if there is one, or else the program's own.
  [[nodiscard]] vulkan::Image inUse(VkImageLayout layout) const;
  [[nodiscard]] bool mayBeScaled() const { return isDrawn || twin || (info.usage & VK_IMAGE_USAGE_STORAGE_BIT) != 0; }
  [[nodiscard]] VkImageAspectFlags aspects() const;
  void setLayouts(const VkImageSubresourceRange& range, Layouts to);

  VkImage handle = VK_NULL_HANDLE;
  VkImageCreateInfo info{};  ///< for twins
  Arena chain;               ///< what that points to
  TextureId texture;
  bool isWindow = false;
  bool isDrawn = false;          ///< the GPU has made its content
  std::vector<Layouts> layouts;  ///< for each layer of each level; none if it can't be scaled
  std::vector<View*> views;

  std::unique_ptr<Twin> twin;
  std::unique_ptr<Twin> spare;  ///< the last one, for a while, since a loan or a shared target soon wants it back
  uint64_t spareSince = 0;      ///< the frame
  std::optional<Extent> left;   ///< the size that the last conversion left, whose image waits as a transfer's source
  uint64_t lastConverted = 0;   ///< the submission
};

struct View {
  VkImageView handle = VK_NULL_HANDLE;
  uint64_t id = 0;
  Image* image = nullptr;  ///< null once either is destroyed
  TextureId texture;
  VkImageViewCreateInfo info{};
  VkImageViewUsageCreateInfo usage{};
  VkImageViewMinLodCreateInfoEXT minLod{};
  /// Of the twin and of the spare, each with its id.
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

  // The rest needs the lock.

  /// `isScalable` promises that it has transfer usage.
  Image& add(VkImage handle, const VkImageCreateInfo& info, bool isScalable);
  void remove(VkImage handle);
  const std::shared_ptr<View>& addView(VkImageView handle, const VkImageViewCreateInfo& info);
  void removeView(VkImageView handle);

  /// For an image's id, or for that of one of its views.
  [[nodiscard]] Image& of(TextureId texture) const { return *byTexture_[texture.index]; }
  /// After new rules are read. Passes apply them too, but only to the textures that they list.
  void applyRules();
  /// The same view of the image's twin, if it has one.
  VkImageView inUse(View& view);
  /// Null if memory has run out.
  std::unique_ptr<Twin> makeTwin(const Image& image, Extent size);
  /// Puts this twin, or else the program's own image, in use.
  void replaceTwin(Image& image, std::unique_ptr<Twin> twin, bool keepsOld);
  /// Frees the spare twins that have waited for this many frames.
  void dropSpares(uint64_t frames);

  Known<VkImage, Image> images;
  Known<VkImageView, View> views;
  std::atomic<uint32_t> heapOfTwins = VK_MAX_MEMORY_HEAPS;  ///< none, before the first
  static constexpr uint64_t kFirstRevision = 1;
  uint64_t twinsRevision = kFirstRevision;  ///< rises whenever another image comes into use, and with new rules

private:
  /// The info with the usage that conversions need, if such an image can be scaled.
  [[nodiscard]] std::optional<VkImageCreateInfo> scalable(const VkImageCreateInfo& info, Arena& arena) const;
  static void dropUnusedViews(Image& image);
  void index(TextureId texture, Image& image);

  Gpu& gpu_;
  std::vector<Image*> byTexture_;
  std::vector<Image*> withSpares_;
};

}  // namespace renderscale::layer

// Holds the images and views behind texture ids, and carries out conversions on them.
#pragma once

#include <string>

#include <renderscale/vulkan/textures.hpp>

#include "runtime/vulkan/core/core.hpp"
#include "runtime/vulkan/textures/info_chain.hpp"

namespace renderscale::vulkan {

class ImageStore {
public:
  ImageStore(Core& core, TexturesOptions options) : core_(core), options_(std::move(options)) {}
  ImageStore(const ImageStore&) = delete;
  ImageStore& operator=(const ImageStore&) = delete;
  ~ImageStore() { core_.timeline.retire(std::move(slots_)); }

  [[nodiscard]] bool contains(TextureId id) const {
    return id && id.index < slots_.size() && slots_[id.index].id == id;
  }
  [[nodiscard]] bool isAllocated(TextureId id) const {
    return id.index < allocated_.size() && allocated_[id.index] == id.generation;
  }

  // The functions below take only ids that the store contains.

  [[nodiscard]] VkImageView view(TextureId id) const { return *slots_[id.index].view; }
  /// The view's info, with a range that counts from the image's first level and layer.
  [[nodiscard]] const VkImageViewCreateInfo& viewInfo(TextureId id) const { return slots_[id.index].viewInfo; }
  [[nodiscard]] TextureId owner(TextureId id) const { return slots_[id.index].owner; }
  [[nodiscard]] const VkImageCreateInfo& imageInfo(TextureId id) const { return storageOf(id).info; }
  [[nodiscard]] Image image(TextureId id) const { return describe(storageOf(id), storageOf(id).current.get()); }
  void setLayout(TextureId id, VkImageLayout layout) { storageOf(id).layout = layout; }
  void setName(TextureId id, std::string_view name);

  void addImage(TextureId id, const VkImageCreateInfo& info, VkImageLayout layout);
  Status addView(TextureId id, TextureId parent, const VkImageViewCreateInfo& info);
  /// If `moveContent` succeeds, points a texture's views into the parent and drops the texture's image. Both must be
  /// allocated.
  Status makeView(TextureId id, TextureId parent, uint32_t level, uint32_t layer,
                  const std::function<Status()>& moveContent);
  void remove(TextureId id);

  /// Carries out the conversions, and allocates the used textures that have no image yet. On failure it changes
  /// nothing.
  Status update(Recorder& recorder, std::span<const Conversion> conversions, std::span<const TextureId> used,
                const Policy& policy);
  /// From now on, enlarging an image counts as a failure unless it leaves some memory free. Otherwise each pass would
  /// take the largest scale that still fits, until there was no room even for a native image.
  void keepHeadroom() { keepsHeadroom_ = true; }
  void leaveRenderPass() const;
  void endFrame(const Policy& policy);

private:
  struct Backing {
    Resource<VkImage> image;
    Extent size;
  };
  struct Storage {
    VkImageCreateInfo info;
    InfoChain chain;
    VkImageLayout layout;
    std::vector<TextureId> viewers;  ///< the texture itself, then its views
    std::shared_ptr<Backing> current;
    std::shared_ptr<Backing> spare;              ///< the one before, while a texture goes back and forth
    std::vector<Owned<VkImageView>> spareViews;  ///< one for each viewer, or none since those changed
    VkImageLayout spareLayout = VK_IMAGE_LAYOUT_UNDEFINED;
    uint64_t spareSince = 0;
    bool isInWithSpares = false;
  };
  struct Slot {
    TextureId id;
    TextureId owner;
    VkImageViewCreateInfo viewInfo{};
    InfoChain chain;
    std::string name;
    Owned<VkImageView> view;
    std::unique_ptr<Storage> storage;  ///< null for a view
    size_t position = 0;               ///< among its storage's viewers
  };
  struct Replacement {
    Conversion conversion;
    std::shared_ptr<Backing> backing;
    std::vector<Owned<VkImageView>> views;  ///< one for each viewer, or none if the spare has them
  };

  static Image describe(const Storage& storage, const Backing* backing);
  [[nodiscard]] Storage& storageOf(TextureId id) const { return *slots_[owner(id).index].storage; }
  Slot& emplace(TextureId id, TextureId owner, const VkImageViewCreateInfo& info);
  void addViewer(Storage& storage, TextureId id);
  Status createView(Owned<VkImageView>& out, const Storage& storage, const Backing& backing,
                    VkImageViewCreateInfo info) const;
  void replaceView(TextureId id, Owned<VkImageView> view);
  void dropSpareViews(Storage& storage);
  void nameHandles(TextureId id) const;
  void announce(std::span<const TextureId> ids) const;

  void listReplacements(std::span<const Conversion> conversions, std::span<const TextureId> used, const Policy& policy);
  Status replaceAll(Recorder& recorder);
  Status allocate(Replacement& replacement) const;
  Status checkHeadroom(std::span<const Replacement> replacements) const;
  Status fill(Recorder& recorder, const Replacement& replacement) const;
  void commit(Replacement& replacement);

  Core& core_;
  TexturesOptions options_;
  std::vector<Slot> slots_;          ///< by TextureId::index
  std::vector<uint32_t> allocated_;  ///< the generation, once there is an image: all that a draw looks at
  std::vector<TextureId> withSpares_;
  std::vector<Replacement> replacements_;  ///< those at hand
  uint64_t frame_ = 0;
  bool keepsHeadroom_ = false;
};

}  // namespace renderscale::vulkan

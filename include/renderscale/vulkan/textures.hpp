// Images that the library owns and resizes by itself: a Policy joined to a Recorder.
//
//   auto color = textures.create(imageInfo);           // at native size
//   ...
//   auto decision = textures.prepare(recorder, pass);  // before a draw or dispatch
//   use(textures.view(*color), (*decision)->target);
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <renderscale/export.h>
#include <renderscale/vulkan/recorder.hpp>

namespace renderscale::vulkan {

struct TexturesOptions {
  std::optional<PolicyOptions> policy{};  ///< by default, Context::policyOptions()
  /// Called before anything is recorded, for the host to end its render pass.
  std::function<void()> leaveRenderPass{};
  /// Called for each texture and view whose image was allocated or replaced, for the host to drop framebuffers and
  /// descriptors. The old handles last until the current frame has finished. It may call only const functions.
  std::function<void(TextureId)> handlesChanged{};
};

/// For one thread at a time. Commands must reach the queue in the order of the calls that recorded them.
/// A call that fails leaves every texture with its content.
class RENDERSCALE_API Textures {
public:
  explicit Textures(Context& context, TexturesOptions options = {});
  Textures(Textures&&) noexcept;
  Textures& operator=(Textures&&) noexcept;
  ~Textures();

  // Settings, as in Policy.

  Status setScale(Scale scale);
  Status overrideScale(TextureId texture, std::optional<Scale> scale);
  Status overrideSize(TextureId texture, Extent host);
  void setMemoryBudget(uint64_t bytes);
  /// Once for each of the guest's frames.
  void endFrame();
  /// For state(), holds() and the like.
  [[nodiscard]] const Policy& policy() const;

  // Structure. Whatever an info points to is copied. Sparse and multi-planar images stay the host's own.

  /// The image is allocated when it is first used, at the size needed then, and with transfer usage added. The
  /// library expects it in `layout` and leaves it so.
  Expected<TextureId> create(const VkImageCreateInfo& info, VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL,
                             uint64_t tag = 0);
  /// The info's image is ignored, and its range counts from the parent's.
  Expected<TextureId> createView(TextureId parent, const VkImageViewCreateInfo& info);
  Status alias(TextureId a, TextureId b);
  Status unalias(TextureId a, TextureId b);
  /// Moves a texture's content into the parent, at that level and layer, and makes it and its views views of that.
  Status makeView(Recorder& recorder, TextureId texture, TextureId parent, uint32_t level = 0, uint32_t layer = 0);
  /// A texture takes its views along. The handles last until the current frame has finished.
  Status destroy(TextureId texture);
  /// For hosts that move images between layouts: all of the texture's image is now in this one.
  Status setLayout(TextureId texture, VkImageLayout layout);
  /// For debuggers, if VK_EXT_debug_utils is enabled. Each image and view that the texture gets bears it, with its
  /// size.
  Status setName(TextureId texture, std::string_view name);

  /// For Pass::arrays.
  ArrayId createArray();
  /// Allocates the texture's image, so that view() can go into the element's descriptor.
  Status setElement(Recorder& recorder, ArrayId array, uint32_t index, TextureId texture);
  Status destroyArray(ArrayId array);

  /// A texture's own view shows all of its levels, layers and aspects. Null before the first use. Every view has
  /// those of the image's usages that its format allows, unless its info says otherwise, and is null if that leaves
  /// only transfers.
  [[nodiscard]] VkImageView view(TextureId texture) const;
  /// Of a view, the whole image that it looks into.
  [[nodiscard]] Image image(TextureId texture) const;

  // Uses. They record conversions where needed, with their own barriers, and then overwrite the same state as
  // Recorder's transfers. If memory runs out, the scale drops. A Decision lasts until the next call.

  /// Under PolicyOptions::strict, a pass that leaves a texture unlisted is a kMisuse, after its conversions.
  Expected<const Decision*> prepare(Recorder& recorder, const Pass& pass);
  /// For all draws of one render pass, which the library then has no reason to leave.
  Expected<std::span<const Decision>> prepareAll(Recorder& recorder, std::span<const Pass> draws);
  /// Before the host reads or writes the image with commands of its own.
  Expected<const Decision*> touch(Recorder& recorder, TextureId texture, Touch how, std::span<const Rect> regions = {});
  /// For a fragment shading rate or density attachment, which is not listed in the Pass: a view of the texture's
  /// content, in its layout, at a size that covers the pass's target. It lasts until the frame ends, or this is called
  /// again.
  Expected<VkImageView> cover(Recorder& recorder, TextureId texture, Resolution target);

  // Transfers, as in Recorder but with barriers before and after. Levels and layers count from the view's.

  Status copy(Recorder& recorder, TextureId from, TextureId to, Regions<VkImageCopy> regions,
              Samples samples = Samples::First);
  Status blit(Recorder& recorder, TextureId from, TextureId to, Regions<VkImageBlit> regions, VkFilter filter);
  Status resolve(Recorder& recorder, TextureId from, TextureId to, Regions<VkImageResolve> regions);
  Status upload(Recorder& recorder, VkBuffer from, TextureId to, Regions<VkBufferImageCopy> regions);
  /// `how` is Touch::Readback or Touch::PictureReadback.
  Status readback(Recorder& recorder, TextureId from, VkBuffer to, Regions<VkBufferImageCopy> regions,
                  Touch how = Touch::Readback);
  /// All that the texture or view shows, with a value in its image's format.
  Status clear(Recorder& recorder, TextureId texture, const VkClearValue& value);

private:
  struct RENDERSCALE_PRIVATE State;
  std::unique_ptr<State> state_;
};

}  // namespace renderscale::vulkan

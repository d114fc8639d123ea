// Images that the library owns and resizes by itself. It asks a Policy, and carries out the answers with a Recorder.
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
  /// Called before the library records anything, so that you can end your render pass.
  std::function<void()> leaveRenderPass{};
  /// Called for each texture and view whose image was allocated or replaced, so that you can drop the framebuffers and
  /// descriptors that name it. The old handles last until the current frame has finished. The callback may call only
  /// const functions.
  std::function<void(TextureId)> handlesChanged{};
};

/// Use it from one thread at a time. Commands must reach the queue in the order of the calls that recorded them. If a
/// call fails, every texture keeps its content.
class RENDERSCALE_API Textures {
public:
  explicit Textures(Context& context, TexturesOptions options = {});
  Textures(Textures&&) noexcept;
  Textures& operator=(Textures&&) noexcept;
  ~Textures();

  // Settings. Policy describes each.

  Status setScale(Scale scale);
  Status overrideScale(TextureId texture, std::optional<Scale> scale);
  Status overrideSize(TextureId texture, Extent host);
  void setMemoryBudget(uint64_t bytes);
  /// Call it once for each of the guest's frames.
  void endFrame();
  /// The policy behind these textures, for state(), holds() and the like.
  [[nodiscard]] const Policy& policy() const;

  // Structure. These calls copy whatever an info points to. Sparse and multi-planar images are refused, so create those
  // yourself.

  /// Creates a texture with the native size in `info`. The image is allocated at its first use, at the size that is
  /// needed then, and with transfer usage added. The library expects to find it in `layout`, and leaves it in that.
  Expected<TextureId> create(const VkImageCreateInfo& info, VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL,
                             uint64_t tag = 0);
  /// The image in `info` is ignored. The range counts from the parent's first level and layer.
  Expected<TextureId> createView(TextureId parent, const VkImageViewCreateInfo& info);
  Status alias(TextureId a, TextureId b);
  Status unalias(TextureId a, TextureId b);
  /// Copies a texture's content into that level and layer of the parent. The texture and its views then become views of
  /// the parent.
  Status makeView(Recorder& recorder, TextureId texture, TextureId parent, uint32_t level = 0, uint32_t layer = 0);
  /// Destroying a texture destroys its views too. The handles last until the current frame has finished.
  Status destroy(TextureId texture);
  /// If you move images between layouts, call this to say that the texture's whole image is now in `layout`.
  Status setLayout(TextureId texture, VkImageLayout layout);
  /// Names the texture for debuggers, if VK_EXT_debug_utils is enabled. Each of its images and views gets the name,
  /// followed by its size.
  Status setName(TextureId texture, std::string_view name);

  /// Creates an array for Pass::arrays.
  ArrayId createArray();
  /// This also allocates the texture's image, so that you can write view() into the element's descriptor.
  Status setElement(Recorder& recorder, ArrayId array, uint32_t index, TextureId texture);
  Status destroyArray(ArrayId array);

  /// The current handle of a view. For a texture, it is a view of all levels, layers and aspects. It is null before the
  /// first use. A view has all of the image's usages that its format allows, unless its info says otherwise. If that
  /// leaves only transfer usage, Vulkan allows no view, and the handle is null.
  [[nodiscard]] VkImageView view(TextureId texture) const;
  /// The texture's current image. For a view, it is the whole image that the view looks into.
  [[nodiscard]] Image image(TextureId texture) const;

  // Uses. Each records the conversions that it needs, with their own barriers. Conversions overwrite the same state as
  // Recorder's transfers. If memory runs out, the scale drops. A Decision is valid until the next call.

  /// Call it before a draw or dispatch. With PolicyOptions::strict, it returns kMisuse if the pass leaves out a texture
  /// that a shader uses, but only after recording the conversions.
  Expected<const Decision*> prepare(Recorder& recorder, const Pass& pass);
  /// Decides all draws of one render pass together, so that the library never has to interrupt that render pass.
  Expected<std::span<const Decision>> prepareAll(Recorder& recorder, std::span<const Pass> draws);
  /// Call it before you read or write the image with commands of your own.
  Expected<const Decision*> touch(Recorder& recorder, TextureId texture, Touch how, std::span<const Rect> regions = {});
  /// Returns a view of a fragment shading rate or density attachment, resized to cover the pass's target. Don't list
  /// such an attachment in the Pass. The view is in the texture's layout, and lasts until the frame ends or until this
  /// is called again.
  Expected<VkImageView> cover(Recorder& recorder, TextureId texture, Resolution target);

  // Transfers. They work as Recorder's do, but record their own barriers before and after. For a view, levels and
  // layers count from the view's first.

  Status copy(Recorder& recorder, TextureId from, TextureId to, Regions<VkImageCopy> regions,
              Samples samples = Samples::First);
  Status blit(Recorder& recorder, TextureId from, TextureId to, Regions<VkImageBlit> regions, VkFilter filter);
  Status resolve(Recorder& recorder, TextureId from, TextureId to, Regions<VkImageResolve> regions);
  Status upload(Recorder& recorder, VkBuffer from, TextureId to, Regions<VkBufferImageCopy> regions);
  /// `how` is Touch::Readback or Touch::PictureReadback.
  Status readback(Recorder& recorder, TextureId from, VkBuffer to, Regions<VkBufferImageCopy> regions,
                  Touch how = Touch::Readback);
  /// Clears everything that the texture or view shows. The value is in the format of the image, not of the view.
  Status clear(Recorder& recorder, TextureId texture, const VkClearValue& value);

private:
  struct RENDERSCALE_PRIVATE State;
  std::unique_ptr<State> state_;
};

}  // namespace renderscale::vulkan

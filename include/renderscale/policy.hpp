// The policy decides which textures are scaled. It owns no image and records no command, so it works with any graphics
// API: it tells the emulator which images to resize. docs/runtime.md explains its decisions.
//
//   renderscale::Policy policy;
//   policy.setScale(2);
//   const TextureId color = policy.create({.size = {1280, 720}});
//   ...
//   const Decision& decision = policy.prepare(pass);  // before a draw or dispatch
//   for (const Conversion& conversion : decision.conversions) resizeImage(conversion);
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <renderscale/export.h>
#include <renderscale/report.hpp>
#include <renderscale/scale.hpp>

namespace renderscale {

/// Names a texture or a view. A default id names nothing, and neither does the id of a destroyed texture.
struct TextureId {
  uint32_t index = 0;  ///< small and reused, so the emulator can index an array of its own with it
  uint32_t generation = 0;

  explicit operator bool() const { return generation != 0; }
  friend bool operator==(TextureId, TextureId) = default;
};

enum class Shape : uint8_t {
  Flat,   ///< 2D, also with layers or samples
  Other,  ///< 1D, 3D, cube, or anything else whose size is fixed
};

enum class Texels : uint8_t { Color, Integer, DepthStencil, Compressed };

struct TextureInfo {
  Extent size{};  ///< the native size
  uint32_t levels = 1;
  uint32_t layers = 1;
  uint32_t samples = 1;
  uint32_t bytesPerTexel = 4;  ///< the size of one sample, which the memory budget needs
  Shape shape = Shape::Flat;
  Texels texels = Texels::Color;
  /// Any value of the emulator's, such as a guest address. It is passed to the eligibility function and the log.
  uint64_t tag = 0;
  /// The number of the most similar VkFormat, whatever API the emulator uses. Only rule files need it.
  uint32_t format = 0;
};

struct ViewInfo {
  uint32_t level = 0;  ///< the level of the parent at which the view starts
  Shape shape = Shape::Flat;
  std::optional<Texels> texels{};  ///< the parent's, by default
};

/// Whether a texture may be scaled.
enum class Eligibility : uint8_t {
  Picture,  ///< it is meant to be looked at, and is scaled once it is drawn to
  Data,     ///< it holds numbers, and is scaled only if it is a target of the same pass as a picture
  Never,
};

/// Guesses what a texture is for. A texture that is compressed or not Shape::Flat gets Never. One that has integer
/// texels, more than 4 levels, no side above 32, a side below 8, or one side at least 16 times the other gets Data. All
/// others get Picture.
RENDERSCALE_API Eligibility defaultEligibility(const TextureInfo& info);

struct PolicyOptions {
  /// The policy calls this once for each new texture and view. For a view, it heeds only the answer Never.
  std::function<Eligibility(const TextureInfo&)> eligibility = defaultEligibility;
  /// The longest side of an image, framebuffer or viewport that the device allows.
  uint32_t maxSide = 16384;
  /// How many bytes all textures together may take beyond what they would take at their native sizes.
  uint64_t memoryBudget = UINT64_MAX;
  /// A texture that was held back gets its scale again once the cause has been absent for this many frames. Each time
  /// the cause returns soon afterwards, the wait doubles, up to 16 times this number.
  uint32_t recoveryFrames = 60;
  /// The most workgroups that the device can launch in x and in y.
  Extent maxGroups{65535, 65535};
  /// Whether to give native textures to the shaders whose reports ask for them: blurs, filters written by hand, and
  /// lookups of records. See docs/effects.md.
  bool mendsEffects = true;
  /// Checks that each pass lists every texture that its shaders use. See Decision::unlisted.
  bool strict = false;
  /// If set, it is called with a line of text whenever a texture gets a new scale or cause, and for each mistake that
  /// `strict` finds. It must not call the policy.
  std::function<void(std::string_view)> log{};
};

/// Why a texture has its scale. docs/runtime.md explains each cause, and describe() gives a short text.
enum class Cause : uint8_t {
  NotDrawn,
  Requested,
  Override,
  Ineligible,
  Data,
  Shader,
  Readback,
  Uploads,
  SharedPass,
  NativeInputs,
  DeviceLimit,
  MipChain,
  Memory,
  Blur,
  NativeTexels,
  DrawnOnce,
};
RENDERSCALE_API std::string_view name(Cause cause);
RENDERSCALE_API std::string_view describe(Cause cause);

/// The pass, shader or texture that is responsible for a cause.
struct Blame {
  uint64_t pass = 0;                 ///< the Pass::tag of that pass, or 0 if the cause arose outside a pass
  std::optional<uint32_t> shader{};  ///< an index into that pass's Pass::shaders
  TextureId texture{};               ///< another target of the pass, if that one needs this scale
};

struct TextureState {
  Resolution resolution;
  Scale scale;  ///< the chosen scale, before the size was rounded
  Cause cause = Cause::NotDrawn;
  std::optional<Reason> shaderReason;  ///< the shader's reason, if the cause is Cause::Shader
  uint64_t bytes = 0;                  ///< an estimate of its memory at host size; 0 for a view
  Blame blame{};
  /// How often its image has been converted so far.
  uint64_t conversions = 0;
  /// True while a reader has borrowed the texture at another size. The image at its own scale is still up to date, and
  /// is worth keeping.
  bool lent = false;
};

/// Counts since the policy was created.
struct Statistics {
  uint64_t conversions = 0;
  uint64_t loans = 0;  ///< the conversions that lent a texture to a reader, or took it back unchanged
};

struct Attachment {
  TextureId texture;
  /// Set this if the pass doesn't write the attachment, as with a depth buffer that is only tested. A native pass then
  /// borrows it, and it keeps its detail for other passes.
  bool readOnly = false;

  friend bool operator==(Attachment, Attachment) = default;
};

/// A sampled texture or a storage image, with the set and binding at which the shaders read it.
struct BoundTexture {
  TextureId texture;
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t element = 0;       ///< its index in a descriptor array
  bool linear = false;        ///< whether its sampler is known to magnify with a linear filter
  bool unnormalized = false;  ///< whether its sampler has unnormalized coordinates
};

/// Names an array of textures that the policy remembers from pass to pass, such as a bindless descriptor array.
enum class ArrayId : uint64_t { None };

struct BoundArray {
  ArrayId array = ArrayId::None;
  uint32_t set = 0;
  uint32_t binding = 0;

  friend bool operator==(BoundArray, BoundArray) = default;
};

/// What one draw or dispatch works on.
struct Pass {
  /// The colour and depth attachments of a draw. A dispatch has none.
  std::span<const Attachment> attachments{};
  /// The reports of the pipeline's shaders. No pointer may be null.
  std::span<const Report* const> shaders{};
  /// The bound textures. If there are dozens, sort them by set and binding, which makes the search faster.
  std::span<const BoundTexture> textures{};
  /// The viewport's native size. It is needed only if it differs from the size of the attachments.
  Extent viewport{};
  /// The guest's workgroup counts or, for an indirect dispatch, the most that they can be. A dispatch must give them,
  /// so that the policy can lower the scale before the counts exceed the device's limit.
  Extent groups{0, 0};
  /// The guest's exact viewport. If its width is not 0, it replaces `viewport`. It keeps geometry in place where the
  /// viewport has fractional ends, and lets the policy lower the scale before the viewport exceeds the device's limits.
  Viewport exactViewport{};
  /// The bound arrays of textures. The policy assumes that the shaders may read any element.
  std::span<const BoundArray> arrays{};
  /// Any value of the emulator's, such as a pipeline's hash. It identifies the pass in Blame and in the log.
  uint64_t tag = 0;
  /// Set this for a draw of lines or points, whose vertices must not be moved onto the viewport's edge.
  bool linesOrPoints = false;
  /// Set this for a clear, or for a draw that may be one. A target that is only cleared and blurred then stays native.
  /// Without it, the blur looks as if it were blended over a picture, whose detail must be kept.
  bool clears = false;

  /// An attachment that names no texture is an empty slot and doesn't count, so even a dispatch may list one.
  [[nodiscard]] bool hasAttachments() const {
    return std::ranges::any_of(attachments, [](Attachment slot) { return static_cast<bool>(slot.texture); });
  }
};

/// An order to the emulator: replace the texture's image with one of another size, resample the content into it, and
/// recreate the texture's views. The three flags are hints that are safe to ignore.
struct Conversion {
  TextureId texture;  ///< never a view
  Extent native;
  Extent from;
  Extent to;
  /// The old size may soon be needed again, so the old image is worth keeping.
  bool temporary = false;
  /// Nothing has written the texture since its last conversion. If you kept the image from then, reuse it as it is.
  bool unchanged = false;
  /// The texture is lent to a blur. Resample it with a linear filter if you can, since picking the nearest texel would
  /// shift the picture a little.
  bool filtered = false;
};

/// An element of one of a pass's arrays that is scaled or blurred. Elements that are not listed are native.
struct Element {
  uint32_t array = 0;  ///< an index into Pass::arrays
  uint32_t index = 0;
  Resolution resolution;
  bool blurred = false;  ///< see Decision::blurred

  friend bool operator==(const Element&, const Element&) = default;
};

/// The policy's answer for one use of textures. It is a plain value, so copy it to keep it past the policy's next call.
struct Decision {
  std::vector<Conversion> conversions;  ///< carry these out first, in order
  Resolution target;                    ///< the size of the pass, or of the texture that is touched or copied to
  std::vector<Resolution> textures;     ///< the size of each of Pass::textures
  /// Policy::holds() compares this.
  uint64_t revision = 0;
  /// Indices into Pass::textures, in rising order, of textures that stayed native because they hold a blur. This pass
  /// must magnify them smoothly, which fillTable() arranges.
  std::vector<uint32_t> blurred{};
  std::vector<Element> elements{};
  uint64_t elementsVersion = 0;  ///< two decisions with the same version have the same elements
  uint32_t unlisted = 0;         ///< with PolicyOptions::strict, how many image variables have no texture in the pass
};

/// A use of a texture that is neither a pass nor a copy.
enum class Touch : uint8_t {
  /// The GPU reads it in order to present it. The policy takes such a texture for the screen.
  GpuRead,
  /// The GPU writes it, for example with a clear.
  GpuWrite,
  /// The guest's CPU writes it. It stays scaled, unless large uploads come frame after frame or its scale is below 1.
  Upload,
  /// The guest's CPU reads it and acts on the values. Data becomes native. A scene stays scaled, unless large readbacks
  /// come frame after frame.
  Readback,
  /// The CPU reads it only as a picture, such as a screenshot or a thumbnail. It stays scaled.
  PictureReadback,
};

/// Use a policy from one thread at a time. A function that returns bool returns false, and changes nothing, if an
/// argument is bad.
class RENDERSCALE_API Policy {
public:
  explicit Policy(PolicyOptions options = {});
  Policy(Policy&&) noexcept;
  Policy& operator=(Policy&&) noexcept;
  ~Policy();

  // Settings and structure. These calls convert nothing: a texture changes its size when it is next used.

  /// Sets the requested scale, from kMinScale to kMaxScale on each axis.
  bool setScale(Scale scale);
  /// Gives one texture a scale of its own, or with std::nullopt takes that back. An override holds even for data and
  /// for textures that the CPU reads or writes. It still gives way to a shader's report and to the device's limits.
  bool overrideScale(TextureId texture, std::optional<Scale> scale);
  bool overrideSize(TextureId texture, Extent host);
  void setMemoryBudget(uint64_t bytes);

  /// Registers a texture, which starts native. Returns a default id if a size or count is 0, or for more than 32
  /// levels.
  TextureId create(const TextureInfo& info);
  TextureId createView(TextureId parent, const ViewInfo& info = {});
  /// Says that two separate images stand for the same guest memory. They share one scale until one of them is destroyed
  /// or unalias() is called.
  bool alias(TextureId a, TextureId b);
  /// Undoes the alias() of these two textures. They still share a scale if other aliases connect them.
  bool unalias(TextureId a, TextureId b);
  /// Turns a texture into a view of one of the parent's levels, which must have the same size. The texture's own views
  /// come along. Before this, call alias() and copy(), and copy the content into the parent.
  bool makeView(TextureId texture, TextureId parent, uint32_t level = 0);
  /// Destroying a texture destroys its views too.
  bool destroy(TextureId texture);
  /// Call it once for each of the guest's frames.
  void endFrame();

  /// Creates an array for Pass::arrays. A draw that binds it costs the same whatever its length. Shaders may only read
  /// it: list the images that they write in Pass::textures, or the pass stays native.
  ArrayId createArray();
  /// A default id empties the element. Destroying the element's texture does so too.
  bool setElement(ArrayId array, uint32_t index, TextureId texture);
  bool destroyArray(ArrayId array);

  // Uses. Each returns conversions, and from then on the policy assumes that you have carried them out. An id that
  // names nothing counts as a native texture.

  /// Decides the scale of one draw or dispatch. Call it before you record that.
  const Decision& prepare(const Pass& pass);
  /// The fast path of prepare(). It handles an ordinary draw to the same targets as the last draw, whose textures have
  /// all been used before at their present sizes. Such a draw needs no conversion and no new image. For any other pass
  /// it returns null: the last decision is then no longer valid, and you must call prepare().
  const Decision* prepareRoutine(const Pass& pass);
  /// Decides all draws of one render pass together, so that no conversion falls between two of them. It returns a
  /// decision for each draw, and the first decision has all the conversions.
  std::span<const Decision> prepareAll(std::span<const Pass> draws);
  /// Call it before a copy, a blit or a resolve. The two textures may still differ in scale afterwards.
  const Decision& copy(TextureId source, TextureId destination);
  /// Call it before any other use. `regions` are the native rectangles that an upload or a readback touches, in any
  /// levels. If you give them, a small transfer leaves the texture scaled, so you must be able to read back from a
  /// scaled image. If you don't, the whole texture counts as touched, and a Readback makes it native first.
  const Decision& touch(TextureId texture, Touch how, std::span<const Rect> regions = {});
  /// Undoes the last use. Call it if you can't allocate the images for that use's conversions. It returns true if
  /// repeating the use will now give a lower scale.
  bool refuse();

  /// Whether the same pass would get this decision again, with no conversions. While it would, you can skip prepare()
  /// for a draw with the same targets, shaders and textures. No decision holds past the end of its frame.
  [[nodiscard]] bool holds(const Decision& decision) const { return decision.revision == *revision_; }
  [[nodiscard]] Scale scale() const;
  [[nodiscard]] std::optional<TextureState> state(TextureId texture) const;
  [[nodiscard]] std::optional<TextureInfo> info(TextureId texture) const;
  /// All live textures and views.
  [[nodiscard]] std::vector<TextureId> textures() const;
  [[nodiscard]] Statistics statistics() const;
  /// The bytes that scaling adds at present, which is what PolicyOptions::memoryBudget limits.
  [[nodiscard]] uint64_t addedBytes() const;

private:
  struct RENDERSCALE_PRIVATE State;
  std::unique_ptr<State> state_;
  const uint64_t* revision_;
};

}  // namespace renderscale

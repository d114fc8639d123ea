// Decides which textures are scaled, for any graphics API. It owns no image and records no command.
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

/// Names a texture or a view. The default names none, and neither does the id of one that was destroyed.
struct TextureId {
  uint32_t index = 0;  ///< small and reused, so it can index the host's own array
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
  Extent size{};  ///< native
  uint32_t levels = 1;
  uint32_t layers = 1;
  uint32_t samples = 1;
  uint32_t bytesPerTexel = 4;  ///< of one sample, for the memory budget
  Shape shape = Shape::Flat;
  Texels texels = Texels::Color;
  uint64_t tag = 0;     ///< the host's own, such as a guest address, for its eligibility rule
  uint32_t format = 0;  ///< for rule files: the number of the VkFormat that is most like it, whatever the host's API
};

struct ViewInfo {
  uint32_t level = 0;  ///< the parent's level that is the view's first
  Shape shape = Shape::Flat;
  std::optional<Texels> texels{};  ///< the parent's, by default
};

enum class Eligibility : uint8_t {
  Picture,  ///< scaled once it is drawn to
  Data,     ///< scaled only where it shares a pass with a picture
  Never,
};

/// Never, unless flat and uncompressed. Data if it has integer texels, more than 4 levels, no side above 32, a side
/// below 8, or one side 16 times the other.
RENDERSCALE_API Eligibility defaultEligibility(const TextureInfo& info);

struct PolicyOptions {
  /// Asked once for each texture and view. Of a view, only Never counts.
  std::function<Eligibility(const TextureInfo&)> eligibility = defaultEligibility;
  /// The device's longest side of an image, framebuffer or viewport.
  uint32_t maxSide = 16384;
  /// The bytes that scaling may add to the native sizes of all textures.
  uint64_t memoryBudget = UINT64_MAX;
  /// How long a cause must be gone before a texture recovers. It doubles, up to 16 times this, when one returns.
  uint32_t recoveryFrames = 60;
  /// The most groups that the device launches in x and in y.
  Extent maxGroups{65535, 65535};
  /// Whether blurs, filters written by hand and lookups get native textures where a report says that they need them.
  bool mendsEffects = true;
  /// Checks that each pass lists every texture that its shaders use. See Decision::unlisted.
  bool strict = false;
  /// Gets a line for people when a texture has a new scale or cause, and for what `strict` finds. It must not call
  /// the policy.
  std::function<void(std::string_view)> log{};
};

/// Why a texture has its scale. See describe().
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

/// What is behind a cause.
struct Blame {
  uint64_t pass = 0;                 ///< its Pass::tag; 0 outside passes
  std::optional<uint32_t> shader{};  ///< among that pass's
  TextureId texture{};               ///< another target that needs this scale
};

struct TextureState {
  Resolution resolution;
  Scale scale;  ///< as chosen, before sizes were rounded
  Cause cause = Cause::NotDrawn;
  std::optional<Reason> shaderReason;  ///< with Cause::Shader
  uint64_t bytes = 0;                  ///< an estimate, at host size; 0 for a view
  Blame blame{};
  uint64_t conversions = 0;  ///< of its image, so far
  bool lent = false;         ///< it is away from its own scale, whose image is still right and worth keeping
};

/// Counts since the policy was made.
struct Statistics {
  uint64_t conversions = 0;
  uint64_t loans = 0;  ///< those that lent a texture to a reader, or took it back untouched
};

struct Attachment {
  TextureId texture;
  bool readOnly = false;  ///< such as a depth buffer that is only tested; it then keeps its detail in a native pass

  friend bool operator==(Attachment, Attachment) = default;
};

/// A sampled texture or a storage image, at the place where the shaders' reports name it.
struct BoundTexture {
  TextureId texture;
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t element = 0;       ///< in a descriptor array
  bool linear = false;        ///< its sampler is known to magnify with a linear filter
  bool unnormalized = false;  ///< its sampler has unnormalized coordinates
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
  std::span<const Attachment> attachments{};
  std::span<const Report* const> shaders{};  ///< none is null
  std::span<const BoundTexture> textures{};  ///< dozens are found faster if in the order of sets and bindings
  Extent viewport{};                         ///< its native size, if that is not the attachments'
  /// Required for a dispatch, so that the scale can drop before they outgrow the device: its native counts or, for an
  /// indirect one, the most that they may be.
  Extent groups{0, 0};
  /// The guest's own viewport, in place of `viewport`, unless its width is 0. Geometry then keeps its place in one
  /// with fractional ends, and the scale drops before a far one outgrows the device.
  Viewport exactViewport{};
  std::span<const BoundArray> arrays{};  ///< the shaders may read any of their elements
  uint64_t tag = 0;                      ///< the host's own, such as a pipeline's hash, for Blame and the log
  bool linesOrPoints = false;            ///< their vertices are not moved onto the viewport's edge

  /// An attachment that names no texture is an empty slot, which even a dispatch may have.
  [[nodiscard]] bool hasAttachments() const {
    return std::ranges::any_of(attachments, [](Attachment slot) { return static_cast<bool>(slot.texture); });
  }
};

/// The host replaces the texture's image by one of another size, with the content resampled. Its views follow.
struct Conversion {
  TextureId texture;  ///< never a view
  Extent native;
  Extent from;
  Extent to;
  /// Two hints, safe to ignore. The old size may soon be wanted again, so the old image is worth keeping;
  bool temporary = false;
  /// and nothing has written the texture since its last conversion, so an image kept from then is still right.
  bool unchanged = false;
  /// A third: it is lent to a blur, so a linear filter may resample it, which keeps its picture in place.
  bool filtered = false;
};

/// An element of one of a pass's arrays that is not plainly native.
struct Element {
  uint32_t array = 0;  ///< among Pass::arrays
  uint32_t index = 0;
  Resolution resolution;
  bool blurred = false;  ///< as in Decision::blurred

  friend bool operator==(const Element&, const Element&) = default;
};

/// A plain value: copy it to keep it past the policy's next call.
struct Decision {
  std::vector<Conversion> conversions;  ///< to do first
  Resolution target;                    ///< of the pass, or of the texture that is accessed or copied to
  std::vector<Resolution> textures;     ///< one for each of Pass::textures
  uint64_t revision = 0;
  /// The rising indices of those of Pass::textures that a blur left native, and that this pass must magnify smoothly.
  std::vector<uint32_t> blurred{};
  std::vector<Element> elements{};
  uint64_t elementsVersion = 0;  ///< decisions with the same one have the same elements
  uint32_t unlisted = 0;         ///< under PolicyOptions::strict, the shaders' variables that the pass has nothing for
};

/// What happens to a texture outside passes and copies.
enum class Touch : uint8_t {
  GpuRead,          ///< such as presenting it
  GpuWrite,         ///< such as clearing it
  Upload,           ///< it stays scaled, unless large uploads keep coming or its scale is below 1
  Readback,         ///< for the guest's logic: data goes native, and so does a scene if large readbacks keep coming
  PictureReadback,  ///< for a screenshot or thumbnail, not for the guest's logic: it stays scaled
};

/// For one thread at a time. Functions that return bool return false, and change nothing, for a bad argument.
class RENDERSCALE_API Policy {
public:
  explicit Policy(PolicyOptions options = {});
  Policy(Policy&&) noexcept;
  Policy& operator=(Policy&&) noexcept;
  ~Policy();

  // Settings and structure. A texture follows them when it is next used.

  /// From kMinScale to kMaxScale on each axis.
  bool setScale(Scale scale);
  /// For per-game fixes. It outranks the rules on data and on CPU access, but no shader's report and no limit.
  bool overrideScale(TextureId texture, std::optional<Scale> scale);
  bool overrideSize(TextureId texture, Extent host);
  void setMemoryBudget(uint64_t bytes);

  /// A texture starts native. Returns no id if a size or count is 0, or for more than 32 levels.
  TextureId create(const TextureInfo& info);
  TextureId createView(TextureId parent, const ViewInfo& info = {});
  /// Separate images over the same guest memory share one scale, until one is destroyed or unalias() parts them.
  bool alias(TextureId a, TextureId b);
  /// Takes back the alias() of these two. They still share a scale if other aliases join them.
  bool unalias(TextureId a, TextureId b);
  /// A texture, with its views, becomes a view of the parent's level of the same size. Before this, the host calls
  /// alias() and copy(), and moves the content.
  bool makeView(TextureId texture, TextureId parent, uint32_t level = 0);
  /// A texture takes its views along.
  bool destroy(TextureId texture);
  void endFrame();

  /// A draw that binds an array costs the same whatever its length. Shaders may only read it: list the images that
  /// they write in Pass::textures, or the pass stays native.
  ArrayId createArray();
  /// No id empties the element, as destroying its texture does.
  bool setElement(ArrayId array, uint32_t index, TextureId texture);
  bool destroyArray(ArrayId array);

  // Uses. Each counts its conversions as done. Ids that name nothing count as native textures.

  const Decision& prepare(const Pass& pass);
  /// The quick part of prepare(), for an ordinary draw to the last one's targets, whose textures all live and have been
  /// through a use as they are now. So there are no conversions and no new images. For any other pass it
  /// returns null, and the last decision is void.
  const Decision* prepareRoutine(const Pass& pass);
  /// Decides all draws of one render pass together, so that nothing is converted between them. There is a decision
  /// for each, and the first has all conversions.
  std::span<const Decision> prepareAll(std::span<const Pass> draws);
  /// Also for blits and resolves. The two may still differ in scale afterwards.
  const Decision& copy(TextureId source, TextureId destination);
  /// With no regions, all of it is touched, and a Readback finds it native. With its native rectangles, of any levels,
  /// small transfers cost no scale, and the host must be ready to read back from a scaled image.
  const Decision& touch(TextureId texture, Touch how, std::span<const Rect> regions = {});
  /// Takes back the last use, because memory for its conversions ran out. Returns true if the same call will now
  /// give a lower scale.
  bool refuse();

  /// While true, the same pass would get the same scales and no conversions, so a host can skip prepare() for a
  /// draw whose targets, shaders and textures haven't changed. It ends with the frame at the latest.
  [[nodiscard]] bool holds(const Decision& decision) const { return decision.revision == *revision_; }
  [[nodiscard]] Scale scale() const;
  [[nodiscard]] std::optional<TextureState> state(TextureId texture) const;
  [[nodiscard]] std::optional<TextureInfo> info(TextureId texture) const;
  /// All live textures and views.
  [[nodiscard]] std::vector<TextureId> textures() const;
  [[nodiscard]] Statistics statistics() const;
  /// What counts against the memory budget.
  [[nodiscard]] uint64_t addedBytes() const;

private:
  struct RENDERSCALE_PRIVATE State;
  std::unique_ptr<State> state_;
  const uint64_t* revision_;
};

}  // namespace renderscale

// What the patcher found in a module, and what a host must do to run the patched one.
// Reports are plain values: copy one to keep it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <renderscale/export.h>
#include <renderscale/flags.hpp>

namespace renderscale {

/// The rewrites that the patcher knows.
enum class Feature : uint8_t {
  FragCoord,     ///< gl_FragCoord.xy is in native pixels
  TexelFetch,    ///< fetches and image loads address host texels
  SizeQuery,     ///< size queries return the native size
  SampleOffset,  ///< sampling offsets keep their native distance; off, they count host texels
  PointSize,     ///< gl_PointSize is in native pixels
  Unnormalized,  ///< sampling coordinates that count texels count native ones
  Gather,        ///< gathers that the shader filters by hand read the native footprint
  ImageStore,    ///< a store writes every host texel of its native texel
  Dispatch,      ///< a kernel runs at host resolution and sees native ids
};
inline constexpr Flags<Feature> kAllFeatures{Feature::FragCoord,    Feature::TexelFetch, Feature::SizeQuery,
                                             Feature::SampleOffset, Feature::PointSize,  Feature::Unnormalized,
                                             Feature::Gather,       Feature::ImageStore, Feature::Dispatch};

/// What a shader does with a texture.
enum class Usage : uint8_t { Sample, Fetch, SizeQuery, Gather, Offset, Read, Write, Atomic };

/// How many groups to launch in x and y, for the native count `groups` and entry 0's `scale`.
enum class Dispatch : uint8_t {
  Native,      ///< groups
  Scaled,      ///< ceil(groups * scale)
  Replicated,  ///< groups * ceil(scale)
};

/// Why a texture or a pass must stay native, or why a kernel got its dispatch. See describe().
enum class Reason : uint8_t {
  NotTwoDimensional,
  UnknownInstruction,
  UnknownImage,
  ImageAtomics,
  MixedCoordinates,
  ScatteredStore,
  StoreWithoutPixels,
  WholePixelCentres,
  NativePass,
  NativeImage,
  ImageUpdate,
  Atomics,
  BufferWrite,
  BufferUpdate,
  NoImageStore,
  SwitchedOff,
  SeveralEntryPoints,
  Cooperation,
  SeveralImages,
  ComputedPosition,
  OwnPosition,
};

enum class TableKind : uint8_t { Uniform, Storage, PushConstant };

/// Where the patched shader reads `vec4 renderScale[entries]`; docs/scale-table.md says what to put there.
struct Table {
  static constexpr uint32_t kAllStages = 0x7FFFFFFF;

  TableKind kind = TableKind::Uniform;
  uint32_t set = 0;      ///< 0 for push constants
  uint32_t binding = 0;  ///< 0 for push constants
  uint32_t offset = 0;   ///< of entry 0, in bytes
  uint32_t entries = 0;
  /// Those that may read it, as VkShaderStageFlags: the module's own for a DefaultTable, and all for a place that the
  /// host chose, which other stages may share.
  uint32_t stages = kAllStages;

  friend bool operator==(const Table&, const Table&) = default;
};

/// One image variable of the shader.
struct Texture {
  std::string name;  ///< as the module has it, so perhaps empty, and not always UTF-8
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t count = 1;            ///< descriptors; 0 for an array of unknown length
  std::optional<uint32_t> slot;  ///< element i reads entry slot + i; none if the shader needs no entry
  Flags<Usage> usage;
  std::optional<Reason> reason;  ///< why the texture must stay native

  [[nodiscard]] bool scalable() const { return !reason; }
  friend bool operator==(const Texture&, const Texture&) = default;
};

/// The steps by which a coordinate got its phase, its position inside the native texel.
enum class PhaseStep : uint8_t {
  Centre,    ///< the same for all pixels, or there are no pixels: 0.5
  Position,  ///< the pixel's position or a kernel's id, with its own phase
  Fraction,  ///< what a continuous value lost when it was made whole
  Flipped,   ///< subtracted or negated
  Divided,   ///< divided or shifted right
  Untraced,  ///< no rule fits, so the pixel's own phase stands in
};

/// One rewritten fetch, image load or store.
struct Access {
  Usage usage = Usage::Fetch;             ///< Fetch, Read or Write
  uint32_t id = 0;                        ///< its result id, as Options::exemptInstructions takes it; 0 for a store
  uint32_t offset = 0;                    ///< in words, in the input
  std::optional<uint32_t> texture;        ///< index into Report::textures; none if several textures reach it
  std::string file;                       ///< empty if the module doesn't say
  uint32_t line = 0;                      ///< 0 if the module doesn't say
  std::array<Flags<PhaseStep>, 2> phase;  ///< for x and y, over all paths that lead here

  [[nodiscard]] bool traced() const { return !(phase[0] | phase[1]).has(PhaseStep::Untraced); }
  friend bool operator==(const Access&, const Access&) = default;
};

struct Report {
  bool changed = false;
  Flags<Feature> features;  ///< the rewrites that were applied
  Dispatch dispatch = Dispatch::Native;
  std::optional<Reason> dispatchReason;  ///< set for every compute shader
  std::optional<Reason> reason;          ///< why the whole pass must stay native
  std::optional<Table> table;
  std::vector<Texture> textures;
  std::vector<Access> accesses;  ///< filled only under Options::explain

  [[nodiscard]] bool scalable() const { return !reason; }
  friend bool operator==(const Report&, const Report&) = default;
};

/// The stable names that JSON reports and the command line use, such as "frag_coord".
RENDERSCALE_API std::string_view name(Feature feature);
RENDERSCALE_API std::string_view name(Usage usage);
RENDERSCALE_API std::string_view name(Dispatch dispatch);
RENDERSCALE_API std::string_view name(Reason reason);
RENDERSCALE_API std::string_view name(TableKind kind);
RENDERSCALE_API std::string_view name(PhaseStep step);

/// A reason in words, for people.
RENDERSCALE_API std::string_view describe(Reason reason);

}  // namespace renderscale

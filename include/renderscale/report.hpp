// What the patcher found in a module, and what the emulator must do to run the patched module. A report is a plain
// value, so copy it to keep it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <renderscale/export.h>
#include <renderscale/lists.h>
#include <renderscale/flags.hpp>

namespace renderscale {

// lists.h says what each enumerator of these four means.
#define RENDERSCALE_ENUMERATOR(number, name, ...) name = (number),
/// The rewrites that the patcher knows.
enum class Feature : uint8_t { RENDERSCALE_FEATURES(RENDERSCALE_ENUMERATOR) };
/// What a shader does with a texture.
enum class Usage : uint8_t { RENDERSCALE_USAGES(RENDERSCALE_ENUMERATOR) };
/// Why a texture or a pass must stay native, or why a kernel got its dispatch.
enum class Reason : uint8_t { RENDERSCALE_REASONS(RENDERSCALE_ENUMERATOR) };
/// The rules by which a coordinate got its phase, which is its position inside the native texel. See docs/phases.md.
enum class PhaseStep : uint8_t { RENDERSCALE_PHASE_STEPS(RENDERSCALE_ENUMERATOR) };
#undef RENDERSCALE_ENUMERATOR

#define RENDERSCALE_BIT(number, ...) | 1U << (number)
inline constexpr auto kAllFeatures = Flags<Feature>::fromBits(0 RENDERSCALE_FEATURES(RENDERSCALE_BIT));
inline constexpr auto kAllUsages = Flags<Usage>::fromBits(0 RENDERSCALE_USAGES(RENDERSCALE_BIT));
inline constexpr auto kAllReasons = Flags<Reason>::fromBits(0 RENDERSCALE_REASONS(RENDERSCALE_BIT));
#undef RENDERSCALE_BIT

/// How many workgroups to launch for a patched kernel, in x and in y. `groups` is the count that the guest asked for,
/// and `scale` is the scale of the images that the kernel writes.
enum class Dispatch : uint8_t {
  Native,      ///< groups: the kernel runs as the original does
  Scaled,      ///< ceil(groups * scale): there is one invocation for each host texel
  Replicated,  ///< groups * ceil(scale): each group runs once for each host texel of a native texel
};

enum class TableKind : uint8_t { Uniform, Storage, PushConstant };

/// Where the patched shader reads `vec4 renderScale[entries]`; docs/scale-table.md says what to put there.
struct Table {
  static constexpr uint32_t kAllStages = 0x7FFFFFFF;

  TableKind kind = TableKind::Uniform;
  uint32_t set = 0;      ///< 0 for push constants
  uint32_t binding = 0;  ///< 0 for push constants
  uint32_t offset = 0;   ///< of entry 0, in bytes
  /// the length of the array, whose entries take 16 bytes each
  uint32_t entries = 0;
  /// The stages that may read the table, as VkShaderStageFlags. For a DefaultTable these are the module's own stages.
  /// For a place that the caller chose they are all stages, because other shaders may share that place.
  uint32_t stages = kAllStages;

  friend bool operator==(const Table&, const Table&) = default;
};

/// One image variable of the shader.
struct Texture {
  /// The variable's name in the module. It may be empty, and is not always valid UTF-8.
  std::string name;
  uint32_t set = 0;
  uint32_t binding = 0;
  /// The number of descriptors, or 0 for an array of unknown length.
  uint32_t count = 1;
  /// The table entry that the shader reads for this texture, if it needs one. Element i of an array uses slot + i.
  std::optional<uint32_t> slot;
  Flags<Usage> usage;
  std::optional<Reason> reason;  ///< why the texture must stay native, if it must

  [[nodiscard]] bool scalable() const { return !reason; }
  friend bool operator==(const Texture&, const Texture&) = default;
};

/// One rewritten fetch, image load or store.
struct Access {
  Usage usage = Usage::Fetch;             ///< Fetch, Read or Write
  uint32_t id = 0;                        ///< its result id, for Options::exemptInstructions; 0 for a store
  uint32_t offset = 0;                    ///< where the instruction lies in the input, in words
  std::optional<uint32_t> texture;        ///< an index into Report::textures; empty if it may use several textures
  std::string file;                       ///< the source file; empty if the module doesn't say
  uint32_t line = 0;                      ///< the source line; 0 if the module doesn't say
  std::array<Flags<PhaseStep>, 2> phase;  ///< the rules that gave x and y their phases, on any path that leads here

  [[nodiscard]] bool traced() const { return !(phase[0] | phase[1]).has(PhaseStep::Untraced); }
  friend bool operator==(const Access&, const Access&) = default;
};

struct Report {
  bool changed = false;     ///< false if the shader needed no rewrite
  Flags<Feature> features;  ///< the rewrites that were applied
  Dispatch dispatch = Dispatch::Native;
  std::optional<Reason> dispatchReason;  ///< why the kernel got this dispatch; set for every compute shader
  std::optional<Reason> reason;          ///< why every pass that uses this shader must stay native, if it must
  std::optional<Table> table;            ///< empty if the shader reads no scale table
  std::vector<Texture> textures;
  std::vector<Access> accesses;  ///< filled only if Options::explain is set
  uint32_t sets = 0;             ///< bit n is set if the original module has any descriptor in set n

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

/// A short description of each value, for showing to people.
RENDERSCALE_API std::string_view describe(Feature feature);
RENDERSCALE_API std::string_view describe(Usage usage);
RENDERSCALE_API std::string_view describe(Reason reason);

}  // namespace renderscale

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
/// The steps by which a coordinate got its phase, its position inside the native texel.
enum class PhaseStep : uint8_t { RENDERSCALE_PHASE_STEPS(RENDERSCALE_ENUMERATOR) };
#undef RENDERSCALE_ENUMERATOR

#define RENDERSCALE_BIT(number, ...) | 1U << (number)
inline constexpr auto kAllFeatures = Flags<Feature>::fromBits(0 RENDERSCALE_FEATURES(RENDERSCALE_BIT));
inline constexpr auto kAllUsages = Flags<Usage>::fromBits(0 RENDERSCALE_USAGES(RENDERSCALE_BIT));
inline constexpr auto kAllReasons = Flags<Reason>::fromBits(0 RENDERSCALE_REASONS(RENDERSCALE_BIT));
#undef RENDERSCALE_BIT

/// How many groups to launch in x and y, for the native count `groups` and entry 0's `scale`.
enum class Dispatch : uint8_t {
  Native,      ///< groups
  Scaled,      ///< ceil(groups * scale)
  Replicated,  ///< groups * ceil(scale)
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
  uint32_t sets = 0;             ///< bit n is set if the original has a descriptor of any kind in set n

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

/// The same in words, for people.
RENDERSCALE_API std::string_view describe(Feature feature);
RENDERSCALE_API std::string_view describe(Usage usage);
RENDERSCALE_API std::string_view describe(Reason reason);

}  // namespace renderscale

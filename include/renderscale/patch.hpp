// The patcher. It rewrites a SPIR-V shader so that the shader keeps working in native coordinates, whatever the size of
// the images that it really reads and writes. docs/concepts.md defines the terms that these headers use.
//
//   renderscale::Patcher patcher;
//   auto result = patcher.patch(words);
//   if (result) use(result->words, result->report); else log(result.error().message);
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <renderscale/export.h>
#include <renderscale/report.hpp>

namespace renderscale {

/// The patcher refuses a module that is larger than this.
inline constexpr size_t kMaxModuleBytes = size_t{64} << 20;

/// The place of a descriptor.
struct Binding {
  uint32_t set = 0;
  uint32_t binding = 0;

  friend bool operator==(Binding, Binding) = default;
};

/// Puts the scale table in a buffer of its own in set 3. Each stage has its own binding there, and takes the next free
/// one if the shader already uses that.
struct DefaultTable {};
/// Puts the scale table in a buffer of its own at this binding. It is an error if the shader uses the binding.
struct TableAtBinding {
  Binding binding;
};
/// Puts the scale table inside a buffer that the emulator binds anyway. The offset is in bytes, and must be a multiple
/// of 16. It is an error if the shader keeps something else there.
struct TableInBuffer {
  Binding binding;
  uint32_t offset = 0;
};
/// Puts the scale table inside the push constants, with the same rules as TableInBuffer.
struct TableInPushConstants {
  uint32_t offset = 0;
};
using TablePlacement = std::variant<DefaultTable, TableAtBinding, TableInBuffer, TableInPushConstants>;

/// Says which entry of the scale table describes a texture, or the first element of an array of textures. Entry 0 is
/// reserved for the render target.
struct Slot {
  Binding binding;
  uint32_t slot = 0;
};

/// The value of one specialization constant, as its 32 bits; a boolean is 0 or 1.
struct Specialization {
  uint32_t id = 0;
  uint32_t value = 0;
};

enum class Primitive : uint8_t { Points, Lines, Triangles };

struct Options {
  /// Where the patched shader reads its scales.
  TablePlacement table{};
  /// Slots that the caller chooses, so that several stages can share one table. Textures that are not listed get the
  /// slots after the highest listed one.
  std::vector<Slot> slots{};
  /// How many table entries to reserve for each descriptor array of unknown length.
  uint32_t unsizedArrayEntries = 65536;

  /// Rewrites to leave out, for example because the emulator's own code already does their job.
  Flags<Feature> disabled{};
  /// Textures that the shader already addresses in host texels. The patcher leaves accesses to them alone.
  std::vector<Binding> exemptBindings{};
  /// Result ids of image instructions and gl_FragCoord loads that already work in host pixels, and are left alone too.
  std::vector<uint32_t> exemptInstructions{};
  /// Textures or samplers that are sampled with unnormalized coordinates, which the SPIR-V itself doesn't show.
  std::vector<Binding> unnormalizedBindings{};

  /// Whether patched code may ask which mip level a sample reads. Turn it off for OpenGL ES, which has no such query. A
  /// sampling offset then keeps its native distance only at the base level and at explicit levels.
  bool levelQueries = true;

  /// Whether to fill Report::accesses. It doesn't change the patched module.
  bool explain = false;

  /// The kinds of primitive that the pipeline may draw. If points are not among them, the patcher leaves gl_PointSize
  /// alone. If triangles are not, it leaves gl_Position alone.
  Flags<Primitive> primitives{Primitive::Points, Primitive::Lines, Primitive::Triangles};
  /// The values that the pipeline will give to specialization constants. With them, the patcher knows the lengths of
  /// arrays, and can ignore dead code that would keep the pass native. The patched shader is right only with these
  /// values.
  std::vector<Specialization> specialization{};
};

enum class ErrorCode : uint8_t {
  Malformed,       ///< the input is not SPIR-V, or is truncated or broken
  TooLarge,        ///< the module exceeds a limit that docs/patching.md states
  AlreadyPatched,  ///< the module was patched before, and a second patch would scale it twice
  BadOptions,      ///< the options ask for a table place or a slot that is taken or impossible
};

struct Error {
  ErrorCode code = ErrorCode::Malformed;
  std::string message;  ///< names the cause, and the word offset where there is one
  uint32_t offset = 0;  ///< where in the input the error lies, in words
};

struct Patched {
  std::span<const uint32_t> words;  ///< the patched module, or the input itself if report.changed is false
  const Report& report;
};

/// A patched module or an error. It points into the patcher and the input, so it is valid only while the input lives
/// and until the patcher's next call.
class [[nodiscard]] Result {
public:
  explicit Result(Patched patched) : outcome_(patched) {}
  explicit Result(const Error& error) : outcome_(&error) {}

  explicit operator bool() const { return std::holds_alternative<Patched>(outcome_); }
  const Patched& operator*() const { return std::get<Patched>(outcome_); }
  const Patched* operator->() const { return &**this; }
  [[nodiscard]] const Error& error() const { return *std::get<const Error*>(outcome_); }

private:
  std::variant<Patched, const Error*> outcome_;
};

/// Keep one patcher for each thread. It reuses its memory, so after the first few modules it rarely allocates.
class RENDERSCALE_API Patcher {
public:
  explicit Patcher(Options options = {});
  Patcher(Patcher&&) noexcept;
  Patcher& operator=(Patcher&&) noexcept;
  ~Patcher();

  /// Patches one module. The words need not be valid SPIR-V, and may be in either byte order.
  Result patch(std::span<const uint32_t> words) &;
  Result patch(std::span<const uint32_t> words, const Options& options) &;

private:
  struct RENDERSCALE_PRIVATE State;
  std::unique_ptr<State> state_;
};

/// The library's version, as "MAJOR.MINOR.PATCH".
RENDERSCALE_API std::string_view version();

/// A number that changes whenever the patcher's version or the options could change the output. Mix it into the keys of
/// a shader cache.
RENDERSCALE_API uint64_t cacheKey(const Options& options = {});

}  // namespace renderscale

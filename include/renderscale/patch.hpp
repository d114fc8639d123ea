// Rewrites a SPIR-V shader so that it sees native coordinates at any render scale.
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

/// Larger modules are refused.
inline constexpr size_t kMaxModuleBytes = size_t{64} << 20;

struct Binding {
  uint32_t set = 0;
  uint32_t binding = 0;

  friend bool operator==(Binding, Binding) = default;
};

/// A buffer of its own in set 3, at the stage's binding or the next free one.
struct DefaultTable {};
/// A buffer of its own here. An error if the shader uses the binding.
struct TableAtBinding {
  Binding binding;
};
/// Part of a buffer that the host binds anyway. The offset is in bytes, a multiple of 16.
/// An error if the shader keeps something else there.
struct TableInBuffer {
  Binding binding;
  uint32_t offset = 0;
};
/// Part of the push constants, under the same rules.
struct TableInPushConstants {
  uint32_t offset = 0;
};
using TablePlacement = std::variant<DefaultTable, TableAtBinding, TableInBuffer, TableInPushConstants>;

/// The table entry of a texture, or of an array's first element. Entry 0 is the render target's.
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
  TablePlacement table{};
  /// The caller's own slots, so that stages can share a table. Other textures go after the highest.
  std::vector<Slot> slots{};
  /// The entries set aside for each descriptor array of unknown length.
  uint32_t unsizedArrayEntries = 65536;

  /// Rewrites to leave out, because the host does them itself.
  Flags<Feature> disabled{};
  /// Textures that the shader already addresses in host texels.
  std::vector<Binding> exemptBindings{};
  /// Result ids of image instructions and gl_FragCoord loads that already work in host pixels.
  std::vector<uint32_t> exemptInstructions{};
  /// Textures or samplers that are sampled with unnormalized coordinates.
  std::vector<Binding> unnormalizedBindings{};

  /// Whether sampling offsets may ask for a texture's level, which OpenGL ES can't. Without, they keep their native
  /// distance only at the base level and at explicit ones.
  bool levelQueries = true;

  /// Fills Report::accesses. The patched words stay the same.
  bool explain = false;

  /// What the pipeline may draw. Without points, gl_PointSize is left alone; without triangles, so is gl_Position.
  Flags<Primitive> primitives{Primitive::Points, Primitive::Lines, Primitive::Triangles};
  /// Values that the pipeline will give to specialization constants. They fix the lengths of arrays, and rule out code
  /// that would keep the pass native. The patched shader is right only with these values.
  std::vector<Specialization> specialization{};
};

enum class ErrorCode : uint8_t {
  Malformed,       ///< not SPIR-V, truncated, or broken
  TooLarge,        ///< past a limit that docs/patching.md states
  AlreadyPatched,  ///< patching again would scale twice
  BadOptions,      ///< the table's place or a slot is taken, or makes no sense
};

struct Error {
  ErrorCode code = ErrorCode::Malformed;
  std::string message;  ///< names the cause, and the word offset where there is one
  uint32_t offset = 0;  ///< in words
};

struct Patched {
  std::span<const uint32_t> words;  ///< the input itself unless report.changed
  const Report& report;
};

/// Borrows from the patcher and from the input until the patcher's next call.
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

/// Keep one for each thread: it reuses its memory, and stops allocating once it is warm.
class RENDERSCALE_API Patcher {
public:
  explicit Patcher(Options options = {});
  Patcher(Patcher&&) noexcept;
  Patcher& operator=(Patcher&&) noexcept;
  ~Patcher();

  /// The words need not be valid, and may be in either byte order.
  Result patch(std::span<const uint32_t> words) &;
  Result patch(std::span<const uint32_t> words, const Options& options) &;

private:
  struct RENDERSCALE_PRIVATE State;
  std::unique_ptr<State> state_;
};

/// The library's version, such as "0.1.0".
RENDERSCALE_API std::string_view version();

/// Changes whenever the patcher or the options could change the output. Mix it into shader cache keys.
RENDERSCALE_API uint64_t cacheKey(const Options& options = {});

}  // namespace renderscale

// The shader's textures, and which of them reach each image instruction.
#pragma once

#include "ir/flow.hpp"
#include "passes/shader.hpp"

namespace renderscale::passes {

struct Descriptor {
  Instruction variable;
  Instruction imageType;
  Binding binding;
  uint32_t count = 1;  ///< 0 if unknown
  NodeId node = Flow::kUndefined;
  bool exempt = false;
  Flags<Usage> usage{};
  std::optional<Reason> reason{};
  std::optional<uint32_t> slot{};

  /// Whether instructions must allow for its scale.
  [[nodiscard]] bool isScaled() const { return !exempt && !reason; }
};

/// What can reach an image value.
struct Origins {
  enum class Trait : uint8_t { Unknown, Normalized, Unnormalized };
  static constexpr uint32_t kNone = ~0U;
  static constexpr uint32_t kSeveral = kNone - 1;

  uint32_t texture = kNone;
  Flags<Trait> traits{};

  [[nodiscard]] bool isOne() const { return texture < kSeveral; }
  friend Origins operator|(Origins a, Origins b) {
    const bool agree = a.texture == b.texture || a.texture == kNone || b.texture == kNone;
    return {agree ? std::min(a.texture, b.texture) : kSeveral, a.traits | b.traits};
  }
  friend bool operator==(Origins, Origins) = default;
};

struct ImageUse {
  ImageInstruction instruction;
  Instruction imageType;
  NodeId source;
  Flags<Usage> usage;
  Origins origins{};
  bool exempt = false;

  [[nodiscard]] bool isFlat() const {
    return dimensionOf(imageType) == spv::Dim::Dim2D || dimensionOf(imageType) == spv::Dim::Rect;
  }
  [[nodiscard]] bool is(ImageAction action) const { return instruction.action() == action; }
  [[nodiscard]] bool readsTexel() const { return is(ImageAction::Fetch) || is(ImageAction::Read); }
  [[nodiscard]] bool samples() const { return is(ImageAction::Sample) || is(ImageAction::Gather); }
  [[nodiscard]] bool isUnnormalized() const { return origins.traits.has(Origins::Trait::Unnormalized); }
};

struct Textures {
  explicit Textures(const Shader& shader);

  Flow flow;
  Vector<Origins> origins;  ///< for each node
  Vector<Descriptor> descriptors;
  Vector<ImageUse> uses;  ///< left empty if none could need a rewrite
  bool hasUnknownImage = false;

  /// Of a variable in `descriptors`.
  [[nodiscard]] std::optional<uint32_t> indexOf(Instruction variable) const;
  /// Calls `visit` with each descriptor that reaches a use that `select` accepts.
  void forEachReaching(llvm::function_ref<bool(size_t)> select, llvm::function_ref<void(Descriptor&)> visit);
};

Textures findTextures(const Shader& shader);

}  // namespace renderscale::passes

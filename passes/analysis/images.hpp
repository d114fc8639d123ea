// The shader's image descriptors, and which of them reach each image instruction.
#pragma once

#include "ir/flow.hpp"
#include "passes/analysis/shader.hpp"

namespace renderscale::passes {

/// One image variable.
struct Descriptor {
  as::Variable variable;
  as::ImageType imageType;
  Binding binding;
  uint32_t count = 1;  ///< 0 if unknown
  NodeId node = Flow::kUndefined;
  bool exempt = false;
  Flags<Usage> usage{};
  std::optional<Reason> reason{};  ///< why its own uses keep it native
};

/// The descriptors that an image value may have come from.
struct Origins {
  enum class Trait : uint8_t { Unknown, Normalized, Unnormalized };
  static constexpr uint32_t kNone = ~0U;
  static constexpr uint32_t kSeveral = kNone - 1;

  uint32_t descriptor = kNone;
  Flags<Trait> traits{};

  [[nodiscard]] bool isOne() const { return descriptor < kSeveral; }
  friend Origins operator|(Origins a, Origins b) {
    const bool agree = a.descriptor == b.descriptor || a.descriptor == kNone || b.descriptor == kNone;
    return {agree ? std::min(a.descriptor, b.descriptor) : kSeveral, a.traits | b.traits};
  }
  friend bool operator==(Origins, Origins) = default;
};

struct ImageUse {
  ImageInstruction instruction;
  as::ImageType imageType;
  Flags<Usage> usage;
  NodeId source = Flow::kUndefined;  ///< none if the image comes straight from a variable, as nearly all do
  Origins origins{};
  bool exempt = false;

  [[nodiscard]] bool isFlat() const {
    return imageType.dimension() == spv::Dim::Dim2D || imageType.dimension() == spv::Dim::Rect;
  }
  [[nodiscard]] bool is(ImageAction action) const { return instruction.is(action); }
  [[nodiscard]] bool readsTexel() const { return is(ImageAction::Fetch) || is(ImageAction::Read); }
  [[nodiscard]] bool samples() const { return is(ImageAction::Sample) || is(ImageAction::Gather); }
  [[nodiscard]] bool isUnnormalized() const { return origins.traits.has(Origins::Trait::Unnormalized); }
};

struct Images {
  explicit Images(const Shader& shader);

  Flow flow;
  Vector<Origins> origins;  ///< for each node
  Vector<Descriptor> descriptors;
  Vector<ImageUse> uses;  ///< one for each of the module's image instructions
  bool hasUnknownImage = false;

  /// The index of a variable in `descriptors`.
  [[nodiscard]] std::optional<uint32_t> indexOf(Instruction variable) const;
  /// For each descriptor, the union of what `of` gives for the indices of the uses that it reaches.
  template <class Bits, class Of>
  [[nodiscard]] Vector<Bits> perDescriptor(Of of) const {
    Vector<Bits> result(uses.pool(), descriptors.size());
    Vector<Bits> ofNode(uses.pool(), origins.size());
    for (uint32_t index = 0; index < uses.size(); ++index) {
      const ImageUse& use = uses[index];
      if (use.source != Flow::kUndefined) {
        ofNode[use.source] = ofNode[use.source] | of(index);
      } else if (use.origins.isOne()) {
        result[use.origins.descriptor] = result[use.origins.descriptor] | of(index);
      }
    }
    if (origins.empty()) return result;
    ofNode = flow.backward(std::move(ofNode));
    for (uint32_t index = 0; index < descriptors.size(); ++index) {
      if (descriptors[index].node != Flow::kUndefined) result[index] = result[index] | ofNode[descriptors[index].node];
    }
    return result;
  }
};

Images findImages(const Shader& shader);

/// The pointer from which an image value was loaded, or the value itself if it came another way.
Instruction pointerToImage(const Shader& shader, Id image);

}  // namespace renderscale::passes

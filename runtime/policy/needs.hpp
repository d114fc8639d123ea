// Works out what a pass needs of its targets, from its shaders' reports and from the textures that are bound.
#pragma once

#include "runtime/policy/arrays.hpp"
#include "runtime/policy/bindings.hpp"
#include "runtime/policy/rules.hpp"

namespace renderscale::policy {

inline constexpr Flags<Usage> kWrites{Usage::Write, Usage::Atomic};
/// The reads that assume the native pixel grid. docs/effects.md describes them.
inline constexpr Flags<Usage> kEffects{Usage::Blur, Usage::OnlyBlur, Usage::NativeTexels, Usage::Lookup};

struct Needs {
  Demand demand = Demand::None;
  bool isKernel = false;
  bool clears = false;  ///< every draw has Pass::clears
  Extent viewport{};    ///< a native size that is large enough to stand for the viewport's farthest edge
  Extent groups{0, 0};
  std::optional<Extent> blurSource{};  ///< if the pass writes nothing but a blur, the size of its smallest source
  /// The pass blurs the scene onto the screen, as a flicker filter does. It is then left alone, and has no blurSource.
  bool blursScene = false;

  friend bool operator==(const Needs&, const Needs&) = default;
};

/// Whether the texture has an unnormalized sampler that the shader wasn't patched for. Its coordinates would then count
/// host texels, so it must be native.
bool countsHostTexels(const Pass& draw, const BoundTexture& bound);

class NeedsReader {
public:
  NeedsReader(Rules& rules, Arrays& arrays) : rules_(rules), registry_(rules.registry), arrays_(arrays) {}

  /// The first step. It also bans the textures that a report says can't be scaled.
  void readReports(std::span<const Pass> draws);
  /// The second step, once the targets are known. They are the families whose Family::placement has this value.
  void compareWithTargets(std::span<const Pass> draws, uint64_t placement);
  /// See PolicyOptions::strict.
  uint32_t countUnlisted(const Pass& draw);

  Needs needs;
  Blame blame;
  Flags<Usage> usage;              ///< the usages of all image variables together
  std::vector<Attachment> stored;  ///< the images that the shaders write

private:
  /// One binding of an image that a kernel works on.
  struct Access {
    std::pair<uint32_t, uint32_t> imageAndLevel;
    uint64_t place;
    Flags<Usage> usage;
  };

  void readShader(const Pass& draw, uint32_t index, const Bindings& bindings);
  void banForShader(TextureId id, Reason reason, const Blame& culprit);
  void banElements(const BoundArray& array, Reason reason, const Blame& culprit);
  void demandNative(const Blame& culprit);
  [[nodiscard]] bool isTarget(TextureId id, uint64_t placement) const;
  [[nodiscard]] bool anyIsScaled(const Pass& kernel);
  [[nodiscard]] bool copiesWouldRace(const Pass& kernel, uint64_t placement);
  [[nodiscard]] bool drawsToScreen(const Pass& draw, Extent size) const;
  void findBlur(std::span<const Pass> draws, uint64_t placement);

  Rules& rules_;
  Registry& registry_;
  Arrays& arrays_;
  std::vector<Access> accesses_;
  std::set<std::tuple<uint64_t, uint64_t, std::string>> loggedUnlisted_;
};

}  // namespace renderscale::policy

// Remembers everything that a draw's scale tables depend on, so that the next draw can tell quickly whether it needs
// the same tables. Nearly every draw runs only this check, so it is written to take few instructions.
#pragma once

#include "runtime/policy/bindings.hpp"

namespace renderscale::vulkan {

class TableInputs {
public:
  void forget() { shaderCount_ = SIZE_MAX; }
  void remember(const Pass& pass, const Decision& decision);
  [[nodiscard]] bool areSame(const Pass& pass, const Decision& decision) const;

private:
  /// A shader variable whose table entry differs from the native default, because of its texture or of an array
  /// element.
  struct Match {
    size_t shader = SIZE_MAX;
    uint32_t slot = 0;
    uint32_t count = 0;
    Flags<Usage> usage{};
    uint32_t element = 0;  ///< or which of the pass's arrays
    bool linear = false;
    Resolution resolution{};
  };

  /// Stops and returns false as soon as `visit` returns false.
  template <class Visit>
  static bool forEachMatch(const Pass& pass, const Decision& decision, Visit visit);

  size_t shaderCount_ = SIZE_MAX;
  std::vector<std::optional<Table>> tables_;
  std::vector<Match> matches_;  ///< it ends with a sentinel that equals no match
  Resolution target_;
  Viewport exactViewport_;
  Extent viewport_;
  bool linesOrPoints_ = false;
  uint64_t elementsVersion_ = 0;
};

template <class Visit>
bool TableInputs::forEachMatch(const Pass& pass, const Decision& decision, Visit visit) {
  constexpr Resolution kOfArray{{0, 0}};
  const auto match = [&](uint64_t place, uint32_t element, bool linear, const Resolution& resolution) {
    for (size_t shader = 0; shader < pass.shaders.size(); ++shader) {
      for (const Texture& declared : pass.shaders[shader]->textures) {
        if (policy::placeOf(declared) != place || !declared.slot) continue;
        if (!visit(Match{shader, *declared.slot, declared.count, declared.usage, element, linear, resolution}))
          return false;
      }
    }
    return true;
  };
  const BoundTexture* bound = pass.textures.data();
  for (const Resolution& resolution : decision.textures) {
    if (!policy::haveSameBytes(resolution.native, resolution.host) &&
        !match(policy::placeOf(*bound), bound->element, bound->linear, resolution)) {
      return false;
    }
    ++bound;
  }
  for (const uint32_t index : decision.blurred) {
    if (index >= pass.textures.size()) continue;
    if (!match(policy::placeOf(pass.textures[index]), pass.textures[index].element, true, {})) return false;
  }
  for (uint32_t array = 0; array < pass.arrays.size(); ++array) {
    if (!match(policy::placeOf(pass.arrays[array]), array, false, kOfArray)) return false;
  }
  return true;
}

inline void TableInputs::remember(const Pass& pass, const Decision& decision) {
  forget();
  // Don't remember a pass with many textures, since matching them takes too long. Nor one whose elements have no
  // version, since they would have to be compared one by one.
  constexpr size_t kMostTextures = 64;
  if (pass.textures.size() > kMostTextures || (decision.elementsVersion == 0 && !decision.elements.empty())) return;
  tables_.clear();
  for (const Report* shader : pass.shaders) tables_.push_back(shader->table);
  matches_.clear();
  forEachMatch(pass, decision, [&](const Match& match) {
    matches_.push_back(match);
    return true;
  });
  matches_.emplace_back();
  target_ = decision.target;
  exactViewport_ = pass.exactViewport;
  viewport_ = pass.viewport;
  linesOrPoints_ = pass.linesOrPoints;
  elementsVersion_ = decision.elementsVersion;
  shaderCount_ = pass.shaders.size();
}

inline bool TableInputs::areSame(const Pass& pass, const Decision& decision) const {
  using policy::haveSameBytes;
  if (pass.shaders.size() != shaderCount_ || decision.textures.size() != pass.textures.size() ||
      !haveSameBytes(decision.target, target_) || !haveSameBytes(pass.exactViewport, exactViewport_) ||
      !haveSameBytes(pass.viewport, viewport_) || pass.linesOrPoints != linesOrPoints_ ||
      decision.elementsVersion != elementsVersion_ || (elementsVersion_ == 0 && !decision.elements.empty())) {
    return false;
  }
  const std::optional<Table>* table = tables_.data();
  for (const Report* shader : pass.shaders) {
    if (shader->table != *table++) return false;
  }
  const Match* known = matches_.data();
  const auto isNext = [&](const Match& match) {
    const Match& next = *known++;
    return match.shader == next.shader && match.slot == next.slot && match.count == next.count &&
           match.usage == next.usage && match.element == next.element && match.linear == next.linear &&
           haveSameBytes(match.resolution, next.resolution);
  };
  return forEachMatch(pass, decision, isNext) && known->shader == SIZE_MAX;
}

}  // namespace renderscale::vulkan

// Turns draws and dispatches into calls on the rules. Draws come in runs on the same targets, so the last placement
// is kept.
#pragma once

#include "runtime/policy/inputs.hpp"

namespace renderscale::policy {

class Passes {
public:
  Passes(Rules& rules, Arrays& arrays)
      : rules_(rules), registry_(rules.registry), reader_(rules, arrays), inputs_(rules, arrays) {}

  // See Policy.
  const Decision* prepareRoutine(const Pass& pass);
  const Decision& prepare(const Pass& pass);
  std::span<const Decision> prepareAll(std::span<const Pass> draws);

  /// After a transfer, which may have read or written the targets.
  void forgetPlacement() { revision_ = 0; }

private:
  [[nodiscard]] bool hasRoutineTargets(const Pass& pass) const;
  static bool isOrdinary(const Report& shader);

  void decide(std::span<const Pass> draws);
  void describe(const Pass& draw, Decision& decision);
  void listTargets(std::span<const Pass> draws);
  void findFamilies();
  void noteDraws();
  [[nodiscard]] bool isUnseenBlur();
  void place();

  Rules& rules_;
  Registry& registry_;
  NeedsReader reader_;
  Inputs inputs_;
  std::vector<Attachment> nextTargets_;
  std::vector<Decision> decisions_;

  // The last placement, and all that it followed from.
  uint64_t placement_ = 0;
  uint64_t revision_ = 0;
  Needs needs_;
  std::vector<Attachment> targets_;  ///< the attachments, then the images that shaders write
  size_t attachments_ = 0;
  std::vector<FamilyIndex> families_;
  size_t writtenFamilies_ = 0;
  bool hasUnknownTarget_ = false;
  Resolution resolution_;

  // What a routine draw repeats besides.
  Extent viewport_;
  Extent groups_;
  Viewport exactViewport_;
  std::vector<BoundArray> arrays_;
};

inline bool Passes::hasRoutineTargets(const Pass& pass) const {
  const auto isSame = [](const Attachment& a, const Attachment& b) {
    return haveSameBytes(a.texture, b.texture) && a.readOnly == b.readOnly;
  };
  return rules_.revision == rules_.routineRevision && haveSameBytes(pass.viewport, viewport_) &&
         haveSameBytes(pass.groups, groups_) && haveSameBytes(pass.exactViewport, exactViewport_) &&
         std::ranges::equal(pass.attachments, std::span(targets_.data(), attachments_), isSame) &&
         std::ranges::equal(pass.arrays, arrays_);
}

inline bool Passes::isOrdinary(const Report& shader) {
  if (shader.reason || shader.dispatchReason) return false;
  for (const Texture& declared : shader.textures) {
    if (declared.usage.hasAny(kWrites | kEffects) || declared.reason) return false;
  }
  return true;
}

inline const Decision* Passes::prepareRoutine(const Pass& pass) {
  if (!hasRoutineTargets(pass)) return nullptr;
  for (const Report* shader : pass.shaders) {
    if (!isOrdinary(*shader)) return nullptr;
  }
  Decision& decision = rules_.decision;
  if (decision.textures.size() != pass.textures.size()) decision.textures.resize(pass.textures.size());
  Resolution* resolution = decision.textures.data();
  const uint64_t revision = rules_.revision;
  const std::span<const Record> records = registry_.records();
  for (const BoundTexture& bound : pass.textures) {
    // A record that is not in use is never settled.
    const Record* record = bound.texture.index < records.size() ? &records[bound.texture.index] : nullptr;
    const bool isSettled =
        record != nullptr && record->generation == bound.texture.generation && record->settledUntil >= revision;
    if ((!isSettled && bound.texture) || bound.unnormalized) return nullptr;
    *resolution++ = isSettled ? record->resolution : Resolution();
  }
  return &decision;
}

}  // namespace renderscale::policy

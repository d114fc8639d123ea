// Turns draws and dispatches into calls on the rules. Many draws in a row have the same targets, so it keeps the last
// placement, which is the scale that was chosen for them.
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

  /// Call it after a transfer, which may have read or written the targets.
  void forgetPlacement() { revision_ = 0; }

private:
  [[nodiscard]] bool hasRoutineTargets(const Pass& pass) const;
  /// The rest of prepareRoutine(), for a draw with a texture that is not settled, or with an effect.
  const Decision* repeatReads(const Pass& pass, Flags<Usage> usage);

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

  // The last placement, and everything that it depends on.
  uint64_t placement_ = 0;
  uint64_t revision_ = 0;
  Needs needs_;
  std::vector<Attachment> targets_;  ///< the attachments, then the images that shaders write
  size_t attachments_ = 0;
  std::vector<FamilyIndex> families_;
  size_t writtenFamilies_ = 0;
  bool hasUnknownTarget_ = false;
  Resolution resolution_;

  // What else must stay the same for prepareRoutine() to reuse the last decision.
  Extent viewport_;
  Extent groups_;
  Viewport exactViewport_;
  std::vector<BoundArray> arrays_;
};

// Nearly every draw runs only the two functions below, so they are written to take few instructions.

inline bool Passes::hasRoutineTargets(const Pass& pass) const {
  if (rules_.revision != rules_.routineRevision || pass.attachments.size() != attachments_) return false;
  const Attachment* known = targets_.data();
  for (const Attachment& target : pass.attachments) {
    if (!haveSameBytes(target.texture, known->texture) || target.readOnly != known->readOnly) return false;
    ++known;
  }
  return haveSameBytes(pass.viewport, viewport_) && haveSameBytes(pass.groups, groups_) &&
         haveSameBytes(pass.exactViewport, exactViewport_) &&
         (pass.arrays.empty() ? arrays_.empty() : std::ranges::equal(pass.arrays, arrays_));
}

inline const Decision* Passes::prepareRoutine(const Pass& pass) {
  if (!hasRoutineTargets(pass)) return nullptr;
  Flags<Usage> usage;
  for (const Report* shader : pass.shaders) {
    if (shader->reason || shader->dispatchReason) return nullptr;
    for (const Texture& declared : shader->textures) {
      if (declared.reason) return nullptr;
      usage |= declared.usage;
    }
  }
  Decision& decision = rules_.decision;
  if (usage.hasAny(kWrites | kEffects) || decision.textures.size() != pass.textures.size())
    return repeatReads(pass, usage);

  Resolution* resolution = decision.textures.data();
  const uint64_t revision = rules_.revision;
  const std::span<const Record> records = registry_.records();
  for (const BoundTexture& bound : pass.textures) {
    if (bound.texture.index >= records.size()) return repeatReads(pass, usage);
    const Record& record = records[bound.texture.index];  // a free record is never settled, so it fails below
    if (record.generation != bound.texture.generation || record.settledUntil < revision || bound.unnormalized)
      return repeatReads(pass, usage);
    *resolution++ = record.resolution;
  }
  decision.blurred.clear();
  return &decision;
}

}  // namespace renderscale::policy

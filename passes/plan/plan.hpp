// The list of changes that the rewrites intend, made before any code is written. If it is empty, the module is returned
// as it is.
#pragma once

#include "passes/findings/findings.hpp"

namespace renderscale::passes {

struct Rewriter;

/// One instruction that one rewrite changes.
struct Site {
  Instruction instruction;
  /// Writes the change. The cursor is right before the instruction.
  void (*apply)(Rewriter& rewriter, const Site& site) = nullptr;
  uint32_t index = 0;  ///< for `apply`: the index of the image use, the spot or the built-in
  /// Whether it turns a native coordinate into a host one. Such sites are applied after all that change native values.
  bool leavesNative = false;
  bool isImageUse = false;
  bool needsEntry = false;  ///< the use's texture needs an entry in the table
  Feature feature{};
};

class Plan {
public:
  explicit Plan(const Findings& findings);

  /// Sets the feature of the sites that follow.
  void begin(Feature feature) { feature_ = feature; }
  void add(Site site);
  /// Adds a site for an image use whose coordinate `apply` converts to host units, by its texture's table entry.
  void addUse(uint32_t use, void (*apply)(Rewriter&, const Site&));
  void remove(Flags<Feature> features);

  [[nodiscard]] std::span<const Site> sites() const { return sites_; }
  [[nodiscard]] Flags<Feature> features() const { return features_; }
  [[nodiscard]] Flags<Feature> featuresOf(uint32_t use) const { return featuresOfUse_[use]; }
  /// For each descriptor, whether it needs an entry in the table.
  [[nodiscard]] Vector<bool> needsEntry() const;

private:
  const Findings& findings_;
  Vector<Site> sites_;
  Vector<Flags<Feature>> featuresOfUse_;
  Flags<Feature> features_;
  Feature feature_{};
};

}  // namespace renderscale::passes

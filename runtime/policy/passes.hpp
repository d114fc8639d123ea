// Turns a draw or a dispatch into calls on the rules. Draws come in runs on the same targets, so the last placement
// is kept.
#pragma once

#include "runtime/policy/bindings.hpp"
#include "runtime/policy/rules.hpp"

namespace renderscale::policy {

class Passes {
public:
  explicit Passes(Rules& rules) : rules_(rules), registry_(rules.registry) {}

  /// See Policy::prepare().
  const Decision& prepare(const Pass& pass);

private:
  /// What the shaders' reports add to a pass.
  struct Needs {
    Demand demand = Demand::None;
    bool isKernel = false;

    friend bool operator==(Needs, Needs) = default;
  };

  Needs readReports(const Pass& pass);
  void readTexture(const Pass& pass, const Texture& declared, const Bindings& bindings);
  void banForShader(TextureId id, Reason reason);
  [[nodiscard]] bool anyIsScaled(std::span<const BoundTexture> textures) const;
  [[nodiscard]] bool isPlaced(const Pass& pass, Needs needs) const;
  void place(const Pass& pass, Needs needs);
  void settleInput(Record& record);

  Rules& rules_;
  Registry& registry_;
  std::vector<Attachment> stored_;  ///< the images that the shaders at hand write

  // The last placement, and all that it followed from.
  uint64_t placement_ = 0;
  uint64_t revision_ = 0;
  Needs needs_;
  Extent viewport_;
  Extent groups_;
  std::vector<Attachment> targets_;  ///< the attachments, then the images that shaders write
  size_t attachments_ = 0;
  std::vector<FamilyIndex> families_;
  Resolution resolution_;
};

}  // namespace renderscale::policy

// Makes the textures that a pass reads fit for that, and lends it those that it needs at native size.
#pragma once

#include "runtime/policy/needs.hpp"

namespace renderscale::policy {

class Inputs {
public:
  Inputs(Rules& rules, Arrays& arrays) : rules_(rules), registry_(rules.registry), arrays_(arrays) {}

  /// The targets have this Family::placement and resolution, and are left alone. `usage` is that of all variables.
  void serve(std::span<const Pass> draws, Flags<Usage> usage, uint64_t placement, Resolution target);
  /// Tells what one of those draws then finds.
  void describe(const Pass& draw, Decision& decision);

private:
  struct Read {
    Record* record;
    bool isPlain = true;
    Flags<Usage> effects{};  ///< with Usage::Unnormalized for a sampler that the shader wasn't patched for
    Blame blame{};
  };
  /// What a list of elements follows from.
  struct Occasion {
    uint64_t revision = 0;
    uint64_t placement = 0;
    std::vector<BoundArray> arrays{};
  };

  [[nodiscard]] Record* findInput(TextureId id) const;
  [[nodiscard]] bool isBlurred(const Record& record) const;
  /// Makes it the present one, and says whether it was that already.
  bool repeats(Occasion& occasion, const Pass& draw) const;
  void listReads(const Pass& draw, bool hasEffects);
  void serveEffect(const Read& read);
  void settle(Record& record);
  void listElements(const Pass& draw);

  Rules& rules_;
  Registry& registry_;
  Arrays& arrays_;
  uint64_t use_ = 0;
  uint64_t placement_ = 0;
  bool magnifies_ = false;  ///< the pass has more pixels than at native scale
  std::vector<Read> reads_;
  std::vector<Record*> elementReads_;

  Occasion served_;
  Occasion listed_;
  std::vector<Element> elements_;
  std::vector<Element> nextElements_;
  uint64_t elementsVersion_ = 0;
};

}  // namespace renderscale::policy

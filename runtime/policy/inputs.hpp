// Makes the textures that a pass reads fit for that, and lends it those that it needs at native size.
#pragma once

#include "runtime/policy/needs.hpp"

namespace renderscale::policy {

class Inputs {
public:
  Inputs(Rules& rules, Arrays& arrays) : rules_(rules), registry_(rules.registry), arrays_(arrays) {}

  /// The targets have this Family::placement and resolution, and are left alone.
  void serve(std::span<const Pass> draws, const NeedsReader& reader, uint64_t placement, Resolution target);
  /// Tells what one of those draws then finds.
  void describe(const Pass& draw, Decision& decision);
  /// Both in one for the same targets and arrays, if each of its reads has been served like this already.
  bool repeat(const Pass& draw, Flags<Usage> usage, Decision& decision) const;

private:
  struct Read {
    Record* record;
    bool isPlain = true;
    Flags<Usage> effects{};  ///< with Usage::Unnormalized for a sampler that the shader wasn't patched for
    Blame blame{};
  };
  /// A read that leaves its texture native but unsettled, such as that of a filtered shadow map.
  struct Served {
    const Record* record;
    Flags<Usage> effects;
    bool isPlain;

    friend bool operator==(const Served&, const Served&) = default;
  };
  /// What a list of elements follows from.
  struct Occasion {
    uint64_t revision = 0;
    uint64_t placement = 0;
    std::vector<BoundArray> arrays{};
  };

  [[nodiscard]] Record* findInput(TextureId id) const;
  [[nodiscard]] bool isBlurred(const Record& record) const;
  [[nodiscard]] bool isDepth(const Family& family) const;
  [[nodiscard]] bool staysLent(const Family& family) const;
  /// Makes it the present one, and says whether it was that already.
  bool repeats(Occasion& occasion, const Pass& draw) const;
  [[nodiscard]] Read readOf(const Pass& draw, const BoundTexture& bound, Record& record, Flags<Usage> usage) const;
  void listReads(const Pass& draw, Flags<Usage> usage);
  void serveEffect(const Read& read);
  void settle(Record& record);
  void rememberServed();
  void listElements(const Pass& draw);

  Rules& rules_;
  Registry& registry_;
  Arrays& arrays_;
  uint64_t use_ = 0;
  uint64_t placement_ = 0;
  bool magnifies_ = false;  ///< the pass has more pixels than at native scale
  bool blursScene_ = false;
  std::vector<Read> reads_;
  std::vector<Record*> elementReads_;

  std::vector<Served> served_;  ///< at the revision and placement that follow
  std::pair<uint64_t, uint64_t> servedAt_;
  Occasion elementsServed_;
  Occasion elementsListed_;
  std::vector<Element> elements_;
  std::vector<Element> nextElements_;
  uint64_t elementsVersion_ = 0;
};

}  // namespace renderscale::policy

// Brings each texture that a pass reads to the right scale, and lends the pass those that it needs at native size.
#pragma once

#include "runtime/policy/needs.hpp"

namespace renderscale::policy {

class Inputs {
public:
  Inputs(Rules& rules, Arrays& arrays) : rules_(rules), registry_(rules.registry), arrays_(arrays) {}

  /// Does that for all draws of a pass. It skips the pass's targets, which have this Family::placement and resolution.
  void serve(std::span<const Pass> draws, const NeedsReader& reader, uint64_t placement, Resolution target);
  /// After serve(), writes the resolutions of one draw's textures into its decision.
  void describe(const Pass& draw, Decision& decision);
  /// A fast path for both calls, for a draw with the same targets and arrays as the last. It returns false unless each
  /// of the draw's reads has already been served in the same way.
  bool repeat(const Pass& draw, Flags<Usage> usage, Decision& decision) const;

private:
  struct Read {
    Record* record;
    bool isPlain = true;     ///< some shader reads it in an ordinary way
    Flags<Usage> effects{};  ///< Usage::Unnormalized here means a sampler that the shader wasn't patched for
    Blame blame{};
  };
  /// A read that serve() has handled and repeat() may skip, although its texture is not settled. A shadow map that was
  /// lent to a filter is an example.
  struct Served {
    const Record* record;
    Flags<Usage> effects;
    bool isPlain;

    friend bool operator==(const Served&, const Served&) = default;
  };
  /// Everything that the work on a pass's arrays depends on. While it stays the same, that work need not be repeated.
  struct Occasion {
    uint64_t revision = 0;
    uint64_t placement = 0;
    std::vector<BoundArray> arrays{};
  };

  [[nodiscard]] Record* findInput(TextureId id) const;
  [[nodiscard]] bool isBlurred(const Record& record) const;
  [[nodiscard]] bool isDepth(const Family& family) const;
  [[nodiscard]] bool staysLent(const Family& family) const;
  /// Updates the occasion for this draw, and returns whether it was already up to date.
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

  std::vector<Served> served_;  ///< valid for the revision and the placement in servedAt_
  std::pair<uint64_t, uint64_t> servedAt_;
  Occasion elementsServed_;
  Occasion elementsListed_;
  std::vector<Element> elements_;
  std::vector<Element> nextElements_;
  uint64_t elementsVersion_ = 0;
};

}  // namespace renderscale::policy

// Chooses the scale of families as they are used, and lists the conversions that this takes.
#pragma once

#include "runtime/policy/limits.hpp"

namespace renderscale::policy {

/// What a pass's shaders say about its scale.
enum class Demand : uint8_t {
  None,
  Native,        ///< they work only at native scale
  NativeInputs,  ///< a kernel that would gain nothing
  Blur,          ///< they write nothing but a blur, whose detail nothing sees
};

class Rules {
public:
  explicit Rules(PolicyOptions given) : options(std::move(given)) {}

  /// Forgets the last use.
  void forgetUse() {
    decision.conversions.clear();
    moves_.clear();
    routineRevision = 0;
  }
  /// Starts a use, with no conversions.
  void begin() {
    forgetUse();
    registry.splitLoose();
  }
  /// Returns the revision for the use's decision.
  uint64_t end() { return std::exchange(hasSecondThoughts, false) ? revision++ : revision; }

  /// Gives the targets of one pass one scale.
  void place(Targets targets, Demand demand = Demand::None, const Footprint& footprint = {}, const Blame& blame = {});
  /// Makes a family fit to be read.
  void settle(FamilyIndex index);
  /// Makes it native until its next settle(), which brings it back untouched.
  void lend(FamilyIndex index, const Why& why);
  /// Makes it fit to be given native texels, some of which a scale below 1 has no room for.
  void settleForNativeTexels(FamilyIndex index);
  /// See Policy::refuse().
  bool undoAndLower();

  void ban(Ban& ban, const Why& why);
  /// Takes effect from the frame `start` on.
  void banSoftly(Family& family, const Why& why, Frame start);
  [[nodiscard]] std::optional<Why> whyNative(const Family& family) const;
  /// Whether it has, or will have again when read, anything but the native resolution.
  [[nodiscard]] bool isScaled(const Family& family) const;
  /// Whether it shares passes with a picture that is a reason to scale them.
  [[nodiscard]] bool followsPartner(const Family& family);

  PolicyOptions options;
  Registry registry;
  Scale requested;
  Frame now = 1;
  uint64_t revision = 1;           ///< rises with whatever could change a decision
  bool hasSecondThoughts = false;  ///< the use at hand has taught something that could change its own decision
  uint64_t routineRevision = 0;    ///< at this one, the decision is of an ordinary draw that changed nothing
  Decision decision;
  Statistics statistics;

private:
  enum class Stay : uint8_t { Lasting, Loan, Return };
  struct Move {
    FamilyIndex family;
    Scale from;
    Why why;
  };

  // In sharing.cpp: what the targets of a pass hand on to each other.
  [[nodiscard]] bool isSoftlyBanned(const Family& family) const;
  [[nodiscard]] bool asksForScale(const Family& family);
  [[nodiscard]] bool isAsked(Targets targets, Demand demand);
  void notePartners(std::span<const FamilyIndex> targets);
  [[nodiscard]] bool isPinned(const Family& family);
  [[nodiscard]] std::optional<Scale> findOverride(Targets targets);
  /// The pin at this scale that the targets bring along or are a cause for, renewed if the pass is one too.
  [[nodiscard]] std::optional<Pin> findPin(Targets targets, Scale scale, std::optional<Why> ofPass);
  void sharePin(Targets targets, const Pin& pin);
  std::optional<Choice> findLimit(std::span<const FamilyIndex> targets, const Footprint& footprint, Scale wanted);
  void shareLimit(std::span<const FamilyIndex> targets);

  [[nodiscard]] Why whyItDoesNotAsk(const Family& family, const Blame& blame) const;
  void placeNatively(Targets targets, const Pin& pin);
  void placeBlur(Targets targets, const Blame& blame);
  void move(FamilyIndex index, Scale scale, const Why& why, Stay stay = Stay::Lasting);
  void convert(FamilyIndex index, Scale scale, Stay stay);

  std::vector<Move> moves_;
  Statistics beforeMoves_;
  Limit limit_;  ///< the last that was found
};

inline bool isBelowNative(Scale scale) { return std::min(scale.x, scale.y) < 1; }
inline Extent smaller(Extent a, Extent b) { return {std::min(a.width, b.width), std::min(a.height, b.height)}; }
inline float higherAxis(Scale scale) { return std::max(scale.x, scale.y); }

}  // namespace renderscale::policy

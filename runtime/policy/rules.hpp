// Chooses the scale of each family as it is used, and lists the conversions that this takes. A use is one call of
// Policy::prepare(), copy() or touch(). The top of rules.cpp gives the rules.
#pragma once

#include "runtime/policy/limits.hpp"

namespace renderscale::policy {

/// What a pass's shaders say about its scale.
enum class Demand : uint8_t {
  None,
  Native,        ///< they work only at native scale
  NativeInputs,  ///< it is a kernel that works only on native images, so scaling it would gain nothing
  Blur,          ///< they write nothing but a blur, and nothing sees the detail of its targets
};

class Rules {
public:
  explicit Rules(PolicyOptions given) : options(std::move(given)) {}

  /// Forgets the last use, so that it can no longer be undone or repeated.
  void forgetUse() {
    decision.conversions.clear();
    moves_.clear();
    routineRevision = 0;
  }
  /// Starts a use, with an empty list of conversions.
  void begin() {
    forgetUse();
    registry.splitLoose();
  }
  /// Ends a use, and returns the revision for its decision. After second thoughts that revision is already out of date,
  /// so the caller can't reuse the decision.
  uint64_t end() { return std::exchange(hasSecondThoughts, false) ? revision++ : revision; }

  /// Chooses one scale for all targets of a pass, and converts them to it. This is called a placement.
  void place(Targets targets, Demand demand = Demand::None, const Footprint& footprint = {}, const Blame& blame = {});
  /// Brings a family to the scale at which it should be read. It returns from a loan, and follows any new setting.
  void settle(FamilyIndex index);
  /// Converts a family to native size for one reader. Its next settle() takes it back to its own scale.
  void lend(FamilyIndex index, const Why& why);
  /// Prepares a family to receive native texels. Below scale 1 it has no room for all of them, so it becomes native.
  void settleForNativeTexels(FamilyIndex index);
  /// See Policy::refuse().
  bool undoAndLower();

  /// Starts or renews a ban.
  void ban(Ban& ban, const Why& why);
  /// Starts or renews a family's soft ban, which takes effect in the frame `start`.
  void banSoftly(Family& family, const Why& why, Frame start);
  /// Why the family must be native in every pass, if it must.
  [[nodiscard]] std::optional<Why> whyNative(const Family& family) const;
  /// Whether the family is scaled, or will be again when it is next read.
  [[nodiscard]] bool isScaled(const Family& family) const;
  /// Whether the family has lately shared a pass with a picture that asks for the scale.
  [[nodiscard]] bool followsPartner(const Family& family);

  PolicyOptions options;
  Registry registry;
  Scale requested;
  Frame now = 1;
  uint64_t revision = 1;           ///< rises whenever something happens that could change a decision
  bool hasSecondThoughts = false;  ///< the current use has revealed something that could change its own decision
  /// If it equals `revision`, `decision` is that of an ordinary draw that changed nothing.
  uint64_t routineRevision = 0;
  Decision decision;
  Statistics statistics;

private:
  /// What a change of scale is: a lasting one, the start of a loan, or the end of one.
  enum class Stay : uint8_t { Lasting, Loan, Return };
  /// A change of scale in the current use, kept so that undoAndLower() can take it back.
  struct Move {
    FamilyIndex family;
    Scale from;
    Why why;
  };

  // These are in sharing.cpp, which handles what the targets of a pass hand on to each other.
  [[nodiscard]] bool isSoftlyBanned(const Family& family) const;
  [[nodiscard]] bool asksForScale(const Family& family);
  [[nodiscard]] bool isAsked(Targets targets, Demand demand);
  void notePartners(std::span<const FamilyIndex> targets);
  [[nodiscard]] bool isPinned(const Family& family);
  [[nodiscard]] std::optional<Scale> findOverride(Targets targets);
  /// Finds out whether the pass is fixed at this scale: by a pin that a target brings along, by a target's own ban or
  /// override, or by `ofPass`, the pass's own cause. Returns the pin for its written targets, if so.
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
  Limit limit_;  ///< the result of the last findLimit()
};

inline bool isBelowNative(Scale scale) { return std::min(scale.x, scale.y) < 1; }
inline Extent smaller(Extent a, Extent b) { return {std::min(a.width, b.width), std::min(a.height, b.height)}; }
inline float higherAxis(Scale scale) { return std::max(scale.x, scale.y); }

}  // namespace renderscale::policy

// Chooses the scale of families as they are used, and lists the conversions that this takes.
#pragma once

#include "runtime/policy/limits.hpp"

namespace renderscale::policy {

/// What a pass's shaders say about its scale.
enum class Demand : uint8_t {
  None,
  Native,        ///< they work only at native scale
  NativeInputs,  ///< a kernel that would gain nothing
};

class Rules {
public:
  explicit Rules(PolicyOptions given) : options(std::move(given)) {}

  /// Starts a use, with no conversions.
  void begin() {
    decision.conversions.clear();
    moves_.clear();
  }
  /// Gives the targets of one pass one scale.
  void place(std::span<const FamilyIndex> targets, Demand demand = Demand::None, const Reach& reach = {});
  /// Makes a family fit to be read.
  void settle(FamilyIndex index);
  /// Makes it fit to be given native texels, some of which a scale below 1 has no room for.
  void settleForNativeTexels(FamilyIndex index);
  /// See Policy::refuse().
  bool undoAndLower();

  void ban(Ban& ban, Cause cause, std::optional<Reason> shaderReason = {});
  void noteUpload(Family& family);
  /// Of native texels. The source is null if the policy doesn't know it.
  void noteNativeCopy(const Family* from, Family& to);
  [[nodiscard]] std::optional<Cause> whyNative(const Family& family) const;
  /// Whether it has, or will have again when read, anything but the native resolution.
  [[nodiscard]] bool isScaled(const Family& family) const;

  PolicyOptions options;
  Registry registry;
  Scale requested;
  Frame now = 1;
  uint64_t revision = 1;  ///< rises with whatever could change a decision
  Decision decision;

private:
  struct Move {
    FamilyIndex family;
    Scale from;
    Cause cause;
  };

  [[nodiscard]] bool asksForScale(const Family& family) const;
  [[nodiscard]] bool followsCompanion(const Family& family);
  void noteCompanions(std::span<const FamilyIndex> targets);
  void placeNatively(std::span<const FamilyIndex> targets);
  std::optional<Choice> findLimit(std::span<const FamilyIndex> targets, const Reach& reach, Scale wanted);
  void shareLimit(std::span<const FamilyIndex> targets);
  void move(FamilyIndex index, Scale scale, Cause cause);

  std::vector<Move> moves_;
  Limit limit_;  ///< the last that was found
};

}  // namespace renderscale::policy

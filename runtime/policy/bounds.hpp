// Conditions on a scale, and how they combine. Native scale meets all of them.
#pragma once

#include <compare>

#include <renderscale/policy.hpp>

#include "runtime/policy/lease.hpp"

namespace renderscale::policy {

/// The sides of a draw's targets on one axis.
struct Sides {
  uint32_t divisor = 0;     ///< their greatest common one; 0 if they are alike, so that any scale will do
  uint32_t longest = 0;     ///< at level 0, which is what gets rounded
  bool isCutShort = false;  ///< level 1 of 35 texels has 17, but at scale 2 it has 35

  [[nodiscard]] bool agreeAt(float scale) const;
  friend auto operator<=>(const Sides&, const Sides&) = default;
};

/// A draw has one viewport, so its targets must have exactly one scale, or it would land beside its native texels in
/// some of them.
struct Agreement {
  float step = 0;  ///< a power of two up to 1, whose multiples round no side; 0 if the targets are alike
  Sides x;
  Sides y;

  [[nodiscard]] bool holdsAt(Scale scale) const { return step == 0 || (x.agreeAt(scale.x) && y.agreeAt(scale.y)); }
  /// Moves a scale towards native until it holds. It leaves one that would reach 1 that way, since a native pass
  /// serves as well and costs its neighbours nothing.
  [[nodiscard]] Scale apply(Scale scale) const { return holdsAt(scale) ? scale : toStep(scale); }
  [[nodiscard]] Scale toStep(Scale scale) const;
  friend auto operator<=>(const Agreement&, const Agreement&) = default;
};

/// A range or an agreement. In their order, none undoes an earlier one: ranges, then steps from fine to coarse.
struct Bound {
  Agreement agreement{};
  float low = kMinScale;
  float high = kMaxScale;
  Cause cause = Cause::SharedPass;

  [[nodiscard]] bool allowsAll() const { return agreement.step == 0 && low == kMinScale && high == kMaxScale; }
  [[nodiscard]] Scale apply(Scale scale) const {
    return agreement.apply({std::clamp(scale.x, low, high), std::clamp(scale.y, low, high)});
  }
  friend auto operator<=>(const Bound&, const Bound&) = default;
};

struct Choice {
  Scale scale;
  std::optional<Cause> cause{};  ///< of the last bound that moved it
};

/// Bounds that each end in their own time. The strictest can't stand for the rest: a looser one may outlast it, and
/// which agreements matter depends on the scale.
class Limit {
public:
  [[nodiscard]] Choice apply(Scale wanted, Frame now) const;
  [[nodiscard]] bool empty() const { return terms_.empty(); }
  [[nodiscard]] ptrdiff_t countActive(Frame now) const;

  void renew(const Bound& bound, Frame now, Frame duration);
  /// The other's bounds keep their ends. Where one has ended on one side only, its next renewal lasts longer.
  void merge(const Limit& other, Frame now = 0);
  /// Drops those that ended too long ago to make a wait longer.
  void forget(Frame now, Frame duration);
  void clear() { terms_.clear(); }

private:
  struct Term {
    Bound bound;
    Lease lease{};
  };

  Lease& leaseOf(const Bound& bound);

  std::vector<Term> terms_;  ///< in the order of their bounds
};

}  // namespace renderscale::policy

// Conditions on the scale of a pass, and how they combine. Scale 1 meets every one of them.
#pragma once

#include <compare>

#include <renderscale/policy.hpp>

#include "runtime/policy/lease.hpp"

namespace renderscale::policy {

/// Describes the lengths of a draw's targets on one axis.
struct Sides {
  uint32_t divisor = 0;  ///< their greatest common divisor; 0 if they are all alike, so that any scale will do
  uint32_t longest = 0;  ///< the longest of them at level 0, which is the level that gets rounded
  /// A target is a mip level whose size was rounded down, so it doesn't grow by the scale. For example, level 1 of 35
  /// texels has 17. At scale 2, level 1 of 70 texels has 35, and not 34.
  bool isCutShort = false;

  [[nodiscard]] bool agreeAt(float scale) const;
  friend auto operator<=>(const Sides&, const Sides&) = default;
};

/// A draw has one viewport, so all its targets must have exactly the same scale after their sizes are rounded. For
/// example, heights of 360 and 45 at scale 2.5 become 900 and 113, which are scales of 2.5 and 2.511. The draw would
/// then land in the wrong place in one of them. At scale 2 they agree.
struct Agreement {
  float step = 0;  ///< a power of two up to 1; at its multiples no side is rounded. 0 if the targets are alike
  Sides x;
  Sides y;

  [[nodiscard]] bool holdsAt(Scale scale) const { return step == 0 || (x.agreeAt(scale.x) && y.agreeAt(scale.y)); }
  /// Moves a scale towards native until the targets agree. If that would take it all the way to 1, it returns the scale
  /// unchanged. The pass then becomes a native pass, which only borrows its read-only targets and doesn't limit them.
  [[nodiscard]] Scale apply(Scale scale) const { return holdsAt(scale) ? scale : toStep(scale); }
  [[nodiscard]] Scale toStep(Scale scale) const;
  friend auto operator<=>(const Agreement&, const Agreement&) = default;
};

/// Either a range of scales or an agreement. Bounds sort so that applying them in order never undoes an earlier one:
/// ranges come first, then agreements from the finest step to the coarsest.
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
  std::optional<Cause> cause{};  ///< the cause of the last bound that changed the scale
};

/// A set of bounds, each with its own lease. Keeping only the strictest would not do: a looser one may outlast it, and
/// which agreements matter depends on the scale.
class Limit {
public:
  [[nodiscard]] Choice apply(Scale wanted, Frame now) const;
  [[nodiscard]] bool empty() const { return terms_.empty(); }
  [[nodiscard]] ptrdiff_t countActive(Frame now) const;

  void renew(const Bound& bound, Frame now, Frame duration);
  /// Adds the other's bounds without renewing their leases. See Lease::join() for a bound that both have.
  void merge(const Limit& other, Frame now = 0);
  /// Drops the bounds that ended so long ago that their return would no longer double a lease.
  void forget(Frame now, Frame duration);
  void clear() { terms_.clear(); }

private:
  struct Term {
    Bound bound;
    Lease lease{};
  };

  Lease& leaseOf(const Bound& bound);

  std::vector<Term> terms_;  ///< sorted by bound
};

}  // namespace renderscale::policy

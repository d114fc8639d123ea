#include "runtime/policy/bounds.hpp"

namespace renderscale::policy {

/// Rounded sides have a common ratio only if it is a multiple of 1 / divisor. So the scale must be so near such a
/// multiple that even the longest side is off by less than half a texel.
bool Sides::agreeAt(float scale) const {
  if (divisor == 0) return true;
  if (isCutShort && scale > 1) return false;
  const double parts = double{scale} * divisor;
  return 2 * std::abs(parts - std::round(parts)) * longest < divisor;
}

Scale Agreement::toStep(Scale scale) const {
  const auto on = [&](const Sides& sides, float value) {
    if (scale.x != scale.y && sides.agreeAt(value)) return value;  // equal axes stay equal
    return (value > 1 ? std::floor(value / step) : std::ceil(value / step)) * step;
  };
  const Scale moved(on(x, scale.x), on(y, scale.y));
  const bool reachesNative = (moved.x == 1 && scale.x != 1) || (moved.y == 1 && scale.y != 1);
  return !reachesNative && holdsAt(moved) ? moved : scale;
}

Choice Limit::apply(Scale wanted, Frame now) const {
  Choice choice{wanted};
  for (const auto& [bound, lease] : terms_) {
    if (!lease.active(now)) continue;
    if (const Scale scale = bound.apply(choice.scale); scale != choice.scale) choice = {scale, bound.cause};
  }
  return choice;
}

ptrdiff_t Limit::countActive(Frame now) const {
  return std::ranges::count_if(terms_, [&](const Term& term) { return term.lease.active(now); });
}

void Limit::renew(const Bound& bound, Frame now, Frame duration) {
  Lease& lease = leaseOf(bound);
  // The same cause may return with another value, such as a lower ceiling, and that still counts as a return.
  for (const Term& term : terms_) {
    if (term.bound.cause == bound.cause && !term.lease.active(now)) keepLonger(lease, term.lease);
  }
  lease.renew(now, duration);
}

void Limit::merge(const Limit& other, Frame now) {
  for (const auto& [bound, lease] : other.terms_) leaseOf(bound).join(lease, now);
}

void Limit::forget(Frame now, Frame duration) {
  std::erase_if(terms_, [&](const Term& term) { return term.lease.isForgotten(now, duration); });
}

Lease& Limit::leaseOf(const Bound& bound) {
  const auto place = std::ranges::lower_bound(terms_, bound, {}, &Term::bound);
  return (place != terms_.end() && place->bound == bound ? place : terms_.insert(place, {bound}))->lease;
}

}  // namespace renderscale::policy

// A texture is usually a target of several passes. If those chose different scales, it would be converted back and
// forth in every frame. So the targets of a pass share three things, and carry them into their other passes:
//
// - A partner, which is a target that asks for the scale. An integer G-buffer that was drawn beside a colour target
//   then stays scaled in a pass where it is the only target.
// - A pin, which fixes the scale.
// - A limit, which lowers or raises it.
//
// Each has a lease. Only a pass that has the cause itself renews the lease, and handing it on doesn't. Otherwise two
// passes with a common target could keep renewing it for each other after the cause has gone.
#include "runtime/policy/rules.hpp"

namespace renderscale::policy {

bool Rules::isSoftlyBanned(const Family& family) const {
  return family.softBan.active(now) && now >= family.softBanStart && !family.detailSeen.active(now);
}

bool Rules::asksForScale(const Family& family) {
  return family.pictures > 0 && !family.awaitsRedraw && !family.readInNativePass.active(now) &&
         !isSoftlyBanned(family) && !whyNative(family) && !(isPinned(family) && family.pin.scale.isNative());
}

bool Rules::followsPartner(const Family& family) {
  const Family* partner = family.withPartner.active(now) ? registry.familyOf(family.partner) : nullptr;
  return partner != nullptr && partner != &family && asksForScale(*partner);
}

bool Rules::isAsked(Targets targets, Demand demand) {
  return std::ranges::any_of(targets.all, [&](FamilyIndex index) {
    const Family& family = registry.family(index);
    if (demand != Demand::Blur) return asksForScale(family) || followsPartner(family);
    return followsPartner(family) && registry.familyOf(family.partner)->placement != family.placement;
  });
}

/// Gives each target a partner: another target of the pass that asks for the scale. If A, B and C all ask, then A and B
/// get C, the last one, and C gets B, since it can't be its own partner. If no target asks, they all take over the
/// partner that one of them brought from another pass, choosing the one whose lease ends last.
void Rules::notePartners(std::span<const FamilyIndex> targets) {
  if (targets.size() < 2) return;
  std::array<const Family*, 2> leaders{};
  const Family* follower = nullptr;
  for (const FamilyIndex index : targets) {
    const Family& family = registry.family(index);
    if (asksForScale(family)) leaders = {&family, leaders[0]};
    if (followsPartner(family) && (follower == nullptr || family.withPartner.until > follower->withPartner.until))
      follower = &family;
  }
  for (const FamilyIndex index : targets) {
    Family& family = registry.family(index);
    if (const Family* leader = leaders[&family == leaders[0] ? 1 : 0]) {
      family.partner = registry.idOf(leader->images.front());
      family.withPartner.renew(now, options.recoveryFrames);
    } else if (follower != nullptr) {
      family.partner = follower->partner;
      family.withPartner = follower->withPartner;
    }
  }
}

/// A pin ends early if its cause is gone for certain: the override was taken back, or the ineligible view destroyed.
bool Rules::isPinned(const Family& family) {
  const Pin& pin = family.pin;
  if (!pin.active(now)) return false;
  const Family* source = registry.familyOf(pin.why.blame.texture);
  if (source == nullptr) return true;
  if (pin.why.cause == Cause::Override) return source->override == pin.scale;
  return pin.why.cause != Cause::Ineligible || source->ineligible > 0;
}

/// If several overrides meet in a pass, directly or through pins, the lowest counts.
std::optional<Scale> Rules::findOverride(Targets targets) {
  std::optional<Scale> lowest;
  const auto consider = [&](Scale scale) {
    if (!scale.isNative() && (!lowest || std::pair(scale.x, scale.y) < std::pair(lowest->x, lowest->y))) lowest = scale;
  };
  for (const FamilyIndex index : targets.all) {
    const Family& family = registry.family(index);
    if (family.override) consider(*family.override);
    if (isPinned(family)) consider(family.pin.scale);
  }
  return lowest;
}

std::optional<Pin> Rules::findPin(Targets targets, Scale scale, std::optional<Why> ofPass) {
  Pin pin{{}, scale, {}};
  const auto join = [&](const Lease& lease, const Why& why) {
    if (lease.until > pin.until) pin.why = why;
    pin.join(lease, now);
  };
  for (const FamilyIndex index : targets.all) {
    const Family& family = registry.family(index);
    if (family.pin.scale == scale && isPinned(family)) join(family.pin, family.pin.why);
    std::optional<Why> own = whyNative(family);
    if (!scale.isNative()) own = family.override == scale ? std::optional(Why{Cause::Override}) : std::nullopt;
    if (!own) continue;
    own->blame.texture = registry.idOf(family.images.front());
    if (own->cause != Cause::Ineligible && own->cause != Cause::Override) {
      join(family.gpuBan.active(now) ? family.gpuBan : family.cpuBan, *own);
    } else if (!ofPass) {
      ofPass = own;
    }
  }
  if (!ofPass && !pin.active(now)) return {};
  // If a target's last pin ended only lately, its cause has now returned, so the new pin lasts longer.
  for (const FamilyIndex index : targets.written()) {
    const Pin& old = registry.family(index).pin;
    if (old.scale == scale && !old.active(now) && !old.isForgotten(now, options.recoveryFrames))
      pin.join(static_cast<const Lease&>(old), now);
  }
  if (ofPass) {
    pin.renew(now, options.recoveryFrames);
    pin.why = *ofPass;
  }
  return pin;
}

void Rules::sharePin(Targets targets, const Pin& pin) {
  for (const FamilyIndex index : targets.written()) {
    Family& family = registry.family(index);
    if (family.ineligible > 0) continue;
    if (!isPinned(family) || family.pin.scale != pin.scale) ++revision;
    family.pin = pin;
    // If the pin has had to grow longer, the bans that may be its cause grow with it.
    for (Ban* ban : {&family.gpuBan, &family.cpuBan}) {
      if (ban->active(now)) ban->doublings = std::max(ban->doublings, pin.doublings);
    }
  }
}

/// Applies the pass's own bounds, and those that its targets bring along, to the wanted scale. Returns nothing if
/// targets of different sizes can't agree on the result.
std::optional<Choice> Rules::findLimit(std::span<const FamilyIndex> targets, const Footprint& footprint, Scale wanted) {
  if (wanted.isNative()) return Choice();
  const auto own = boundsOf(registry, options, targets, footprint, wanted);
  if (!own) return {};
  limit_.clear();
  for (const FamilyIndex index : targets) {
    Limit& brought = registry.family(index).limit;
    if (brought.empty()) continue;
    brought.forget(now, options.recoveryFrames);
    limit_.merge(brought, now);
  }
  for (const Bound& bound : *own) {
    if (!bound.allowsAll()) limit_.renew(bound, now, options.recoveryFrames);
  }
  const Choice choice = limit_.apply(wanted, now);
  return footprint.agreement.holdsAt(choice.scale) ? std::optional(choice) : std::nullopt;
}

void Rules::shareLimit(std::span<const FamilyIndex> targets) {
  for (const FamilyIndex index : targets) {
    Limit& limit = registry.family(index).limit;
    if (limit.countActive(now) != limit_.countActive(now)) ++revision;
    limit = limit_;
  }
}

}  // namespace renderscale::policy

// A pass is scaled if one of its targets asks for that and none forbids it. A target of a pass that must be native
// is not banned for it, which would spread from pass to pass. It only stops asking for a while, as data never asks,
// and follows the targets that it is bound with. So a depth buffer that a native effect borrows goes on serving a
// scaled scene, while a scene with a native draw in its midst stays native, depth pre-pass and all.
#include "runtime/policy/rules.hpp"

namespace renderscale::policy {
namespace {

// Uploads in this many frames, each soon after the last, are a stream and not an occasion.
constexpr uint32_t kStreamFrames = 3;
constexpr Frame kStreamGap = 4;

Cause whyItDoesNotAsk(const Family& family) { return family.pictures > 0 ? Cause::SharedPass : Cause::Data; }

/// Growing adds no detail to what is already drawn, so a texture that is only read never moves away from native.
Scale noFurtherThan(Scale scale, Scale bound) {
  const auto on = [](float value, float far) { return std::clamp(value, std::min(far, 1.F), std::max(far, 1.F)); };
  return {on(scale.x, bound.x), on(scale.y, bound.y)};
}

bool isBelowNative(Scale scale) { return std::min(scale.x, scale.y) < 1; }

float higherAxis(Scale scale) { return std::max(scale.x, scale.y); }

}  // namespace

void Rules::ban(Ban& ban, Cause cause, std::optional<Reason> shaderReason) {
  if (!ban.active(now)) ++revision;
  ban.renew(now, options.recoveryFrames);
  ban.cause = cause;
  ban.shaderReason = shaderReason;
}

void Rules::noteUpload(Family& family) {
  if (family.lastUpload == now) return;
  family.uploadFrames = now - family.lastUpload <= kStreamGap ? family.uploadFrames + 1 : 1;
  family.lastUpload = now;
  if (family.uploadFrames >= kStreamFrames) ban(family.cpuBan, Cause::Uploads);
}

/// Below scale 1 such a copy costs two conversions, as an upload does. A ban that is only handed on keeps its end, so
/// that textures which are copied to each other can't hold each other native for ever.
void Rules::noteNativeCopy(const Family* from, Family& to) {
  if (from == &to || !isBelowNative(requested)) return;
  if (from == nullptr || !from->cpuBan.active(now)) return noteUpload(to);
  if (from->cpuBan.until <= to.cpuBan.until) return;
  ban(to.cpuBan, Cause::Uploads);
  to.cpuBan.until = from->cpuBan.until;
}

std::optional<Cause> Rules::whyNative(const Family& family) const {
  if (family.ineligible > 0) return Cause::Ineligible;
  if (family.gpuBan.active(now)) return family.gpuBan.cause;
  if (family.override) return family.override->isNative() ? std::optional(Cause::Override) : std::nullopt;
  if (family.cpuBan.active(now)) return family.cpuBan.cause;
  return {};
}

bool Rules::isScaled(const Family& family) const {
  return !whyNative(family) && (family.override || !family.scale.isNative() || (family.lent && !family.written));
}

bool Rules::asksForScale(const Family& family) const {
  return family.pictures > 0 && !family.inNativePass.active(now) && !whyNative(family);
}

bool Rules::followsCompanion(const Family& family) {
  const Record* companion = family.withCompanion.active(now) ? registry.find(family.companion) : nullptr;
  return companion != nullptr && asksForScale(registry.family(companion->family));
}

/// The last target that asks leads the others, and the one before it leads that one.
void Rules::noteCompanions(std::span<const FamilyIndex> targets) {
  std::array<const Family*, 2> leaders{};
  for (const FamilyIndex index : targets) {
    if (asksForScale(registry.family(index))) leaders = {&registry.family(index), leaders[0]};
  }
  for (const FamilyIndex index : targets) {
    Family& family = registry.family(index);
    const Family* leader = leaders[&family == leaders[0] ? 1 : 0];
    if (leader == nullptr) continue;
    family.companion = registry.idOf(leader->images.front());
    family.withCompanion.renew(now, options.recoveryFrames);
  }
}

void Rules::place(std::span<const FamilyIndex> targets, Demand demand, const Reach& reach) {
  std::optional<Scale> override;
  bool asked = false;
  for (const FamilyIndex index : targets) {
    const Family& family = registry.family(index);
    if (whyNative(family)) demand = Demand::Native;
    if (!override) override = family.override;
    asked = asked || asksForScale(family) || followsCompanion(family);
  }
  if (demand == Demand::Native) return placeNatively(targets);
  const bool gains = demand == Demand::None || requested.isNative();
  const bool takesOffer = override || (asked && gains);
  // Targets that can't agree go on being in a native pass even once they have stopped asking.
  const bool triesOffer = takesOffer || reach.agreement.step > 0;
  const std::optional<Choice> offer = triesOffer ? findLimit(targets, reach, override.value_or(requested)) : Choice();
  if (!offer) return placeNatively(targets);
  noteCompanions(targets);

  const Choice choice = takesOffer ? *offer : Choice();
  if (choice.cause) shareLimit(targets);
  const auto causeFor = [&](const Family& family) {
    if (choice.cause) return *choice.cause;
    if (override) return family.override == override ? Cause::Override : Cause::SharedPass;
    if (!asked) return whyItDoesNotAsk(family);
    return gains ? Cause::Requested : Cause::NativeInputs;
  };
  for (const FamilyIndex index : targets) move(index, choice.scale, causeFor(registry.family(index)));
}

void Rules::placeNatively(std::span<const FamilyIndex> targets) {
  for (const FamilyIndex index : targets) {
    Family& family = registry.family(index);
    const std::optional<Cause> own = whyNative(family);
    if (!own) {
      if (!family.inNativePass.active(now)) ++revision;
      family.inNativePass.renew(now, options.recoveryFrames);
    }
    move(index, Scale(), own.value_or(followsCompanion(family) ? Cause::SharedPass : whyItDoesNotAsk(family)));
  }
}

/// Joins the pass's own bounds to those that its targets bring along. Nothing, if the targets then don't agree.
std::optional<Choice> Rules::findLimit(std::span<const FamilyIndex> targets, const Reach& reach, Scale wanted) {
  if (wanted.isNative()) return Choice();
  const auto own = boundsOf(registry, options, targets, reach, wanted);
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
  return reach.agreement.holdsAt(choice.scale) ? std::optional(choice) : std::nullopt;
}

/// The targets take the limit into their other passes, or they would be converted back and forth. A bound that is
/// only handed on keeps its end, so that neighbours can't hold each other down for ever.
void Rules::shareLimit(std::span<const FamilyIndex> targets) {
  for (const FamilyIndex index : targets) {
    Limit& limit = registry.family(index).limit;
    if (limit.countActive(now) != limit_.countActive(now)) ++revision;
    limit = limit_;
  }
}

void Rules::settle(FamilyIndex index) {
  Family& family = registry.family(index);
  const std::span alone(&index, 1);
  if (const std::optional<Cause> own = whyNative(family)) return move(index, Scale(), *own);
  if (family.override || (family.lent && !family.written)) {
    place(alone);
  } else if (family.outdated) {
    const Choice choice = findLimit(alone, {}, noFurtherThan(family.scale, requested)).value_or(Choice());
    if (choice.cause) shareLimit(alone);
    move(index, choice.scale, choice.cause.value_or(family.cause == Cause::Override ? Cause::Requested : family.cause));
  }
  family.lent = false;
}

void Rules::settleForNativeTexels(FamilyIndex index) {
  const Family& family = registry.family(index);
  if (isBelowNative(family.scale) && !family.override) return move(index, Scale(), Cause::NotDrawn);
  // A lent family would go back below 1.
  if (isBelowNative(requested)) registry.family(index).lent = false;
  settle(index);
}

void Rules::move(FamilyIndex index, Scale scale, Cause cause) {
  Family& family = registry.family(index);
  if (family.scale != scale || family.outdated) {
    moves_.push_back({index, family.scale, family.cause});
    const bool passes = cause == Cause::SharedPass || cause == Cause::NotDrawn;
    if (family.scale != scale) family.lent = passes && !family.scale.isNative();
    registry.unsettle(index);
    registry.spreadWritten(index);
    const size_t before = decision.conversions.size();
    for (const uint32_t image : family.images) {
      const Extent native = registry.info(image).size;
      const Extent from = registry.hostSize(image);
      const Extent to = native.scaled(scale);
      if (from == to) continue;
      decision.conversions.push_back(
          {registry.idOf(image), native, from, to, family.lent, !registry.takeWritten(image)});
      registry.resize(image, to);
    }
    if (decision.conversions.size() > before) family.written = false;
    ++revision;
  }
  family.scale = scale;
  family.cause = cause;
  family.outdated = false;
}

bool Rules::undoAndLower() {
  for (auto& conversions = decision.conversions; !conversions.empty(); conversions.pop_back()) {
    registry.resize(conversions.back().texture.index, conversions.back().from);
  }
  bool lowered = false;
  for (; !moves_.empty(); moves_.pop_back()) {
    const Move& undone = moves_.back();
    Family& family = registry.family(undone.family);
    const float failed = higherAxis(family.scale);
    if (failed > 1) {
      // The next whole scale down, unless the one that it already has is better.
      const float had = higherAxis(undone.from);
      const float high = std::max(std::ceil(failed) - 1, had < failed ? had : 1);
      family.limit.renew({.high = high, .cause = Cause::Memory}, now, options.recoveryFrames);
      lowered = true;
    }
    family.scale = undone.from;
    family.cause = undone.cause;
    family.written = true;
    registry.unsettle(undone.family);
  }
  ++revision;
  return lowered;
}

}  // namespace renderscale::policy

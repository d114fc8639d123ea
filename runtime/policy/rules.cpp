// All targets of a pass must have one scale. These rules choose it.
//
// A family "asks" for the requested scale if it is a picture and nothing speaks against scaling it. Data never asks. A
// pass is scaled if at least one of its targets asks, and no shader or target forces it to be native. Targets that
// don't ask go along with those that do. For example, an integer G-buffer is data, but is scaled because the colour
// target beside it asks.
//
// If a pass must be native, what happens to a target depends on whether the pass writes it.
//
// - A written target is pinned to native in all of its passes, and hands that pin on to the targets that are written
//   together with it. Scaling it in between would gain nothing, since the native pass would throw the detail away in
//   every frame. So one native draw in the midst of a scene makes the whole scene native, with its depth pre-pass.
// - A read-only target is only lent to the pass. It stops asking for a while, but is still scaled if it is bound with a
//   target that does ask. So a native effect can borrow the depth buffer of a scene that stays scaled.
#include "runtime/policy/rules.hpp"

#include "runtime/policy/log.hpp"

namespace renderscale::policy {
namespace {

/// Enlarging adds no detail to what is already drawn, so a texture that is only read may move towards native, but never
/// away from it.
Scale noFurtherThan(Scale scale, Scale bound) {
  const auto on = [](float value, float far) { return std::clamp(value, std::min(far, 1.F), std::max(far, 1.F)); };
  return {on(scale.x, bound.x), on(scale.y, bound.y)};
}

}  // namespace

void Rules::ban(Ban& ban, const Why& why) {
  if (!ban.active(now)) ++revision;
  ban.renew(now, options.recoveryFrames);
  ban.why = why;
}

void Rules::banSoftly(Family& family, const Why& why, Frame start) {
  if (!family.softBan.active(now) || start < family.softBanStart) {
    family.softBanStart = start;
    hasSecondThoughts = hasSecondThoughts || start == now;
  }
  family.softBan.renew(now, options.recoveryFrames);
  family.softBan.why = why;
}

std::optional<Why> Rules::whyNative(const Family& family) const {
  if (family.ineligible > 0) return Why{Cause::Ineligible};
  if (family.gpuBan.active(now)) return family.gpuBan.why;
  if (family.override) return family.override->isNative() ? std::optional(Why{Cause::Override}) : std::nullopt;
  if (family.cpuBan.active(now)) return family.cpuBan.why;
  return {};
}

bool Rules::isScaled(const Family& family) const {
  return (family.override || !family.scale.isNative() || family.canReturn()) && !whyNative(family);
}

Why Rules::whyItDoesNotAsk(const Family& family, const Blame& blame) const {
  if (family.pictures == 0) return {Cause::Data, {}, blame};
  if (isSoftlyBanned(family)) return family.softBan.why;
  return {family.awaitsRedraw ? Cause::DrawnOnce : Cause::SharedPass, {}, blame};
}

void Rules::place(Targets targets, Demand demand, const Footprint& footprint, const Blame& blame) {
  for (const FamilyIndex index : targets.written()) {
    Family& family = registry.family(index);
    if (family.awaitsRedraw && family.draws.note(now)) family.awaitsRedraw = false;
    if (demand == Demand::Blur && family.softBan.active(now)) banSoftly(family, {Cause::Blur, {}, blame}, now + 1);
  }
  const std::optional<Scale> override = findOverride(targets);
  const bool asked = isAsked(targets, demand);
  const bool gains = demand != Demand::NativeInputs || requested.isNative();
  const bool takesOffer = override || (asked && gains);
  // If targets of different sizes can't agree on a scale, the pass must be native. That is checked even when no target
  // asks, or the pin that stopped them from asking would run out.
  const bool triesOffer = takesOffer || footprint.agreement.step > 0;
  const auto offer = triesOffer ? findLimit(targets.all, footprint, override.value_or(requested)) : Choice();
  const Why shared{Cause::SharedPass, {}, blame};
  if (const auto pin =
          findPin(targets, Scale(), demand == Demand::Native || !offer ? std::optional(shared) : std::nullopt))
    return placeNatively(targets, *pin);
  if (demand == Demand::Blur && !takesOffer) return placeBlur(targets, blame);
  notePartners(targets.all);

  const Choice choice = takesOffer ? offer.value_or(Choice()) : Choice();
  if (choice.cause) shareLimit(targets.all);
  const std::optional<Pin> pin = override ? findPin(targets, *override, {}) : std::nullopt;
  if (pin) sharePin(targets, *pin);
  const auto whyFor = [&](const Family& family) -> Why {
    if (choice.cause) return {*choice.cause, {}, blame};
    if (pin) return family.override == override ? Why{Cause::Override} : Why{Cause::SharedPass, {}, pin->why.blame};
    if (!asked) return whyItDoesNotAsk(family, blame);
    return {gains ? Cause::Requested : Cause::NativeInputs, {}, blame};
  };
  for (const FamilyIndex index : targets.written()) move(index, choice.scale, whyFor(registry.family(index)));
  for (const FamilyIndex index : targets.readOnly()) {
    const Why why = whyFor(registry.family(index));
    move(index, choice.scale, why, why.cause == Cause::SharedPass && !choice.cause ? Stay::Loan : Stay::Lasting);
  }
}

void Rules::placeNatively(Targets targets, const Pin& pin) {
  const Why shared{Cause::SharedPass, {}, pin.why.blame};
  sharePin(targets, pin);
  for (const FamilyIndex index : targets.written()) {
    const Family& family = registry.family(index);
    move(index, Scale(), whyNative(family).value_or(family.pictures > 0 ? shared : Why{Cause::Data}));
  }
  for (const FamilyIndex index : targets.readOnly()) {
    Family& family = registry.family(index);
    if (!family.readInNativePass.active(now)) ++revision;
    family.readInNativePass.renew(now, options.recoveryFrames);
    lend(index, shared);
  }
}

/// A target gets a soft ban only if some other pass has scaled it. A native target needs none, and without one it can
/// be scaled at once if the guest reuses it for a picture.
void Rules::placeBlur(Targets targets, const Blame& blame) {
  const Why why{Cause::Blur, {}, blame};
  for (const FamilyIndex index : targets.all) {
    Family& family = registry.family(index);
    if (isScaled(family)) banSoftly(family, why, now + 1);
    move(index, Scale(), why);
  }
}

void Rules::settle(FamilyIndex index) {
  Family& family = registry.family(index);
  const std::span alone(&index, 1);
  const Stay stay = family.canReturn() ? Stay::Return : Stay::Lasting;
  if (const std::optional<Why> own = whyNative(family)) return move(index, Scale(), *own);
  if (family.override || stay == Stay::Return || family.outdated) {
    const Scale had = stay == Stay::Return ? family.ownScale : family.scale;
    Why why = stay == Stay::Return ? Why{family.ownCause} : family.why;
    Scale wanted = noFurtherThan(had, requested);
    if (isPinned(family)) {
      wanted = family.pin.scale;
      if (family.override != wanted) why = {Cause::SharedPass, {}, family.pin.why.blame};
    } else if (family.override) {
      wanted = *family.override;
    }
    if (family.override == wanted) why = {Cause::Override};
    if (!family.override && why.cause == Cause::Override) why = {Cause::Requested};
    const Choice choice = findLimit(alone, {}, wanted).value_or(Choice());
    if (choice.cause) shareLimit(alone);
    move(index, choice.scale, choice.cause ? Why{*choice.cause} : why, stay);
  }
  family.lent = false;
}

void Rules::lend(FamilyIndex index, const Why& why) {
  const Family& family = registry.family(index);
  if (const std::optional<Why> own = whyNative(family)) return move(index, Scale(), *own);
  const size_t before = decision.conversions.size();
  if (!family.scale.isNative() || family.outdated) move(index, Scale(), why, Stay::Loan);
  for (Conversion& conversion : std::span(decision.conversions).subspan(before))
    conversion.filtered = why.cause == Cause::Blur && registry.info(conversion.texture.index).texels == Texels::Color;
}

void Rules::settleForNativeTexels(FamilyIndex index) {
  Family& family = registry.family(index);
  if (isBelowNative(family.scale) && !family.override) return move(index, Scale(), {Cause::NotDrawn}, Stay::Loan);
  // If it stayed lent, settle() would take it back below scale 1.
  if (isBelowNative(requested)) family.lent = false;
  settle(index);
}

void Rules::move(FamilyIndex index, Scale scale, const Why& why, Stay stay) {
  Family& family = registry.family(index);
  if (family.scale != scale || family.outdated) {
    if (moves_.empty()) beforeMoves_ = statistics;
    moves_.push_back({index, family.scale, family.why});
    if (family.canReturn() && scale == family.ownScale) stay = Stay::Return;
    if (stay == Stay::Loan && !family.canReturn()) {
      family.ownScale = family.scale;
      family.ownCause = family.why.cause;
    }
    family.lent = stay == Stay::Loan && family.ownScale != scale;
    convert(index, scale, stay);
    ++revision;
  } else if (stay == Stay::Lasting && family.lent) {
    family.lent = false;
    ++revision;
  }
  family.scale = scale;
  family.why = why;
  family.outdated = false;
  if (options.log && stay == Stay::Lasting) logChoice(options, registry, family);
}

void Rules::convert(FamilyIndex index, Scale scale, Stay stay) {
  Family& family = registry.family(index);
  registry.unsettle(index);
  registry.spreadWritten(index);
  for (const uint32_t image : family.images) {
    const Extent native = registry.info(image).size;
    const Extent from = registry.hostSize(image);
    const Extent to = native.scaled(scale);
    if (from == to) continue;
    decision.conversions.push_back({registry.idOf(image), native, from, to, family.lent, !registry.takeWritten(image)});
    registry.resize(image, to);
    family.written = false;
    ++registry.conversions(image);
    ++statistics.conversions;
    if (stay != Stay::Lasting) ++statistics.loans;
  }
}

bool Rules::undoAndLower() {
  for (auto& conversions = decision.conversions; !conversions.empty(); conversions.pop_back()) {
    registry.resize(conversions.back().texture.index, conversions.back().from);
    --registry.conversions(conversions.back().texture.index);
  }
  if (!moves_.empty()) statistics = beforeMoves_;
  bool lowered = false;
  for (; !moves_.empty(); moves_.pop_back()) {
    const Move& undone = moves_.back();
    Family& family = registry.family(undone.family);
    const float failed = higherAxis(family.scale);
    if (failed > 1) {
      // Fall back to the next lower integer scale, or to the scale that it had before if that is higher.
      const float had = higherAxis(undone.from);
      const float high = std::max(std::ceil(failed) - 1, had < failed ? had : 1);
      family.limit.renew({.high = high, .cause = Cause::Memory}, now, options.recoveryFrames);
      lowered = true;
    }
    family.scale = undone.from;
    family.why = undone.why;
    family.written = true;
    registry.outdate(undone.family);
  }
  // The caller may also have failed to allocate the images that the use only reads, so look at all of them again.
  for (FamilyIndex index = 0; index < registry.families().size(); ++index) registry.unsettle(index);
  ++revision;
  return lowered;
}

}  // namespace renderscale::policy

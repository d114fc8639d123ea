// Turns the caller's events into calls on the rules.
#include <renderscale/policy.hpp>

#include "runtime/policy/passes.hpp"
#include "runtime/policy/transfers.hpp"

namespace renderscale {

using namespace policy;

namespace {

bool isValid(Scale scale) {
  return scale.x >= kMinScale && scale.x <= kMaxScale && scale.y >= kMinScale && scale.y <= kMaxScale;
}

}  // namespace

struct Policy::State : Rules {
  using Rules::Rules;

  Resolution resolutionOf(TextureId id) {
    const Record* record = registry.find(id);
    return record != nullptr ? record->resolution : Resolution();
  }

  /// Call it after a change of settings or structure. The last use can then no longer be refused.
  bool changed() {
    forgetUse();
    ++revision;
    return true;
  }

  bool changedForAll() {
    for (Family& family : registry.families()) family.outdated = family.outdated || !family.scale.isNative();
    return changed();
  }

  const Decision& finishTransfer(TextureId target) {
    decision.target = resolutionOf(target);
    decision.textures.clear();
    decision.blurred.clear();
    decision.elements.clear();
    decision.elementsVersion = 0;
    decision.unlisted = 0;
    decision.revision = end();
    passes.forgetPlacement();
    return decision;
  }

  Arrays arrays{registry};
  Passes passes{*this, arrays};
};

Policy::Policy(PolicyOptions options)
    : state_(std::make_unique<State>(std::move(options))), revision_(&state_->revision) {
  if (!state_->options.eligibility) state_->options.eligibility = defaultEligibility;
  state_->options.recoveryFrames = std::max(state_->options.recoveryFrames, 1U);
}
Policy::Policy(Policy&&) noexcept = default;
Policy& Policy::operator=(Policy&&) noexcept = default;
Policy::~Policy() = default;

bool Policy::setScale(Scale scale) {
  if (!isValid(scale)) return false;
  if (scale == state_->requested) return true;
  state_->requested = scale;
  return state_->changedForAll();
}

bool Policy::overrideScale(TextureId texture, std::optional<Scale> scale) {
  state_->registry.splitLoose();
  Family* family = state_->registry.familyOf(texture);
  if (family == nullptr || !isValid(scale.value_or(Scale()))) return false;
  family->overridden = state_->registry.idOf(state_->registry.imageOf(texture.index));
  if (std::exchange(family->override, scale) == scale) return true;
  state_->registry.outdate(state_->registry.find(texture)->family);
  return state_->changed();
}

bool Policy::overrideSize(TextureId texture, Extent host) {
  return overrideScale(texture, Resolution{state_->resolutionOf(texture).native, host}.scale());
}

void Policy::setMemoryBudget(uint64_t bytes) {
  state_->options.memoryBudget = bytes;
  state_->changedForAll();
}

TextureId Policy::create(const TextureInfo& info) {
  if (std::min({info.size.width, info.size.height, info.levels, info.layers, info.samples}) == 0) return {};
  if (info.levels > 32) return {};
  return state_->registry.addImage(info, state_->options.eligibility(info));
}

TextureId Policy::createView(TextureId parent, const ViewInfo& info) {
  if (!state_->registry.find(parent)) return {};
  TextureInfo seen = state_->registry.info(parent.index);
  if (info.level >= seen.levels) return {};
  seen.size = seen.size.atLevel(info.level);
  seen.levels -= info.level;
  seen.shape = info.shape;
  seen.texels = info.texels.value_or(seen.texels);
  const bool forbids = state_->options.eligibility(seen) == Eligibility::Never;
  if (forbids) state_->changed();
  return state_->registry.addView(parent.index, info.level, seen, forbids ? Eligibility::Never : Eligibility::Data);
}

bool Policy::alias(TextureId a, TextureId b) {
  Registry& registry = state_->registry;
  if (!registry.find(a) || !registry.find(b)) return false;
  registry.alias(a.index, b.index);
  return state_->changed();
}

bool Policy::unalias(TextureId a, TextureId b) {
  Registry& registry = state_->registry;
  return registry.find(a) && registry.find(b) && registry.unalias(a.index, b.index) && state_->changed();
}

bool Policy::makeView(TextureId texture, TextureId parent, uint32_t level) {
  Registry& registry = state_->registry;
  if (!registry.find(texture) || !registry.find(parent) || registry.isView(texture.index)) return false;
  const TextureInfo& inner = registry.info(texture.index);
  const TextureInfo& outer = registry.info(parent.index);
  if (uint64_t{level} + inner.levels > outer.levels || outer.size.atLevel(level) != inner.size) return false;
  return registry.makeView(texture.index, parent.index, level) && state_->changed();
}

bool Policy::destroy(TextureId texture) {
  if (!state_->registry.find(texture)) return false;
  state_->registry.remove(texture.index);
  return state_->changed();
}

void Policy::endFrame() {
  ++state_->now;
  state_->changed();
}

ArrayId Policy::createArray() { return state_->arrays.create(); }

bool Policy::setElement(ArrayId array, uint32_t index, TextureId texture) {
  return state_->arrays.set(array, index, texture) && state_->changed();
}

bool Policy::destroyArray(ArrayId array) { return state_->arrays.destroy(array) && state_->changed(); }

const Decision* Policy::prepareRoutine(const Pass& pass) { return state_->passes.prepareRoutine(pass); }

const Decision& Policy::prepare(const Pass& pass) {
  const Decision* routine = prepareRoutine(pass);
  return routine != nullptr ? *routine : state_->passes.prepare(pass);
}

std::span<const Decision> Policy::prepareAll(std::span<const Pass> draws) { return state_->passes.prepareAll(draws); }

const Decision& Policy::copy(TextureId source, TextureId destination) {
  state_->begin();
  policy::copy(*state_, source, destination);
  return state_->finishTransfer(destination);
}

const Decision& Policy::touch(TextureId texture, Touch how, std::span<const Rect> regions) {
  state_->begin();
  policy::touch(*state_, texture, how, regions);
  return state_->finishTransfer(texture);
}

bool Policy::refuse() { return state_->undoAndLower(); }

Scale Policy::scale() const { return state_->requested; }

std::optional<TextureState> Policy::state(TextureId texture) const {
  Registry& registry = state_->registry;
  const Record* record = registry.find(texture);
  if (record == nullptr) return {};
  const Family& family = registry.family(record->family);
  const Why why = family.scale.isNative() ? state_->whyNative(family).value_or(family.why) : family.why;
  const uint64_t bytes =
      registry.isView(texture.index) ? 0 : bytesAt(registry.info(texture.index), record->resolution.host);
  const uint64_t conversions = registry.conversions(registry.imageOf(texture.index));
  return TextureState{record->resolution, family.scale, why.cause,         why.shaderReason, bytes,
                      why.blame,          conversions,  family.canReturn()};
}

std::optional<TextureInfo> Policy::info(TextureId texture) const {
  if (!state_->registry.find(texture)) return {};
  return state_->registry.info(texture.index);
}

std::vector<TextureId> Policy::textures() const { return state_->registry.liveIds(); }

Statistics Policy::statistics() const { return state_->statistics; }

uint64_t Policy::addedBytes() const { return state_->registry.addedBytes(); }

}  // namespace renderscale

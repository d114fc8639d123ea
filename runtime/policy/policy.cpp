// Turns the host's events into calls on the rules.
#include <renderscale/policy.hpp>

#include "runtime/policy/passes.hpp"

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

  /// After a change of settings or structure, which also leaves nothing to refuse.
  bool changed() {
    begin();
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
    decision.revision = revision;
    return decision;
  }

  Passes passes{*this};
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
  Family* family = state_->registry.familyOf(texture);
  if (family == nullptr || !isValid(scale.value_or(Scale()))) return false;
  family->override = scale;
  state_->registry.unsettle(state_->registry.find(texture)->family);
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
  registry.unite(registry.find(a)->family, registry.find(b)->family);
  return state_->changed();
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

const Decision& Policy::prepare(const Pass& pass) { return state_->passes.prepare(pass); }

const Decision& Policy::copy(TextureId source, TextureId destination) {
  State& state = *state_;
  state.begin();
  const Record* from = state.registry.find(source);
  const Record* to = state.registry.find(destination);
  const auto isCompressed = [&](TextureId id) { return state.registry.info(id.index).texels == Texels::Compressed; };
  if (from != nullptr && to != nullptr && isCompressed(source) != isCompressed(destination)) {
    // Each texel of the other one is a block.
    state.ban(state.registry.familyOf(isCompressed(source) ? destination : source)->gpuBan, Cause::Data);
  }
  if (from != nullptr) state.settle(from->family);
  if (to != nullptr) {
    if (from == nullptr || from->resolution.isNative()) {
      state.noteNativeCopy(state.registry.familyOf(source), state.registry.family(to->family));
      state.settleForNativeTexels(to->family);
    } else if (from->family != to->family) {
      state.place({&to->family, 1});
    }
    state.registry.family(to->family).written = true;
  }
  return state.finishTransfer(destination);
}

const Decision& Policy::touch(TextureId texture, Touch how) {
  State& state = *state_;
  state.begin();
  if (const Record* record = state.registry.find(texture)) {
    Family& family = state.registry.family(record->family);
    if (how == Touch::Readback) state.ban(family.cpuBan, Cause::Readback);
    if (how == Touch::Upload) {
      state.noteUpload(family);
      state.settleForNativeTexels(record->family);
    } else {
      state.settle(record->family);
    }
    if (how == Touch::Upload || how == Touch::GpuWrite) family.written = true;
  }
  return state.finishTransfer(texture);
}

bool Policy::refuse() { return state_->undoAndLower(); }

Scale Policy::scale() const { return state_->requested; }

std::optional<TextureState> Policy::state(TextureId texture) const {
  Registry& registry = state_->registry;
  const Record* record = registry.find(texture);
  if (record == nullptr) return {};
  const Family& family = registry.family(record->family);
  const Cause cause = family.scale.isNative() ? state_->whyNative(family).value_or(family.cause) : family.cause;
  return TextureState{
      record->resolution, family.scale, cause, cause == Cause::Shader ? family.gpuBan.shaderReason : std::nullopt,
      registry.isView(texture.index) ? 0 : bytesAt(registry.info(texture.index), record->resolution.host)};
}

uint64_t Policy::addedBytes() const { return state_->registry.addedBytes(); }

}  // namespace renderscale

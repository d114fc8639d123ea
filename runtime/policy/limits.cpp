#include "runtime/policy/limits.hpp"

#include <bit>

namespace renderscale::policy {
namespace {

// A lowered scale is a multiple of this, which keeps most sizes whole.
constexpr float kStep = 0.25F;

void lowerTo(Limit& limit, float high, Cause cause) {
  high = std::max(high, 1.F);
  if (high < limit.high.value) limit.high = {high, cause};
}

void fitDevice(Limit& limit, Extent native, Scale wanted, uint32_t maxSide) {
  const auto fit = [&](uint32_t nativeSide, uint32_t hostSide) {
    if (hostSide <= maxSide) return;
    const float highest = static_cast<float>(maxSide) / static_cast<float>(nativeSide);
    lowerTo(limit, std::floor(highest / kStep) * kStep, Cause::DeviceLimit);
  };
  const Extent host = native.scaled(wanted);
  fit(native.width, host.width);
  fit(native.height, host.height);
}

/// By whole scales, since a replicated kernel rounds the scale up.
void fitGroups(Limit& limit, Extent native, Scale wanted, Extent most) {
  const auto fit = [&](uint32_t count, float scale, uint32_t maxCount) {
    const uint32_t times = maxCount / std::max(count, 1U);
    if (scale > static_cast<float>(times)) lowerTo(limit, static_cast<float>(times), Cause::DeviceLimit);
  };
  fit(native.width, wanted.x, most.width);
  fit(native.height, wanted.y, most.height);
}

void fitLevels(Limit& limit, const TextureInfo& info, Scale wanted) {
  if (info.levels == 1 || std::min(wanted.x, wanted.y) >= 1) return;
  const auto needed = static_cast<float>(1U << (info.levels - 1));
  const auto longSide = static_cast<float>(std::max(info.size.width, info.size.height));
  const float low = std::min(needed / longSide, 1.F);
  if (low > limit.low.value) limit.low = {low, Cause::MipChain};
}

void fitEachOther(Limit& limit, Registry& registry, std::span<const Attachment> targets, uint32_t Extent::*axis) {
  std::optional<std::pair<uint32_t, uint32_t>> first;
  bool differ = false;
  bool isCutShort = false;
  uint32_t allSides = 0;
  for (const Attachment& target : targets) {
    const Record* record = registry.find(target.texture);
    if (record == nullptr) continue;
    const uint32_t side = record->resolution.native.*axis;
    const uint32_t level = registry.level(target.texture.index);
    const uint32_t topSide = registry.info(registry.imageOf(target.texture.index)).size.*axis;
    if (!first) first = {topSide, level};
    differ = differ || first != std::pair(topSide, level);
    isCutShort = isCutShort || side << level != topSide;
    allSides |= side;
  }
  if (!differ) return;
  const float step = std::ldexp(1.F, -std::countr_zero(allSides));
  if (step > limit.step.value) limit.step = {step, Cause::SharedPass};
  // Level 1 of 35 texels has 17, but at scale 2 it has 35.
  if (isCutShort) lowerTo(limit, 1, Cause::SharedPass);
}

uint64_t addedBytesAfter(Registry& registry, std::span<const FamilyIndex> targets, Scale scale) {
  uint64_t bytes = registry.addedBytes();
  for (const FamilyIndex family : targets) {
    for (const uint32_t image : registry.family(family).images) {
      const TextureInfo& info = registry.info(image);
      const Extent host = info.size.scaled(scale);
      if (host == registry.hostSize(image)) continue;
      bytes += addedBytesAt(info, host) - addedBytesAt(info, registry.hostSize(image));
    }
  }
  return bytes;
}

}  // namespace

Limit agreementOf(Registry& registry, std::span<const Attachment> targets) {
  Limit limit;
  fitEachOther(limit, registry, targets, &Extent::width);
  fitEachOther(limit, registry, targets, &Extent::height);
  return limit;
}

Limit limitOf(Registry& registry, const PolicyOptions& options, std::span<const FamilyIndex> targets,
              const Reach& reach, Scale wanted, Frame until) {
  Limit limit = reach.agreement;
  fitDevice(limit, reach.viewport, wanted, options.maxSide);
  fitGroups(limit, reach.groups, wanted, options.maxGroups);
  for (const FamilyIndex family : targets) {
    for (const uint32_t image : registry.family(family).images) {
      fitDevice(limit, registry.info(image).size, wanted, options.maxSide);
      fitLevels(limit, registry.info(image), wanted);
    }
  }
  for (;;) {
    const Scale scale = limit.apply(wanted);
    const float highest = std::max(scale.x, scale.y);
    if (highest <= 1 || addedBytesAfter(registry, targets, scale) <= options.memoryBudget) break;
    lowerTo(limit, (std::ceil(highest / kStep) - 1) * kStep, Cause::Memory);
  }
  limit.low.until = limit.high.until = limit.step.until = until;
  return limit;
}

}  // namespace renderscale::policy

#include "runtime/policy/limits.hpp"

namespace renderscale::policy {
namespace {

// A lowered scale is a multiple of this, which keeps most sizes whole.
constexpr float kStep = 0.25F;

Limit ceiling(float high, Cause cause) { return {.high = std::max(high, 1.F), .cause = cause}; }

Limit fitDevice(Extent native, Scale wanted, uint32_t maxSide) {
  Limit limit;
  const auto fit = [&](uint32_t nativeSide, uint32_t hostSide) {
    if (hostSide <= maxSide) return;
    const float highest = static_cast<float>(maxSide) / static_cast<float>(nativeSide);
    limit.tighten(ceiling(std::floor(highest / kStep) * kStep, Cause::DeviceLimit));
  };
  const Extent host = native.scaled(wanted);
  fit(native.width, host.width);
  fit(native.height, host.height);
  return limit;
}

/// By whole scales, since a replicated kernel rounds the scale up.
Limit fitGroups(Extent native, Scale wanted, Extent most) {
  Limit limit;
  const auto fit = [&](uint32_t count, float scale, uint32_t maxCount) {
    const uint32_t times = maxCount / std::max(count, 1U);
    if (scale > static_cast<float>(times)) limit.tighten(ceiling(static_cast<float>(times), Cause::DeviceLimit));
  };
  fit(native.width, wanted.x, most.width);
  fit(native.height, wanted.y, most.height);
  return limit;
}

Limit fitLevels(const TextureInfo& info, Scale wanted) {
  if (info.levels == 1 || std::min(wanted.x, wanted.y) >= 1) return {};
  const auto needed = static_cast<float>(1U << (info.levels - 1));
  const auto longSide = static_cast<float>(std::max(info.size.width, info.size.height));
  return {.low = std::min(needed / longSide, 1.F), .cause = Cause::MipChain};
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

Limit limitOf(Registry& registry, const PolicyOptions& options, std::span<const FamilyIndex> targets, Reach reach,
              Scale wanted) {
  Limit limit = fitDevice(reach.viewport, wanted, options.maxSide);
  limit.tighten(fitGroups(reach.groups, wanted, options.maxGroups));
  for (const FamilyIndex family : targets) {
    for (const uint32_t image : registry.family(family).images) {
      limit.tighten(fitDevice(registry.info(image).size, wanted, options.maxSide));
      limit.tighten(fitLevels(registry.info(image), wanted));
    }
  }
  for (;;) {
    const Scale scale = limit.apply(wanted);
    const float highest = std::max(scale.x, scale.y);
    if (highest <= 1 || addedBytesAfter(registry, targets, scale) <= options.memoryBudget) return limit;
    limit.tighten(ceiling((std::ceil(highest / kStep) - 1) * kStep, Cause::Memory));
  }
}

}  // namespace renderscale::policy

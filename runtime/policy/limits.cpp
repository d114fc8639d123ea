#include "runtime/policy/limits.hpp"

#include <bit>
#include <numeric>

namespace renderscale::policy {
namespace {

// A lowered scale is a multiple of this, so that most sizes need no rounding.
constexpr float kStep = 0.25F;

void lowerTo(Bound& bound, float high, Cause cause) {
  high = std::max(high, 1.F);
  if (high < bound.high) bound = {.high = high, .cause = cause};
}

void fitDevice(Bound& bound, Extent native, Scale wanted, uint32_t maxSide) {
  const auto fit = [&](uint32_t nativeSide, uint32_t hostSide) {
    if (hostSide <= maxSide) return;
    const float highest = static_cast<float>(maxSide) / static_cast<float>(nativeSide);
    lowerTo(bound, std::floor(highest / kStep) * kStep, Cause::DeviceLimit);
  };
  const Extent host = native.scaled(wanted);
  fit(native.width, host.width);
  fit(native.height, host.height);
}

/// This lowers to an integer scale, because a replicated kernel multiplies its group counts by the scale rounded up.
void fitGroups(Bound& bound, Extent native, Scale wanted, Extent most) {
  const auto fit = [&](uint32_t count, float scale, uint32_t maxCount) {
    const uint32_t times = maxCount / std::max(count, 1U);
    if (scale > static_cast<float>(times)) lowerTo(bound, static_cast<float>(times), Cause::DeviceLimit);
  };
  fit(native.width, wanted.x, most.width);
  fit(native.height, wanted.y, most.height);
}

/// Below scale 1, an image must stay large enough for its mip levels: 4 levels need a side of at least 8 texels.
void fitLevels(Bound& bound, const TextureInfo& info, Scale wanted) {
  if (info.levels == 1 || std::min(wanted.x, wanted.y) >= 1) return;
  const auto needed = static_cast<float>(1U << (info.levels - 1));
  const auto longSide = static_cast<float>(std::max(info.size.width, info.size.height));
  const float low = std::min(needed / longSide, 1.F);
  if (low > bound.low) bound = {.low = low, .cause = Cause::MipChain};
}

/// Whether all targets have one size and are at level 0. That is the usual case, and quick to check.
bool areAlike(Registry& registry, std::span<const Attachment> targets) {
  const Record* first = nullptr;
  for (const Attachment& target : targets) {
    const Record* record = registry.find(target.texture);
    if (record == nullptr) continue;
    if (first == nullptr) first = record;
    if (record->resolution.native != first->resolution.native || registry.level(target.texture.index) > 0) return false;
  }
  return true;
}

Sides sidesOf(Registry& registry, std::span<const Attachment> targets, uint32_t Extent::*axis) {
  std::optional<std::pair<uint32_t, uint32_t>> first;
  bool differ = false;
  Sides sides;
  for (const Attachment& target : targets) {
    const Record* record = registry.find(target.texture);
    if (record == nullptr) continue;
    const uint32_t side = record->resolution.native.*axis;
    const uint32_t level = registry.level(target.texture.index);
    const uint32_t topSide = registry.info(registry.imageOf(target.texture.index)).size.*axis;
    if (!first) first = {topSide, level};
    differ = differ || first != std::pair(topSide, level);
    sides = {std::gcd(sides.divisor, side), std::max(sides.longest, topSide),
             sides.isCutShort || side << level != topSide};
  }
  return differ ? sides : Sides();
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

Agreement agreementOf(Registry& registry, std::span<const Attachment> targets) {
  if (areAlike(registry, targets)) return {};
  const Sides x = sidesOf(registry, targets, &Extent::width);
  const Sides y = sidesOf(registry, targets, &Extent::height);
  const uint32_t divisors = x.divisor | y.divisor;
  return {divisors == 0 ? 0 : std::ldexp(1.F, -std::countr_zero(divisors)), x, y};
}

std::optional<std::array<Bound, 3>> boundsOf(Registry& registry, const PolicyOptions& options,
                                             std::span<const FamilyIndex> targets, const Footprint& footprint,
                                             Scale wanted) {
  Bound low;
  Bound high;
  fitDevice(high, footprint.viewport, wanted, options.maxSide);
  fitGroups(high, footprint.groups, wanted, options.maxGroups);
  for (const FamilyIndex family : targets) {
    for (const uint32_t image : registry.family(family).images) {
      fitDevice(high, registry.info(image).size, wanted, options.maxSide);
      fitLevels(low, registry.info(image), wanted);
    }
  }
  for (;;) {
    const Scale scale = footprint.agreement.apply(high.apply(low.apply(wanted)));
    if (!footprint.agreement.holdsAt(scale)) return {};
    const float highest = std::max(scale.x, scale.y);
    if (highest <= 1 || addedBytesAfter(registry, targets, scale) <= options.memoryBudget)
      return std::array{low, high, Bound{footprint.agreement}};
    lowerTo(high, (std::ceil(highest / kStep) - 1) * kStep, Cause::Memory);
  }
}

}  // namespace renderscale::policy

#include "runtime/policy/needs.hpp"

#include "runtime/policy/detail.hpp"
#include "runtime/policy/log.hpp"

namespace renderscale::policy {
namespace {

constexpr Flags<Usage> kReads{Usage::Sample, Usage::Fetch, Usage::Gather, Usage::Read};

Extent larger(Extent a, Extent b) { return {std::max(a.width, b.width), std::max(a.height, b.height)}; }

/// The size to hold against the device's longest side. Vulkan lets a viewport's edges lie twice as far from 0 as its
/// sides may be long, so a far edge counts half.
Extent roomForViewport(const Pass& draw) {
  const auto room = [](double start, double length) {
    const double side = std::max({std::abs(length), std::abs(start) / 2, std::abs(start + length) / 2});
    const bool isWhole = start == std::floor(start) && length == std::floor(length);
    return side < 0x1p31 ? static_cast<uint32_t>(std::ceil(side)) + (isWhole ? 0 : 1) : UINT32_MAX;
  };
  const auto [x, y, width, height] = draw.exactViewport;
  return width != 0 ? Extent{room(x, width), room(y, height)} : draw.viewport;
}

}  // namespace

bool countsHostTexels(const Pass& draw, const BoundTexture& bound) {
  if (!bound.unnormalized) return false;
  const auto isUnpatched = [&](const Texture& declared) {
    return reaches(declared, bound) && declared.usage.hasAny({Usage::Sample, Usage::Gather}) &&
           !declared.usage.has(Usage::Unnormalized);
  };
  return std::ranges::any_of(draw.shaders,
                             [&](const Report* shader) { return std::ranges::any_of(shader->textures, isUnpatched); });
}

void NeedsReader::banForShader(TextureId id, Reason reason, const Blame& culprit) {
  if (Family* family = registry_.familyOf(id)) rules_.ban(family->gpuBan, {Cause::Shader, reason, culprit});
}

void NeedsReader::banElements(const BoundArray& array, Reason reason, const Blame& culprit) {
  arrays_.forEachWatched(array.array, [&](uint32_t, TextureId id) { banForShader(id, reason, culprit); });
}

void NeedsReader::demandNative(const Blame& culprit) {
  if (std::exchange(needs.demand, Demand::Native) != Demand::Native) blame = culprit;
}

void NeedsReader::readShader(const Pass& draw, uint32_t index, const Bindings& bindings) {
  const Report& shader = *draw.shaders[index];
  const Blame culprit{draw.tag, index};
  if (shader.reason) demandNative(culprit);
  if (shader.reason == Reason::UnknownImage) {
    for (const BoundTexture& bound : draw.textures) banForShader(bound.texture, Reason::UnknownImage, culprit);
    for (const BoundArray& array : draw.arrays) banElements(array, Reason::UnknownImage, culprit);
  }
  if (shader.dispatchReason && !draw.hasAttachments()) {
    needs.isKernel = true;
    if (shader.dispatch == Dispatch::Native) demandNative(culprit);
  }
  for (const Texture& declared : shader.textures) {
    usage |= declared.usage;
    const bool writes = declared.usage.hasAny(kWrites);
    if (declared.usage.has(Usage::OnlyBlur) && needs.demand != Demand::Native) blame = culprit;
    if (!declared.reason && !writes) continue;
    bindings.forEach(declared, [&](size_t bound) {
      if (declared.reason) banForShader(draw.textures[bound].texture, *declared.reason, culprit);
      if (writes) stored.push_back({draw.textures[bound].texture});
    });
    for (const BoundArray& array : draw.arrays) {
      if (placeOf(array) != placeOf(declared)) continue;
      banElements(array, declared.reason.value_or(Reason::NativePass), culprit);
      if (writes) demandNative(culprit);
    }
  }
}

void NeedsReader::readReports(std::span<const Pass> draws) {
  needs = {.clears = std::ranges::all_of(draws, &Pass::clears)};
  blame = {draws.front().tag};
  usage = {};
  stored.clear();
  for (const Pass& draw : draws) {
    const Bindings bindings(draw.textures);
    for (uint32_t index = 0; index < draw.shaders.size(); ++index) readShader(draw, index, bindings);
    needs.viewport = larger(needs.viewport, roomForViewport(draw));
    needs.groups = larger(needs.groups, draw.groups);
  }
}

bool NeedsReader::isTarget(TextureId id, uint64_t placement) const {
  const Family* family = registry_.familyOf(id);
  return family != nullptr && family->placement == placement;
}

bool NeedsReader::anyIsScaled(const Pass& kernel) {
  bool found = false;
  const auto look = [&](uint32_t, TextureId id) {
    const Family* family = found ? nullptr : registry_.familyOf(id);
    found = found || (family != nullptr && rules_.isScaled(*family));
  };
  for (const BoundTexture& bound : kernel.textures) look(bound.element, bound.texture);
  for (const BoundArray& array : kernel.arrays) arrays_.forEachWatched(array.array, look);
  return found;
}

/// The copies of a replicated group would race if the kernel read an image that it also writes. The patcher finds that
/// only if both accesses use one binding, so this looks for one image at two bindings.
bool NeedsReader::copiesWouldRace(const Pass& kernel, uint64_t placement) {
  accesses_.clear();
  const Bindings bindings(kernel.textures);
  for (const Report* shader : kernel.shaders) {
    if (shader->dispatch != Dispatch::Replicated) continue;
    for (const Texture& declared : shader->textures) {
      if (!declared.usage.hasAny(kReads | kWrites)) continue;
      bindings.forEach(declared, [&](size_t index) {
        const TextureId id = kernel.textures[index].texture;
        if (!isTarget(id, placement)) return;
        accesses_.push_back(
            {{registry_.imageOf(id.index), registry_.level(id.index)}, placeOf(declared), declared.usage});
      });
    }
  }
  std::ranges::sort(accesses_, {}, &Access::imageAndLevel);
  for (auto first = accesses_.begin(), next = first; first != accesses_.end(); first = next) {
    Flags<Usage> all;
    bool hasTwoPlaces = false;
    for (; next != accesses_.end() && next->imageAndLevel == first->imageAndLevel; ++next) {
      all |= next->usage;
      hasTwoPlaces = hasTwoPlaces || next->place != first->place;
    }
    if (hasTwoPlaces && all.hasAny(kReads) && all.hasAny(kWrites)) return true;
  }
  return false;
}

bool NeedsReader::drawsToScreen(const Pass& draw, Extent size) const {
  const auto isThat = [&](const Attachment& target) {
    const Record* record = registry_.find(target.texture);
    return record != nullptr && !target.readOnly && record->resolution.native == size &&
           isScreen(rules_, registry_.family(record->family));
  };
  return std::ranges::any_of(draw.attachments, isThat) || std::ranges::any_of(stored, isThat);
}

/// A blur of a depth texture is a shadow filter. Its result is as sharp as the surface that the shadow falls on, so it
/// doesn't count as a pass that only blurs.
void NeedsReader::findBlur(std::span<const Pass> draws, uint64_t placement) {
  Extent smallest{UINT32_MAX, UINT32_MAX};
  bool allBlur = true;
  for (const Pass& draw : draws) {
    const Bindings bindings(draw.textures);
    bool blurs = false;
    for (const Report* shader : draw.shaders) {
      for (const Texture& declared : shader->textures) {
        if (!declared.usage.has(Usage::OnlyBlur)) continue;
        bindings.forEach(declared, [&](size_t index) {
          const TextureId id = draw.textures[index].texture;
          const Record* record = registry_.find(id);
          if (record == nullptr) return;
          const Extent size = record->resolution.native;
          blurs = true;
          smallest = smaller(smallest, size);
          if (isTarget(id, placement) || registry_.info(id.index).texels == Texels::DepthStencil) {
            allBlur = false;
          } else if (registry_.family(record->family).content == Content::Drawn && drawsToScreen(draw, size)) {
            needs.blursScene = true;
          }
        });
      }
    }
    allBlur = allBlur && blurs;
  }
  if (allBlur && !needs.blursScene) needs.blurSource = smallest;
}

void NeedsReader::compareWithTargets(std::span<const Pass> draws, uint64_t placement) {
  for (const Pass& draw : draws) {
    const auto cannotBeLent = [&](const BoundTexture& bound) {
      return countsHostTexels(draw, bound) && isTarget(bound.texture, placement);
    };
    if (std::ranges::any_of(draw.textures, cannotBeLent)) demandNative({draw.tag});
    if (needs.isKernel && copiesWouldRace(draw, placement)) demandNative({draw.tag, 0});
  }
  const auto gains = [&](const Pass& kernel) { return anyIsScaled(kernel); };
  if (needs.isKernel && needs.demand == Demand::None && std::ranges::none_of(draws, gains))
    needs.demand = Demand::NativeInputs;
  if (usage.has(Usage::OnlyBlur) && rules_.options.mendsEffects) findBlur(draws, placement);
}

uint32_t NeedsReader::countUnlisted(const Pass& draw) {
  uint32_t count = 0;
  const Bindings bindings(draw.textures);
  for (uint32_t index = 0; index < draw.shaders.size(); ++index) {
    for (const Texture& declared : draw.shaders[index]->textures) {
      bool isListed = std::ranges::any_of(draw.arrays, [&](const BoundArray& array) {
        return placeOf(array) == placeOf(declared) && arrays_.contains(array.array);
      });
      bindings.forEach(declared, [&](size_t) { isListed = true; });
      if (isListed || declared.usage.empty()) continue;
      ++count;
      if (rules_.options.log && loggedUnlisted_.emplace(draw.tag, placeOf(declared), declared.name).second)
        logUnlisted(rules_.options, {draw.tag, index}, declared);
    }
  }
  return count;
}

}  // namespace renderscale::policy

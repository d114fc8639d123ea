#include "runtime/policy/transfers.hpp"

#include "runtime/policy/detail.hpp"

namespace renderscale::policy {
namespace {

// A frame's transfers are small if together they touch at most 1 / kSmallShare of the image.
constexpr uint64_t kSmallShare = 16;

enum class Volume : uint8_t { Small, Large, Steady };

Volume note(Rules& rules, Traffic& traffic, TextureId texture, std::span<const Rect> regions) {
  const Extent size = rules.registry.info(rules.registry.imageOf(texture.index)).size;
  const uint64_t whole = uint64_t{size.width} * size.height;
  if (std::exchange(traffic.frame, rules.now) != rules.now) traffic.texels = 0;
  if (regions.empty()) traffic.texels = whole;
  for (const Rect& region : regions)
    traffic.texels += std::min(whole - traffic.texels, uint64_t{region.width} * region.height);
  if (traffic.texels <= whole / kSmallShare) return Volume::Small;
  return traffic.large.note(rules.now) ? Volume::Steady : Volume::Large;
}

void noteUpload(Rules& rules, TextureId texture, std::span<const Rect> regions) {
  Family& family = *rules.registry.familyOf(texture);
  // Below scale 1, even the smallest upload costs a conversion to native and one back, so every upload counts as large.
  if (isBelowNative(rules.requested)) regions = {};
  if (note(rules, family.uploads, texture, regions) == Volume::Steady) rules.ban(family.cpuBan, {Cause::Uploads});
}

/// Below scale 1, a copy from a native texture costs two conversions, so it counts as an upload. If the source is
/// native only because of its own CPU ban, the destination takes that ban over without extending it. Otherwise two
/// textures that are copied to each other could keep each other native for ever.
void noteNativeCopy(Rules& rules, const Family* from, TextureId destination) {
  Family& to = *rules.registry.familyOf(destination);
  if (from == &to || !isBelowNative(rules.requested)) return;
  const bool handsOn = from != nullptr && from->cpuBan.active(rules.now) && from->pin.until <= from->cpuBan.until;
  if (!handsOn) return noteUpload(rules, destination, {});
  if (from->cpuBan.until <= to.cpuBan.until) return;
  rules.ban(to.cpuBan, {Cause::Uploads});
  to.cpuBan.until = from->cpuBan.until;
}

/// A texture that the guest reads back is assumed to be data, unless something shows that it is a scene.
void readBack(Rules& rules, TextureId texture, std::span<const Rect> regions) {
  const FamilyIndex index = rules.registry.find(texture)->family;
  Family& family = rules.registry.family(index);
  const Volume volume = note(rules, family.readbacks, texture, regions);
  const bool mayBeScene = family.detailSeen.active(rules.now) || rules.followsPartner(family);
  if (volume == Volume::Steady || (volume == Volume::Large && !mayBeScene)) {
    rules.ban(family.cpuBan, {Cause::Readback});
  } else {
    rules.banSoftly(family, {Cause::Readback}, rules.now);
  }
  family.unread = false;
  if (regions.empty() && !family.override) return rules.lend(index, {Cause::Readback});
  rules.settle(index);
}

/// A transfer may write only a part of a texture, so one that was drawn still counts as drawn.
void noteTransferTo(Rules& rules, FamilyIndex index, Content content) {
  Family& family = rules.registry.family(index);
  family.written = true;
  if (family.content == Content::Drawn) return;
  family.unread = false;
  noteContent(rules, index, content);
}

}  // namespace

void copy(Rules& rules, TextureId source, TextureId destination) {
  Registry& registry = rules.registry;
  const Record* from = registry.find(source);
  const Record* to = registry.find(destination);
  const auto isCompressed = [&](TextureId id) { return registry.info(id.index).texels == Texels::Compressed; };
  if (from != nullptr && to != nullptr && isCompressed(source) != isCompressed(destination)) {
    // Each texel of the uncompressed texture holds one compressed block, so that texture is data.
    rules.ban(registry.familyOf(isCompressed(source) ? destination : source)->gpuBan, {Cause::Data});
  }
  Content content = Content::Given;
  if (from != nullptr) {
    notePlainRead(rules, registry.family(from->family));
    rules.settle(from->family);
    content = from->resolution.isNative() ? registry.family(from->family).content : Content::Drawn;
  }
  if (to == nullptr) return;
  if (from != nullptr) noteCopyToScreen(rules, *from, *to);
  if (from == nullptr || from->resolution.isNative()) {
    noteNativeCopy(rules, registry.familyOf(source), destination);
    rules.settleForNativeTexels(to->family);
  } else if (from->family != to->family) {
    rules.place({{&to->family, 1}});
  }
  noteTransferTo(rules, to->family, content);
}

void touch(Rules& rules, TextureId texture, Touch how, std::span<const Rect> regions) {
  const Record* record = rules.registry.find(texture);
  if (record == nullptr) return;
  Family& family = rules.registry.family(record->family);
  switch (how) {
    case Touch::GpuRead: notePresented(rules, family); [[fallthrough]];
    case Touch::PictureReadback: notePlainRead(rules, family); return rules.settle(record->family);
    case Touch::GpuWrite:
      rules.settle(record->family);
      family.written = true;
      return;
    case Touch::Upload:
      noteUpload(rules, texture, regions);
      rules.settleForNativeTexels(record->family);
      return noteTransferTo(rules, record->family, Content::Given);
    case Touch::Readback: return readBack(rules, texture, regions);
  }
}

}  // namespace renderscale::policy

#include "runtime/policy/inputs.hpp"

#include <atomic>

#include "runtime/policy/detail.hpp"

namespace renderscale::policy {
namespace {

/// Unique among all policies, since one recorder may get the decisions of several.
uint64_t newVersion() {
  static std::atomic<uint64_t> last;
  return ++last;
}

}  // namespace

Record* Inputs::findInput(TextureId id) const {
  Record* record = registry_.find(id);
  if (record == nullptr || record->settledUntil == Record::kForGood) return nullptr;
  return registry_.family(record->family).placement != placement_ ? record : nullptr;
}

bool Inputs::isBlurred(const Record& record) const {
  return record.settledUntil == 0 && record.resolution.isNative() &&
         registry_.family(record.family).content == Content::Blurred;
}

bool Inputs::isDepth(const Family& family) const {
  return registry_.info(family.images.front()).texels == Texels::DepthStencil;
}

/// Each loan interrupts the caller's render pass. If some materials filter a shadow map and others don't, it would be
/// lent and taken back all the time. So after a few loans it stays native for the rest of the frame.
bool Inputs::staysLent(const Family& family) const {
  constexpr uint32_t kMostLoans = 4;
  const auto [frame, count] = family.effectLoans;
  return count > kMostLoans && frame == rules_.now && family.canReturn() && isDepth(family) &&
         !family.withPartner.active(rules_.now);
}

bool Inputs::repeats(Occasion& occasion, const Pass& draw) const {
  const bool isSame = occasion.revision == rules_.revision && occasion.placement == placement_ &&
                      std::ranges::equal(occasion.arrays, draw.arrays);
  occasion.revision = rules_.revision;
  occasion.placement = placement_;
  if (!isSame) occasion.arrays.assign(draw.arrays.begin(), draw.arrays.end());
  return isSame;
}

inline Inputs::Read Inputs::readOf(const Pass& draw, const BoundTexture& bound, Record& record,
                                   Flags<Usage> usage) const {
  Read read{&record, false, {}, {draw.tag}};
  if (usage.hasAny(kEffects) && rules_.options.mendsEffects && !registry_.family(record.family).override) {
    for (uint32_t index = 0; index < draw.shaders.size(); ++index) {
      for (const Texture& declared : draw.shaders[index]->textures) {
        if (!reaches(declared, bound)) continue;
        Flags<Usage> effects = declared.usage & kEffects;
        if (blursScene_ && effects.has(Usage::OnlyBlur)) effects = effects.without({Usage::Blur, Usage::OnlyBlur});
        read.effects |= effects;
        if (!effects.empty()) read.blame.shader = index;
        read.isPlain = read.isPlain || effects.empty();
      }
    }
  }
  if (bound.unnormalized && countsHostTexels(draw, bound)) read.effects |= Usage::Unnormalized;
  read.isPlain = read.isPlain || read.effects.empty();
  return read;
}

void Inputs::listReads(const Pass& draw, Flags<Usage> usage) {
  for (const BoundTexture& bound : draw.textures) {
    if (Record* record = findInput(bound.texture)) reads_.push_back(readOf(draw, bound, *record, usage));
  }
  if (draw.arrays.empty() || repeats(elementsServed_, draw)) return;
  // A report can't say which elements an effect reads, so all of them count as plain reads.
  for (const BoundArray& array : draw.arrays) {
    arrays_.forEachWatched(array.array, [&](uint32_t, TextureId id) {
      if (Record* record = findInput(id)) elementReads_.push_back(record);
    });
  }
}

/// A loan makes the effect right at once, so the soft ban can wait until the next frame. By then some other pass may
/// have seen the texture's detail, and the ban then has no effect.
void Inputs::serveEffect(const Read& read) {
  const FamilyIndex index = read.record->family;
  Family& family = registry_.family(index);
  family.unread = false;
  if (family.isUntouched() && !rules_.isScaled(family)) return settle(*read.record);

  const bool needsTexels = read.effects.hasAny({Usage::NativeTexels, Usage::Unnormalized});
  // A texture has one size throughout a pass. If the pass also reads a colour texture plainly, its detail matters more
  // than the blur's ghosts.
  const bool ghosts = read.effects.has(Usage::Blur) && magnifies_ && (isDepth(family) || family.plainUse != use_);
  if (needsTexels || ghosts) {
    const Why why{needsTexels ? Cause::NativeTexels : Cause::Blur, {}, read.blame};
    rules_.banSoftly(family, why, rules_.now + 1);
    auto& [frame, count] = family.effectLoans;
    if (!family.scale.isNative()) count = std::exchange(frame, rules_.now) == rules_.now ? count + 1 : 1;
    rules_.lend(index, why);
    family.nativeUse = use_;
    return;
  }
  // This pass may be native only because of the ban, so renew it. Otherwise the ghosts would return when it ends.
  if (read.effects.has(Usage::Blur) && family.softBan.active(rules_.now) && family.softBan.why.cause == Cause::Blur)
    rules_.banSoftly(family, family.softBan.why, rules_.now + 1);
  if (read.effects.has(Usage::Lookup) && !isDepth(family))
    rules_.banSoftly(family, {Cause::Data, {}, read.blame}, rules_.now);
  if (!family.canReturn()) rules_.settle(index);
}

void Inputs::settle(Record& record) {
  const Family& family = registry_.family(record.family);
  if (family.nativeUse == use_ || staysLent(family)) return;
  rules_.settle(record.family);
  const bool isPlain = family.scale.isNative() && !family.override && family.isUntouched();
  // A native texture that holds a blur stays unsettled, because the fast path for settled textures doesn't fill
  // Decision::blurred.
  const bool isBlurred = record.resolution.isNative() && family.content == Content::Blurred;
  if (!isBlurred) registry_.settleUntil(record, isPlain ? Record::kForGood : rules_.revision);
}

void Inputs::serve(std::span<const Pass> draws, const NeedsReader& reader, uint64_t placement, Resolution target) {
  ++use_;
  placement_ = placement;
  blursScene_ = reader.needs.blursScene;
  magnifies_ = target.host.width > target.native.width || target.host.height > target.native.height;
  reads_.clear();
  elementReads_.clear();
  for (const Pass& draw : draws) listReads(draw, reader.usage);

  for (Record* record : elementReads_) notePlainRead(rules_, registry_.family(record->family));
  for (const Read& read : reads_) {
    if (!read.isPlain) continue;
    Family& family = registry_.family(read.record->family);
    notePlainRead(rules_, family);
    family.plainUse = use_;
  }
  for (const Read& read : reads_) {
    if (!read.effects.empty()) serveEffect(read);
  }
  for (const Read& read : reads_) {
    if (read.isPlain) settle(*read.record);
  }
  for (Record* record : elementReads_) settle(*record);
  rememberServed();
}

void Inputs::rememberServed() {
  constexpr size_t kMost = 16;
  const std::pair now(rules_.revision, placement_);
  if (std::exchange(servedAt_, now) != now) served_.clear();
  for (const Read& read : reads_) {
    const Served served{read.record, read.effects, read.isPlain};
    const bool isSettled = read.effects.empty() && read.record->settledUntil != 0;
    // This plain read found the texture native only because another read had borrowed it. On its own it would take the
    // texture back, so it can't be skipped.
    const Family& family = registry_.family(read.record->family);
    const bool wouldReturn = read.effects.empty() && family.canReturn() && !staysLent(family);
    if (isSettled || wouldReturn || !read.record->resolution.isNative() || served_.size() == kMost) continue;
    if (std::ranges::find(served_, served) == served_.end()) served_.push_back(served);
  }
}

bool Inputs::repeat(const Pass& draw, Flags<Usage> usage, Decision& decision) const {
  decision.textures.resize(draw.textures.size());
  decision.blurred.clear();
  for (uint32_t index = 0; index < draw.textures.size(); ++index) {
    const BoundTexture& bound = draw.textures[index];
    Record* record = registry_.find(bound.texture);
    if (record == nullptr && bound.texture) return false;
    decision.textures[index] = record != nullptr ? record->resolution : Resolution();
    if (record == nullptr || record->settledUntil == Record::kForGood) continue;
    const Read read = readOf(draw, bound, *record, usage);
    if (read.effects.empty() && record->settledUntil >= rules_.revision) continue;
    if (std::ranges::find(served_, Served{record, read.effects, read.isPlain}) == served_.end()) return false;
    if (magnifies_ && isBlurred(*record)) decision.blurred.push_back(index);
  }
  return true;
}

void Inputs::listElements(const Pass& draw) {
  nextElements_.clear();
  for (uint32_t array = 0; array < draw.arrays.size(); ++array) {
    arrays_.forEachWatched(draw.arrays[array].array, [&](uint32_t index, TextureId id) {
      const Record& record = *registry_.find(id);
      const bool blurred = magnifies_ && isBlurred(record);
      if (blurred || !record.resolution.isNative()) nextElements_.push_back({array, index, record.resolution, blurred});
    });
  }
  if (nextElements_ == elements_) return;
  std::swap(nextElements_, elements_);
  elementsVersion_ = newVersion();
}

void Inputs::describe(const Pass& draw, Decision& decision) {
  decision.textures.resize(draw.textures.size());
  decision.blurred.clear();
  for (uint32_t index = 0; index < draw.textures.size(); ++index) {
    const Record* record = registry_.find(draw.textures[index].texture);
    decision.textures[index] = record != nullptr ? record->resolution : Resolution();
    if (record != nullptr && magnifies_ && isBlurred(*record)) decision.blurred.push_back(index);
  }
  if (draw.arrays.empty()) {
    decision.elements.clear();
    decision.elementsVersion = 0;
    return;
  }
  if (!repeats(elementsListed_, draw)) listElements(draw);
  if (std::exchange(decision.elementsVersion, elementsVersion_) != elementsVersion_) decision.elements = elements_;
}

}  // namespace renderscale::policy

#include "runtime/policy/registry.hpp"

#include <bit>

namespace renderscale::policy {
namespace {

template <class T>
uint32_t takeSlot(std::vector<T>& slots, std::vector<uint32_t>& free) {
  if (free.empty()) {
    slots.emplace_back();
    return static_cast<uint32_t>(slots.size() - 1);
  }
  const uint32_t index = free.back();
  free.pop_back();
  return index;
}

/// Atlases are square or have powers of two as sides. Large screens are neither.
bool isAsLargeAsAnAtlas(Extent size) {
  const bool isRound =
      size.width == size.height || (std::has_single_bit(size.width) && std::has_single_bit(size.height));
  return isRound && uint64_t{size.width} * size.height >= uint64_t{2048} * 2048;
}

}  // namespace

uint64_t bytesAt(const TextureInfo& info, Extent host) {
  uint64_t texels = 0;
  for (uint32_t level = 0; level < info.levels; ++level) {
    texels += uint64_t{host.atLevel(level).width} * host.atLevel(level).height;
  }
  return texels * info.layers * info.samples * info.bytesPerTexel;
}

uint64_t addedBytesAt(const TextureInfo& info, Extent host) {
  const uint64_t native = bytesAt(info, info.size);
  return std::max(bytesAt(info, host), native) - native;
}

uint32_t Registry::add(FamilyIndex family, const Details& details) {
  const uint32_t index = takeSlot(records_, freeRecords_);
  records_[index] = {records_[index].generation + 1, family, 0, {details.info.size}};
  recordCount_ = static_cast<uint32_t>(records_.size());
  details_.resize(recordCount_);
  details_[index] = details;
  count(index, 1);
  return index;
}

FamilyIndex Registry::addFamily() { return takeSlot(families_, freeFamilies_); }

void Registry::count(uint32_t member, int change) {
  Family& family = families_[records_[member].family];
  if (details_[member].eligibility == Eligibility::Never) family.ineligible += static_cast<uint32_t>(change);
  if (details_[member].eligibility == Eligibility::Picture) family.pictures += static_cast<uint32_t>(change);
}

void Registry::enlist(std::vector<uint32_t>& list, uint32_t index) {
  details_[index].position = static_cast<uint32_t>(list.size());
  list.push_back(index);
}

void Registry::delist(std::vector<uint32_t>& list, uint32_t index) {
  details_[list.back()].position = details_[index].position;
  list[details_[index].position] = list.back();
  list.pop_back();
}

TextureId Registry::addImage(const TextureInfo& info, Eligibility eligibility) {
  const FamilyIndex family = addFamily();
  families_[family].awaitsRedraw = isAsLargeAsAnAtlas(info.size);
  const uint32_t index = add(family, {info, eligibility});
  details_[index].image = index;
  enlist(families_[family].images, index);
  return idOf(index);
}

TextureId Registry::addView(uint32_t parent, uint32_t level, const TextureInfo& info, Eligibility eligibility) {
  const FamilyIndex family = records_[parent].family;
  const uint32_t index = add(family, {info, eligibility, details_[parent].image, details_[parent].level + level});
  enlist(details_[imageOf(index)].views, index);
  updateView(index);
  return idOf(index);
}

void Registry::unsettle(FamilyIndex index) {
  if (!std::exchange(families_[index].hasSettled, false)) return;
  const auto stir = [&](uint32_t member) {
    if (std::exchange(records_[member].settledUntil, 0) == Record::kForGood) onStirred(member);
  };
  for (const uint32_t image : families_[index].images) {
    stir(image);
    std::ranges::for_each(details_[image].views, stir);
  }
}

std::vector<TextureId> Registry::liveIds() const {
  std::vector<TextureId> ids;
  for (uint32_t index = 0; index < recordCount_; ++index) {
    if (records_[index].generation % 2 == 1) ids.push_back(idOf(index));
  }
  return ids;
}

void Registry::spreadWritten(FamilyIndex index) {
  if (!families_[index].written) return;
  for (const uint32_t image : families_[index].images) details_[image].written = true;
}

bool Registry::makeView(uint32_t image, uint32_t parent, uint32_t level) {
  const uint32_t target = imageOf(parent);
  if (target == image) return false;
  unite(records_[parent].family, records_[image].family);
  handAliasesOn(image, target);
  releaseStorage(image);
  std::vector<uint32_t> moving = std::exchange(details_[image].views, {});
  moving.push_back(image);
  for (const uint32_t view : moving) {
    details_[view].image = target;
    details_[view].level += details_[parent].level + level;
    enlist(details_[target].views, view);
    updateView(view);
  }
  return true;
}

void Registry::remove(uint32_t index) {
  for (const uint32_t view : std::exchange(details_[index].views, {})) release(view);
  release(index);
  if (isView(index)) return delist(details_[imageOf(index)].views, index);
  releaseStorage(index);
  const FamilyIndex family = records_[index].family;
  if (!families_[family].images.empty()) return loosen(family);
  families_[family] = {};
  freeFamilies_.push_back(family);
}

void Registry::release(uint32_t index) {
  count(index, -1);
  ++records_[index].generation;
  records_[index].settledUntil = 0;
  freeRecords_.push_back(index);
}

void Registry::releaseStorage(uint32_t image) {
  delist(families_[records_[image].family].images, image);
  addedBytes_ -= addedBytesAt(info(image), hostSize(image));
}

void Registry::resize(uint32_t image, Extent host) {
  addedBytes_ += addedBytesAt(info(image), host) - addedBytesAt(info(image), hostSize(image));
  records_[image].resolution.host = host;
  for (const uint32_t view : details_[image].views) updateView(view);
}

void Registry::updateView(uint32_t view) {
  records_[view].resolution = records_[details_[view].image].resolution.atLevel(details_[view].level);
}

}  // namespace renderscale::policy

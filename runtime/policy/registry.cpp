#include "runtime/policy/registry.hpp"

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

/// All but the members.
void absorb(Family& family, const Family& other) {
  family.pictures += other.pictures;
  family.ineligible += other.ineligible;
  if (family.scale.isNative() && other.cause != Cause::NotDrawn) {
    family.scale = other.scale;
    family.cause = other.cause;
  }
  if (!family.override) family.override = other.override;
  keepLonger(family.gpuBan, other.gpuBan);
  keepLonger(family.cpuBan, other.cpuBan);
  keepLonger(family.inNativePass, other.inNativePass);
  family.limit.merge(other.limit);
  family.written = true;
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
  details_.resize(records_.size());
  details_[index] = details;
  if (details.eligibility == Eligibility::Never) ++families_[family].ineligible;
  if (details.eligibility == Eligibility::Picture) ++families_[family].pictures;
  return index;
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
  const FamilyIndex family = takeSlot(families_, freeFamilies_);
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

void Registry::unite(FamilyIndex into, FamilyIndex from) {
  if (into == from) return;
  unsettle(into);
  unsettle(from);
  absorb(families_[into], families_[from]);
  // The fewer images move, so that a family can grow one by one in linear time.
  if (families_[into].images.size() < families_[from].images.size()) {
    std::swap(families_[into].images, families_[from].images);
    std::swap(families_[into], families_[from]);
    std::swap(into, from);
  }
  for (const uint32_t image : families_[from].images) {
    enlist(families_[into].images, image);
    records_[image].family = into;
    for (const uint32_t view : details_[image].views) records_[view].family = into;
  }
  families_[from] = {};
  freeFamilies_.push_back(from);
}

void Registry::unsettle(FamilyIndex index) {
  if (std::exchange(families_[index].outdated, true)) return;  // then no member has been settled since
  for (const uint32_t image : families_[index].images) {
    records_[image].settledUntil = 0;
    for (const uint32_t view : details_[image].views) records_[view].settledUntil = 0;
  }
}

void Registry::spreadWritten(FamilyIndex index) {
  if (!families_[index].written) return;
  for (const uint32_t image : families_[index].images) details_[image].written = true;
}

bool Registry::makeView(uint32_t image, uint32_t parent, uint32_t level) {
  const uint32_t target = imageOf(parent);
  if (target == image) return false;
  unite(records_[parent].family, records_[image].family);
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
  if (!families_[family].images.empty()) return;
  families_[family] = {};
  freeFamilies_.push_back(family);
}

void Registry::release(uint32_t index) {
  Family& family = families_[records_[index].family];
  if (details_[index].eligibility == Eligibility::Never) --family.ineligible;
  if (details_[index].eligibility == Eligibility::Picture) --family.pictures;
  ++records_[index].generation;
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

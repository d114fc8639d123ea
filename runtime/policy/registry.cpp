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

template <class T>
void keepLonger(T& lease, const T& other) {
  if (other.until > lease.until) lease = other;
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

TextureId Registry::addImage(const TextureInfo& info, Eligibility eligibility) {
  const FamilyIndex family = takeSlot(families_, freeFamilies_);
  const uint32_t index = add(family, {info, eligibility});
  details_[index].image = index;
  families_[family].images.push_back(index);
  return idOf(index);
}

TextureId Registry::addView(uint32_t parent, uint32_t level, const TextureInfo& info, Eligibility eligibility) {
  const FamilyIndex family = records_[parent].family;
  const uint32_t index = add(family, {info, eligibility, details_[parent].image, details_[parent].level + level});
  families_[family].views.push_back(index);
  updateView(index);
  return idOf(index);
}

void Registry::unite(FamilyIndex into, FamilyIndex from) {
  if (into == from) return;
  Family& family = families_[into];
  const Family other = std::exchange(families_[from], {});
  freeFamilies_.push_back(from);
  for (const auto members : {&Family::images, &Family::views}) {
    for (const uint32_t index : other.*members) {
      records_[index].family = into;
      (family.*members).push_back(index);
    }
  }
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
  keepLonger(family.limit, other.limit);
  family.written = true;
  unsettle(into);
}

void Registry::unsettle(FamilyIndex index) {
  Family& family = families_[index];
  family.outdated = true;
  for (const uint32_t image : family.images) records_[image].settledUntil = 0;
  for (const uint32_t view : family.views) records_[view].settledUntil = 0;
}

void Registry::spreadWritten(FamilyIndex index) {
  if (!families_[index].written) return;
  for (const uint32_t image : families_[index].images) details_[image].written = true;
}

bool Registry::makeView(uint32_t image, uint32_t parent, uint32_t level) {
  const Details target = details_[parent];
  if (target.image == image) return false;
  unite(records_[parent].family, records_[image].family);
  releaseStorage(image);
  Family& family = families_[records_[image].family];
  family.views.push_back(image);
  for (const uint32_t view : family.views) {
    if (details_[view].image != image) continue;
    details_[view].image = target.image;
    details_[view].level += target.level + level;
    updateView(view);
  }
  return true;
}

void Registry::remove(uint32_t index) {
  const FamilyIndex familyIndex = records_[index].family;
  Family& family = families_[familyIndex];
  std::erase_if(family.views, [&](uint32_t view) {
    const bool goes = view == index || details_[view].image == index;
    if (goes) release(view);
    return goes;
  });
  if (isView(index)) return;
  releaseStorage(index);
  release(index);
  if (!family.images.empty()) return;
  family = {};
  freeFamilies_.push_back(familyIndex);
}

void Registry::release(uint32_t index) {
  Family& family = families_[records_[index].family];
  if (details_[index].eligibility == Eligibility::Never) --family.ineligible;
  if (details_[index].eligibility == Eligibility::Picture) --family.pictures;
  ++records_[index].generation;
  freeRecords_.push_back(index);
}

void Registry::releaseStorage(uint32_t image) {
  std::erase(families_[records_[image].family].images, image);
  addedBytes_ -= addedBytesAt(info(image), hostSize(image));
}

void Registry::resize(uint32_t image, Extent host) {
  addedBytes_ += addedBytesAt(info(image), host) - addedBytesAt(info(image), hostSize(image));
  records_[image].resolution.host = host;
  for (const uint32_t view : families_[records_[image].family].views) {
    if (details_[view].image == image) updateView(view);
  }
}

void Registry::updateView(uint32_t view) {
  records_[view].resolution = records_[details_[view].image].resolution.atLevel(details_[view].level);
}

}  // namespace renderscale::policy

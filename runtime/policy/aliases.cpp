// The part of the registry that joins families by aliases, and splits them again.
#include <numeric>

#include "runtime/policy/registry.hpp"

namespace renderscale::policy {
namespace {

uint64_t keyOf(TextureId id) { return uint64_t{id.index} << 32 | id.generation; }
TextureId idFrom(uint64_t key) { return {static_cast<uint32_t>(key >> 32), static_cast<uint32_t>(key)}; }

void absorb(History& history, const History& other) {
  if (history.scale.isNative() && other.why.cause != Cause::NotDrawn) {
    history.scale = other.scale;
    history.why = other.why;
  }
  if (!history.override) {
    history.override = other.override;
    history.overridden = other.overridden;
  }
  keepLonger(history.gpuBan, other.gpuBan);
  keepLonger(history.cpuBan, other.cpuBan);
  keepLonger(history.softBan, other.softBan);
  keepLonger(history.detailSeen, other.detailSeen);
  keepLonger(history.pin, other.pin);
  keepLonger(history.readInNativePass, other.readInNativePass);
  if (history.content == Content::Given) history.content = other.content;
  history.awaitsRedraw = (history.awaitsRedraw || other.awaitsRedraw) && history.scale.isNative();
  history.limit.merge(other.limit);
  history.written = true;
}

}  // namespace

Alias Registry::aliasOf(uint32_t a, uint32_t b) const {
  return std::minmax({keyOf(idOf(imageOf(a))), keyOf(idOf(imageOf(b)))});
}

void Registry::alias(uint32_t a, uint32_t b) {
  if (imageOf(a) == imageOf(b)) return;
  unite(records_[a].family, records_[b].family);
  families_[records_[a].family].aliases.insert(aliasOf(a, b));
}

bool Registry::unalias(uint32_t a, uint32_t b) {
  if (families_[records_[a].family].aliases.erase(aliasOf(a, b)) == 0) return false;
  loosen(records_[a].family);
  return true;
}

void Registry::handAliasesOn(uint32_t from, uint32_t to) {
  std::set<Alias>& aliases = families_[records_[from].family].aliases;
  std::vector<TextureId> others;
  std::erase_if(aliases, [&, key = keyOf(idOf(from))](const Alias& alias) {
    if (alias.first != key && alias.second != key) return false;
    others.push_back(idFrom(alias.first == key ? alias.second : alias.first));
    return true;
  });
  for (const TextureId other : others) {
    if (find(other) != nullptr && other.index != to) aliases.insert(aliasOf(other.index, to));
  }
}

void Registry::join(FamilyIndex family, uint32_t image) {
  const auto move = [&](uint32_t member) {
    count(member, -1);
    records_[member].family = family;
    count(member, 1);
  };
  enlist(families_[family].images, image);
  move(image);
  std::ranges::for_each(details_[image].views, move);
}

void Registry::unite(FamilyIndex into, FamilyIndex from) {
  if (into == from) return;
  outdate(into);
  outdate(from);
  absorb(families_[into], families_[from]);
  // Move the images of the smaller family, so that adding images one by one takes linear time.
  if (families_[into].images.size() < families_[from].images.size()) {
    std::swap<History>(families_[into], families_[from]);
    std::swap(into, from);
  }
  for (const uint32_t image : families_[from].images) join(into, image);
  families_[into].aliases.merge(families_[from].aliases);
  if (families_[from].isLoose) loosen(into);
  families_[from] = {};
  freeFamilies_.push_back(from);
}

void Registry::loosen(FamilyIndex index) {
  if (!std::exchange(families_[index].isLoose, true)) loose_.push_back(index);
}

void Registry::split(FamilyIndex index) {
  if (!std::exchange(families_[index].isLoose, false)) return;  // the family has been merged or destroyed since
  outdate(index);
  const std::vector<uint32_t> images = std::exchange(families_[index].images, {});
  std::set<Alias> aliases = std::exchange(families_[index].aliases, {});
  std::erase_if(aliases, [&](Alias alias) { return !find(idFrom(alias.first)) || !find(idFrom(alias.second)); });

  // Union-find over the positions in `images`. Each part is a tree whose root is its first position.
  std::vector<uint32_t> parents(images.size());
  std::iota(parents.begin(), parents.end(), 0U);
  const auto rootOf = [&](uint32_t image) {
    uint32_t position = details_[image].position;
    while (parents[position] != position) position = parents[position] = parents[parents[position]];
    return position;
  };
  for (const auto& [a, b] : aliases) {
    const auto [first, last] = std::minmax({rootOf(idFrom(a).index), rootOf(idFrom(b).index)});
    parents[last] = first;
  }

  const History history = families_[index];
  for (uint32_t position = 0; position < images.size(); ++position) {
    const uint32_t root = rootOf(images[position]);
    const FamilyIndex part = root == position && root != 0 ? addFamily() : records_[images[root]].family;
    if (root == position) {
      static_cast<History&>(families_[part]) = history;
      families_[part].override.reset();
      if (history.override) families_[part].pin = {};
    }
    if (idOf(images[position]) == history.overridden) families_[part].override = history.override;
    join(part, images[position]);
  }
  for (const Alias& alias : aliases) familyOf(idFrom(alias.first))->aliases.insert(alias);
}

}  // namespace renderscale::policy

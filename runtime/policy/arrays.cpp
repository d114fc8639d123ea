#include "runtime/policy/arrays.hpp"

namespace renderscale::policy {

Arrays::Arrays(Registry& registry) : registry_(registry) {
  registry.onStirred = [this](uint32_t texture) {
    if (texture < places_.size()) std::ranges::for_each(places_[texture], watch);
  };
}

ArrayId Arrays::create() { return arrays_.try_emplace(ArrayId{++created_}).first->first; }

bool Arrays::set(ArrayId id, uint32_t index, TextureId texture) {
  const auto found = arrays_.find(id);
  if (found == arrays_.end() || (texture && registry_.find(texture) == nullptr)) return false;
  const Place place{&found->second, index};
  Slot& slot = place.array->slots[index];
  unlink(slot);
  slot.texture = texture;
  place.array->hasNewTextures = true;
  if (!texture) return true;
  places_.resize(std::max<size_t>(places_.size(), texture.index + 1));
  slot.position = static_cast<uint32_t>(places_[texture.index].size());
  places_[texture.index].push_back(place);
  watch(place);
  return true;
}

bool Arrays::destroy(ArrayId id) {
  const auto found = arrays_.find(id);
  if (found == arrays_.end()) return false;
  for (const auto& [index, slot] : found->second.slots) unlink(slot);
  arrays_.erase(found);
  return true;
}

void Arrays::watch(Place place) {
  Slot& slot = place.array->slots[place.index];
  if (std::exchange(slot.isWatched, true)) return;
  place.array->watched.push_back({place.index, slot.texture});
  place.array->hasNewlyWatched = true;
}

void Arrays::unlink(const Slot& slot) {
  if (!slot.texture) return;
  std::vector<Place>& places = places_[slot.texture.index];
  places.back().array->slots[places.back().index].position = slot.position;
  places[slot.position] = places.back();
  places.pop_back();
}

void Arrays::tidy(Array& array) {
  if (std::exchange(array.hasNewTextures, false)) {
    for (Watched& element : array.watched) element.texture = array.slots[element.index].texture;
  }
  std::erase_if(array.watched, [&](const Watched& element) {
    const Record* record = registry_.find(element.texture);
    if (record != nullptr && record->settledUntil != Record::kForGood) return false;
    array.slots[element.index].isWatched = false;
    return true;
  });
  if (std::exchange(array.hasNewlyWatched, false)) std::ranges::sort(array.watched, {}, &Watched::index);
}

}  // namespace renderscale::policy

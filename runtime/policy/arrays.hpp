// Arrays of textures that last from pass to pass. Nearly all elements are native textures that no pass has written, and
// need no attention. So an array keeps a list of the others, which it "watches", and the registry tells it when a
// texture must join that list.
#pragma once

#include <unordered_map>

#include "runtime/policy/registry.hpp"

namespace renderscale::policy {

class Arrays {
public:
  explicit Arrays(Registry& registry);

  ArrayId create();
  bool set(ArrayId id, uint32_t index, TextureId texture);
  bool destroy(ArrayId id);
  [[nodiscard]] bool contains(ArrayId id) const { return arrays_.contains(id); }

  /// Visits the index and texture of each element that is not settled for good, in rising order.
  template <class Visit>
  void forEachWatched(ArrayId id, Visit visit) {
    const auto found = arrays_.find(id);
    if (found == arrays_.end()) return;
    tidy(found->second);
    for (const Watched& element : found->second.watched) visit(element.index, element.texture);
  }

private:
  struct Watched {
    uint32_t index;
    TextureId texture;
  };
  struct Slot {
    TextureId texture;
    uint32_t position = 0;  ///< its index in the texture's list in places_
    bool isWatched = false;
  };
  struct Array {
    std::unordered_map<uint32_t, Slot> slots;
    std::vector<Watched> watched;
    bool hasNewlyWatched = false;
    bool hasNewTextures = false;
  };
  struct Place {
    Array* array;
    uint32_t index;
  };

  static void watch(Place place);
  void unlink(const Slot& slot);
  void tidy(Array& array);

  Registry& registry_;
  std::unordered_map<ArrayId, Array> arrays_;
  std::vector<std::vector<Place>> places_;  ///< the elements that hold each texture, by TextureId::index
  uint64_t created_ = 0;
};

}  // namespace renderscale::policy

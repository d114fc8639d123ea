// Matches what a shader declares with what the host has bound.
#pragma once

#include <renderscale/policy.hpp>

namespace renderscale::policy {

class Bindings {
public:
  explicit Bindings(std::span<const BoundTexture> textures)
      : textures_(textures),
        bisects_(textures.size() > kFew && std::ranges::is_sorted(textures, {}, placeOf<BoundTexture>)) {}

  /// Visits the indices of the textures that the shader reaches through this variable.
  template <class Visit>
  void forEach(const Texture& declared, Visit visit) const {
    const uint64_t place = placeOf(declared);
    for (const BoundTexture& bound : bisects_ ? at(place) : textures_) {
      if (placeOf(bound) != place || (declared.count != 0 && bound.element >= declared.count)) continue;
      visit(static_cast<size_t>(&bound - textures_.data()));
    }
  }

  /// Visits the slot and the index of each texture that has an entry among the first `entries` of the shader's table.
  template <class Visit>
  void forEachSlot(const Report& shader, size_t entries, Visit visit) const {
    for (const Texture& declared : shader.textures) {
      if (!declared.slot) continue;
      forEach(declared, [&](size_t index) {
        const size_t slot = size_t{*declared.slot} + textures_[index].element;
        if (slot < entries) visit(slot, index);
      });
    }
  }

private:
  static constexpr size_t kFew = 16;

  template <class Placed>
  static uint64_t placeOf(const Placed& texture) {
    return uint64_t{texture.set} << 32 | texture.binding;
  }

  [[nodiscard]] std::span<const BoundTexture> at(uint64_t place) const {
    return {std::ranges::lower_bound(textures_, place, {}, placeOf<BoundTexture>),
            std::ranges::upper_bound(textures_, place, {}, placeOf<BoundTexture>)};
  }

  std::span<const BoundTexture> textures_;
  bool bisects_;
};

}  // namespace renderscale::policy

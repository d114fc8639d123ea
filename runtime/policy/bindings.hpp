// Matches the image variables that a shader declares with the textures that the caller has bound.
#pragma once

#include <cstring>

#include <renderscale/policy.hpp>

namespace renderscale::policy {

/// For values with no padding, which compare faster this way than member by member.
template <class T>
bool haveSameBytes(const T& a, const T& b) {
  return std::memcmp(&a, &b, sizeof(T)) == 0;  // NOLINT(bugprone-suspicious-memory-comparison): -0 may differ from 0
}

/// The set and binding of a variable, a bound texture or a bound array, as one number.
template <class Placed>
uint64_t placeOf(const Placed& placed) {
  return uint64_t{placed.binding} << 32 | placed.set;
}

inline bool reaches(const Texture& declared, const BoundTexture& bound) {
  return placeOf(declared) == placeOf(bound) && (declared.count == 0 || bound.element < declared.count);
}

class Bindings {
public:
  static constexpr size_t kFew = 16;

  explicit Bindings(std::span<const BoundTexture> textures)
      : textures_(textures),
        bisects_(textures.size() > kFew && std::ranges::is_sorted(textures, {}, orderOf<BoundTexture>)) {}

  /// Visits the indices of the textures that the shader reaches through this variable.
  template <class Visit>
  void forEach(const Texture& declared, Visit visit) const {
    for (const BoundTexture& bound : bisects_ ? at(orderOf(declared)) : textures_) {
      if (reaches(declared, bound)) visit(static_cast<size_t>(&bound - textures_.data()));
    }
  }

private:
  template <class Placed>
  static uint64_t orderOf(const Placed& texture) {
    return uint64_t{texture.set} << 32 | texture.binding;
  }

  [[nodiscard]] std::span<const BoundTexture> at(uint64_t order) const {
    return {std::ranges::lower_bound(textures_, order, {}, orderOf<BoundTexture>),
            std::ranges::upper_bound(textures_, order, {}, orderOf<BoundTexture>)};
  }

  std::span<const BoundTexture> textures_;
  bool bisects_;
};

}  // namespace renderscale::policy

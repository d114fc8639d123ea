// Matches what a shader declares with what the host has bound.
#pragma once

#include <renderscale/policy.hpp>

namespace renderscale::policy {

/// Visits the indices of the textures that the shader reaches through this variable.
template <class Visit>
void forEachBound(const Texture& declared, std::span<const BoundTexture> textures, Visit visit) {
  for (size_t index = 0; index < textures.size(); ++index) {
    const BoundTexture& bound = textures[index];
    if (bound.binding != declared.binding || bound.set != declared.set) continue;
    if (declared.count == 0 || bound.element < declared.count) visit(index);
  }
}

}  // namespace renderscale::policy

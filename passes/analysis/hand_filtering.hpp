// Finds the gathers whose texels the shader weights by a position inside the native texel, as shadow filters do.
// Given neighbouring host texels, those weights would draw a sawtooth.
#pragma once

#include "passes/analysis/textures.hpp"

namespace renderscale::passes {

/// For each image use, whether it is such a gather. In doubt it is: the native footprint is never wrong, only coarser.
Vector<bool> findHandFilteredGathers(const Shader& shader, const Textures& textures);

}  // namespace renderscale::passes

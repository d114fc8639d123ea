// Where Direct3D puts the members of a buffer. glslang puts them where Vulkan's rules do, which is often further on.
#pragma once

#include "translate/common/module.hpp"

namespace renderscale::translate {

/// Fills `declarations.offsets`, and gives the module the offsets that the source states with packoffset().
/// Returns a sentence for each other buffer that the module lays out differently from Direct3D.
std::vector<std::string> applyOffsets(Words& words, Declarations& declarations);

/// Makes GetDimensions() give the stride that a structured buffer has in Direct3D, for a module that becomes HLSL
/// again. It needs glslang's output before any optimizing, in which the stride is a constant that is stored right after
/// the length.
Words withDirect3dStrides(Words words);

}  // namespace renderscale::translate

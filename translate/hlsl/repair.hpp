// glslang gives some HLSL the meaning that the same words have in GLSL. Here the SPIR-V gets Direct3D's meaning.
#pragma once

#include "translate/common/module.hpp"

namespace renderscale::translate {

/// Takes glslang's output before any optimizer has worked out constants by the wrong rules.
/// See Respelled for `marksProducts`.
Words repairHlsl(const Words& words, bool marksProducts);

/// Vulkan leaves a remainder undefined if an operand is negative, so this writes a % b as a - a / b * b.
/// It comes after patching, because the patcher recognises patterns by their remainders.
Words withDefinedRemainders(const Words& words);

}  // namespace renderscale::translate

#pragma once

#include "translate/common/module.hpp"
#include "translate/common/tokens.hpp"

namespace renderscale::translate {

/// What glslang accepts in this HLSL but can't put into SPIR-V as the source means it, as a sentence. Empty if all is
/// kept.
std::string hlslLoss(const Module& module, const Tokens& tokens, bool staysHlsl);

}  // namespace renderscale::translate

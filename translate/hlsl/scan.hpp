#pragma once

#include "translate/common/declarations.hpp"
#include "translate/common/tokens.hpp"

namespace renderscale::translate {

/// Reads the declarations of preprocessed HLSL, and skips the bodies of functions. It never fails: judging the source
/// is glslang's job.
Declarations scanDeclarations(std::string_view text, const Tokens& tokens, const std::string& entryPoint);

/// Whether an SV_Position is declared with too few components to have a w.
bool hasShortPosition(const Tokens& tokens);

}  // namespace renderscale::translate

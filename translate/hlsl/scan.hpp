#pragma once

#include "translate/common/declarations.hpp"
#include "translate/common/tokens.hpp"

namespace renderscale::translate {

/// Reads the declarations of preprocessed HLSL, and skips the bodies of functions. It never fails: judging the source
/// is glslang's job.
Declarations scanDeclarations(std::string_view text, const Tokens& tokens, const std::string& entryPoint);

/// The first of the members, or of theirs, that is a texture, a sampler or a buffer, or null.
const Declaration* resourceAmong(const Declarations& source, const std::vector<Declaration>& members);

}  // namespace renderscale::translate

// What SPIRV-Tools does for us. Failures throw.
#pragma once

#include <renderscale/translate.hpp>

#include "translate/common/module.hpp"

namespace renderscale::translate {

/// The module gets the version that a disassembler's header comment gives, or else the environment's.
Words assemble(const std::string& text, const TranslateOptions& conversion);
std::string disassemble(const Words& words);
/// HLSL may keep textures in variables and structs, which SPIR-V forbids. This optimizes until those are gone.
Words legalize(const Words& words);
Words optimize(const Words& words, const TranslateOptions& conversion);
/// `what` names the module in the message.
void validate(const Words& words, Environment environment, const std::string& what);

}  // namespace renderscale::translate

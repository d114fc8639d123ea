#pragma once

#include <renderscale/translate.hpp>

#include "translate/common/module.hpp"

namespace renderscale::translate {

/// GLSL or HLSL to SPIR-V, by glslang.
Module compile(const std::string& text, const TranslateOptions& conversion);

/// Why glslang refuses this GLSL or ESSL. Empty if it doesn't.
std::string firstGlslError(const std::string& text, Stage stage, Environment environment);

}  // namespace renderscale::translate

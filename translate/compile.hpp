#pragma once

#include <renderscale/translate.hpp>

#include "translate/common/module.hpp"

namespace renderscale::translate {

/// GLSL or HLSL to SPIR-V, by glslang.
Module compile(const std::string& text, const TranslateOptions& conversion);

}  // namespace renderscale::translate

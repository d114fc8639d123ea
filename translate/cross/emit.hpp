// SPIR-V to source, by SPIRV-Cross. Its headers clash with glslang's, so they stay inside this folder.
#pragma once

#include <renderscale/translate.hpp>

#include "translate/module.hpp"

namespace renderscale::translate {

struct Source {
  std::string text;
  std::optional<Target> target;
};

Source emitGlsl(const Module& module, const TranslateOptions& conversion);
Source emitHlsl(const Module& module, const TranslateOptions& conversion);
Source emitMsl(const Module& module, const TranslateOptions& conversion);

/// Whether the output's language and version can ask a texture about its mip levels without an extension.
bool hasLevelQueries(const Module& module, const TranslateOptions& conversion);

/// Whether the output is GLSL or SPIR-V for OpenGL.
bool isForOpenGl(const TranslateOptions& conversion);

}  // namespace renderscale::translate

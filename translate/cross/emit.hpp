// SPIR-V to source, by SPIRV-Cross. Its headers clash with glslang's, so they stay inside this folder.
#pragma once

#include <renderscale/translate.hpp>

#include "translate/common/module.hpp"

namespace renderscale::translate {

struct Source {
  std::string text;
  std::optional<Target> target;
};

Source emitGlsl(const Module& module, const TranslateOptions& conversion);
Source emitHlsl(const Module& module, const TranslateOptions& conversion);
Source emitMsl(const Module& module, const TranslateOptions& conversion);

/// What the output's language and version can do without an extension.
struct Abilities {
  bool levelQueries = true;
  bool sizeQueries = true;
  bool rounding = true;
  bool derivatives = true;
  bool isEs = false;
};
Abilities abilitiesOf(const Module& module, const TranslateOptions& conversion);

/// Whether the output is GLSL or SPIR-V for OpenGL.
bool isForOpenGl(const TranslateOptions& conversion);

}  // namespace renderscale::translate

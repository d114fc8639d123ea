// SPIR-V to source, by SPIRV-Cross. Its headers clash with glslang's, so they stay inside this folder.
#pragma once

#include <renderscale/translate.hpp>

#include "translate/common/module.hpp"

namespace renderscale::translate {

struct Source {
  std::string text;
  std::optional<Target> target;
  std::string warning{};  ///< a sentence, or nothing
  /// Set if the GLSL must be compiled again as a check, because its version may lack something that the module uses.
  /// SPIRV-Cross doesn't always notice that.
  std::optional<Stage> stageToCheck{};
};

/// A source that is copied needs no new text, but the emulator still wants to know where the resources are.
enum class Wanted : uint8_t { Text, OnlyTarget };

Source emitGlsl(const Module& module, const TranslateOptions& conversion, Wanted wanted);
Source emitHlsl(const Module& module, const TranslateOptions& conversion, Wanted wanted);
Source emitMsl(const Module& module, const TranslateOptions& conversion);

/// What the output's language and version can do without an extension.
struct Abilities {
  bool levelQueries = true;
  bool sizeQueries = true;
  bool rounding = true;
  bool derivatives = true;
  bool position = true;  ///< false where reading SV_Position would change the signature that the source has
  bool isEs = false;
};
Abilities abilitiesOf(const Module& module, const TranslateOptions& conversion);

/// Whether the output is GLSL or SPIR-V for OpenGL.
bool isForOpenGl(const TranslateOptions& conversion);

}  // namespace renderscale::translate

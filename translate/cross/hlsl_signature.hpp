// Direct3D links one stage's outputs to the next stage's inputs by their order as well as by their semantics, so HLSL
// that is written as HLSL again must keep its entry point's parameters exactly, the unused ones too.
#pragma once

#include "translate/common/module.hpp"

namespace renderscale::translate {

/// A member of the struct that SPIRV-Cross makes of a stage's inputs, or of its outputs.
struct StageMember {
  std::string name;  ///< "gl_FragCoord"
  std::string path;  ///< what glslang called it: "input.position", or "@entryPointOutput.color" for a result
  bool isInput = false;
  uint32_t unrolledRows = 0;  ///< SPIRV-Cross splits a matrix that is a vertex input into name_0, name_1...
};

struct SignedText {
  std::string text;
  bool addedPosition = false;  ///< whether the patch needs an SV_Position that the source didn't take
};

/// Whether one of the entry point's inputs is SV_Position.
bool takesPosition(const Declarations& source);

/// Gives the entry point in SPIRV-Cross's text the source's parameters and result, with their structs.
SignedText withOriginalSignature(std::string text, const Declarations& source, const std::vector<StageMember>& members);

}  // namespace renderscale::translate

#pragma once

#include <string>

namespace renderscale::translate {

/// Corrects the calls that SPIRV-Cross writes in HLSL with another meaning than they have in the module.
std::string withCorrectCalls(std::string text);

}  // namespace renderscale::translate

#pragma once

#include <string>

namespace renderscale::translate {

/// glslang's log in the form that compilers use. `file` is blamed for whatever has no place of its own.
std::string diagnostics(const std::string& log, const std::string& file);

}  // namespace renderscale::translate

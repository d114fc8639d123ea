#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <renderscale/report.hpp>

#include "translate/common/declarations.hpp"

namespace renderscale::translate {

using Words = std::vector<uint32_t>;

inline std::string_view bytesOf(const Words& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

/// A shader on its way from one language to another.
struct Module {
  Words words;
  /// SPIR-V needs a location or a binding for everything, so glslang makes up those that OpenGL source leaves out. GLSL
  /// output must not show the made-up ones, since OpenGL matches such variables by name. This is the unpatched module
  /// with only those that the source gave. It is empty unless the source is GLSL for OpenGL.
  Words asWritten{};
  std::optional<Declarations> declarations{};  ///< for HLSL source
  /// Something in the source that SPIR-V can't hold, as a sentence. The source can then only be copied.
  std::string loss{};
  std::optional<Table> table{};  ///< once patched
  std::vector<std::string> includes{};
  std::string warnings{};
};

}  // namespace renderscale::translate

// What an HLSL source declares and SPIR-V has no place for. An emulator on Direct3D relies on all of it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace renderscale::translate {

/// `register(t3, space1)` is {'t', 3, 1}.
struct Register {
  char kind = 0;
  uint32_t index = 0;
  uint32_t space = 0;
};

/// A variable, a member, a parameter or a cbuffer. The examples are for `centroid float2 uv[2] : TEXCOORD3`.
struct Declaration {
  std::string modifiers{};  ///< "centroid ", with any attributes
  std::string type{};       ///< "float2"; for a buffer, "cbuffer" or "tbuffer"
  std::string arguments{};  ///< of a template, such as "<unorm float4>"
  std::string name{};       ///< "uv"
  std::string lengths{};    ///< "[2]"
  std::string semantic{};   ///< "TEXCOORD3"
  std::string initializer{};
  std::optional<Register> slot{};
  std::optional<uint32_t> offset{};    ///< in bytes, where packoffset() or register(c#) gives one
  std::vector<Declaration> members{};  ///< a buffer's members, or a function's parameters

  [[nodiscard]] bool is(const std::string& modifier) const {
    return (' ' + modifiers).find(' ' + modifier + ' ') != std::string::npos;
  }
};

/// glslang's name for the buffer that holds the uniforms outside any cbuffer. Direct3D calls it $Globals.
inline constexpr const char* kGlobalsBlock = "$Global";

struct Declarations {
  std::vector<Declaration> globals;  ///< resources, buffers and uniforms, in their order
  std::map<std::string, std::vector<Declaration>> structs;
  Declaration entryPoint;
  std::string matrixPragma;  ///< the `#pragma pack_matrix` that holds at the entry point
  /// For each constant buffer, by name: where Direct3D puts each member.
  std::map<std::string, std::vector<uint32_t>> offsets;

  [[nodiscard]] const Declaration* global(const std::string& name) const {
    for (const Declaration& declaration : globals)
      if (declaration.name == name) return &declaration;
    return nullptr;
  }

  /// Null if the source has no such member in the buffer of that name.
  [[nodiscard]] const Declaration* member(const std::string& block, const std::string& name) const {
    if (block == kGlobalsBlock) return global(name);
    for (const Declaration& buffer : globals) {
      if (buffer.name != block) continue;
      for (const Declaration& declaration : buffer.members)
        if (declaration.name == name) return &declaration;
    }
    return nullptr;
  }
};

}  // namespace renderscale::translate

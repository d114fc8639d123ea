#include "translate/hlsl/loss.hpp"

#include <set>

#include "translate/common/instructions.hpp"

namespace renderscale::translate {
namespace {

/// The first texture, sampler or buffer among the members, also inside nested structs. Null if there is none.
const Declaration* resourceAmong(const Declarations& source, const std::vector<Declaration>& members) {
  for (const Declaration& member : members) {
    if (const auto inner = source.structs.find(member.type); inner != source.structs.end()) {
      if (const Declaration* found = resourceAmong(source, inner->second)) return found;
      continue;
    }
    for (const char* start : {"Texture", "RWTexture", "Sampler", "sampler"})
      if (member.type.starts_with(start)) return &member;
    if (member.type.ends_with("Buffer")) return &member;
  }
  return nullptr;
}

/// glslang writes an int2x2 or a float1x3 although SPIR-V has no such types.
bool hasImpossibleMatrix(const Words& words) {
  std::set<uint32_t> floats;
  std::set<uint32_t> columns;
  bool found = false;
  forEachInstruction(words, [&](spv::Op opcode, Operands operands) {
    if (opcode == spv::OpTypeFloat) floats.insert(operands[0]);
    if (opcode == spv::OpTypeVector && floats.contains(operands[1]) && operands[2] > 1) columns.insert(operands[0]);
    found |= opcode == spv::OpTypeMatrix && (!columns.contains(operands[1]) || operands[2] < 2);
  });
  return found;
}

/// The first call such as tex2D(), unless the source defines that function itself.
std::string_view legacySampling(const Tokens& tokens) {
  for (size_t at = 1; at + 1 < tokens.size(); ++at) {
    if (tokens[at + 1] != "(") continue;
    for (const char* start : {"tex1D", "tex2D", "tex3D", "texCUBE"})
      if (tokens[at].starts_with(start)) return isWord(tokens[at - 1]) && tokens[at - 1] != "return" ? "" : tokens[at];
  }
  return {};
}

/// Whether some register is given as `c2[-1]` or `c[1 + 1]`, and not as `c1` or `c0[1]`.
bool computesRegister(const Tokens& tokens) {
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (tokens[at] != "register" || tokens[at + 1] != "(") continue;
    for (size_t end = closingBracket(tokens, at + 1); at + 2 < end; ++at) {
      if (tokens[at] == "[" && (tokens[at + 2] != "]" || tokens[at + 1] != std::to_string(numberIn(tokens[at + 1]))))
        return true;
    }
  }
  return false;
}

}  // namespace

std::string hlslLoss(const Module& module, const Tokens& tokens, bool staysHlsl) {
  const Declarations& source = *module.declarations;
  for (const Declaration& global : source.globals) {
    if (staysHlsl && global.type.ends_with("buffer") && source.global(global.name) != &global)
      return "two buffers are called '" + global.name + "'; rename one";
    if (staysHlsl && global.type.starts_with("SubpassInput"))
      return "SPIRV-Cross would make a texture of the subpass input '" + global.name + "'";
    // glslang takes apart a struct that holds a resource, which moves the uniforms that the emulator fills.
    const bool isStruct = staysHlsl && source.structs.contains(global.type);
    if (const Declaration* inner = resourceAmong(source, isStruct ? source.structs.at(global.type) : global.members))
      return "can't keep '" + inner->name + "' inside '" + global.name + "'; declare it on its own";
  }
  if (const std::string_view call = legacySampling(tokens); !call.empty())
    return "can't translate Direct3D 9's " + std::string(call) + "(); use a texture's Sample()";
  if (computesRegister(tokens))
    return "can't work out an expression in register(); write one number, as in register(c2)";
  if (!staysHlsl && hasImpossibleMatrix(module.words))
    return "SPIR-V has no matrices of integers or of booleans, and none with only one row or column";
  return {};
}

}  // namespace renderscale::translate

#include "tools/verify/linking.hpp"

#include <cstring>
#include <sstream>

#include <renderscale/translate.hpp>

#include "tools/verify/obstacle.hpp"
#include "translate/common/instructions.hpp"

namespace renderscale::verify {
namespace {

using namespace translate;

/// The first of two locations in a row that the shader's own inputs leave free, for gl_FragCoord and gl_PointCoord.
uint32_t spareLocation(const Interface& interface) {
  uint32_t location = 0;
  while (std::ranges::any_of(interface.inputs, [&](const Varying& input) {
    const uint32_t last = input.location + (input.bits * input.length > 128 ? 1 : 0);
    return last >= location && input.location <= location + 1;
  }))
    ++location;
  return location;
}

std::string valueOf(const Varying& input) {
  if (input.scalar != Scalar::Float) return "others.y";
  return input.flat ? "others.x" : "smoothly." + std::string("xyzw").substr(input.component, input.length);
}

struct Decoration {
  uint32_t target;
  uint32_t& kind;
  uint32_t& value;
};

/// Each OpDecorate that carries exactly one value, such as `Location 2`. Changing the results changes `words`.
std::vector<Decoration> decorationsIn(Words& words) {
  std::vector<Decoration> found;
  forEachInstruction(words, [&](spv::Op opcode, std::span<uint32_t> operands) {
    if (opcode == spv::OpDecorate && operands.size() == 3) found.push_back({operands[0], operands[1], operands[2]});
  });
  return found;
}

Words withoutFlushToZero(const Words& words) {
  Words result(words.begin(), words.begin() + kHeaderWords);
  forEachInstruction(words, [&](spv::Op opcode, Operands operands) {
    const bool asks = (opcode == spv::OpCapability && operands[0] == spv::CapabilityDenormFlushToZero) ||
                      (opcode == spv::OpExecutionMode && operands[1] == spv::ExecutionModeDenormFlushToZero);
    if (!asks) append(result, opcode, operands);
  });
  return result;
}

bool makeInput(Words& words, spv::BuiltIn builtIn, uint32_t location) {
  bool found = false;
  for (const Decoration& decoration : decorationsIn(words)) {
    if (decoration.kind != spv::DecorationBuiltIn || decoration.value != builtIn) continue;
    decoration.kind = spv::DecorationLocation;
    decoration.value = location;
    found = true;
  }
  return found;
}

}  // namespace

Words vertexShaderFor(const Interface& interface) {
  const uint32_t spare = spareLocation(interface);
  std::ostringstream head;
  std::ostringstream body;
  head << "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
          "layout(location = 0) in vec4 position; layout(location = 1) in vec4 smoothly;\n"
          "layout(location = 2) in vec4 others; layout(location = 3) in vec4 nativeFragCoord;\n"
       << "layout(location = " << spare << ") out vec4 fragCoord;\n"
       << "layout(location = " << spare + 1 << ") out vec2 pointCoord;\n";
  body << "void main() { gl_Position = position; fragCoord = nativeFragCoord; pointCoord = others.zw;\n";
  head << interface.inputDeclarations;
  for (const Varying& input : interface.inputs)
    body << input.name << " = " << input.glslType() << '(' << valueOf(input) << ");\n";

  // Most shaders of a folder have the same few sets of inputs.
  static std::map<std::string, Words> compiled;
  const std::string source = head.str() + body.str() + '}';
  Words& words = compiled[source];
  if (!words.empty()) return words;
  try {
    const TranslateOptions options{.input = {.language = Language::Glsl, .stage = Stage::Vertex},
                                   .patch = std::nullopt};
    const std::string bytes = Translator().translate(source, options).bytes;
    words.resize(bytes.size() / sizeof(uint32_t));
    std::memcpy(words.data(), bytes.data(), bytes.size());
  } catch (const TranslateError&) {
    throw Unrunnable("no vertex shader can feed its inputs, as happens when they share a location");
  }
  return words;
}

Words madeRunnable(const Words& given, const Interface& interface) {
  Words words = withoutFlushToZero(given);
  makeInput(words, spv::BuiltInPointCoord, spareLocation(interface) + 1);
  const std::vector<Decoration> decorations = decorationsIn(words);
  for (const Decoration& index : decorations) {
    if (index.kind != spv::DecorationIndex || index.value != 1) continue;
    index.value = 0;
    for (const Decoration& location : decorations)
      if (location.target == index.target && location.kind == spv::DecorationLocation) location.value = 1;
  }
  return words;
}

std::optional<Words> withFreeFragCoord(Words words, const Interface& interface) {
  if (!makeInput(words, spv::BuiltInFragCoord, spareLocation(interface))) return std::nullopt;
  return words;
}

}  // namespace renderscale::verify

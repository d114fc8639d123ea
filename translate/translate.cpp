#include <algorithm>
#include <cstring>

#include <renderscale/translate.hpp>

#include "translate/c_array.hpp"
#include "translate/common/instructions.hpp"
#include "translate/common/source_text.hpp"
#include "translate/compile.hpp"
#include "translate/cross/emit.hpp"
#include "translate/cross/table_binding.hpp"
#include "translate/hlsl/repair.hpp"
#include "translate/hlsl/shader_model.hpp"
#include "translate/large_stack.hpp"
#include "translate/spirv_tools.hpp"

namespace renderscale {
namespace translate {
namespace {

constexpr uint32_t kMagic = spv::MagicNumber;

constexpr uint32_t swapBytes(uint32_t word) {
  return word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

Words binaryWords(std::string_view bytes) {
  Words words(bytes.size() / sizeof(uint32_t));
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
  if (words.empty() || (words[0] != kMagic && words[0] != swapBytes(kMagic)))
    throw std::runtime_error("not SPIR-V: the magic number is missing at word 0; if it is source, pass --from");
  if (words.size() < kHeaderWords || bytes.size() % sizeof(uint32_t) != 0)
    throw std::runtime_error("truncated at word " + std::to_string(words.size()));
  return words;
}

/// The patcher checks this and more. When it doesn't run, a broken module could otherwise be written out unnoticed.
void checkLengths(const Words& words) {
  for (size_t at = kHeaderWords; at < words.size(); at += words[at] >> 16) {
    if (words[at] >> 16 == 0 || words[at] >> 16 > words.size() - at)
      throw std::runtime_error("truncated or broken at word " + std::to_string(at));
  }
}

Module read(std::string_view source, const TranslateOptions& conversion) {
  const Language language = conversion.input.language;
  if (source.size() > maxInputBytes(language)) throw std::runtime_error(tooLarge(maxInputBytes(language)));
  if (source.empty()) throw std::runtime_error("the file is empty");
  switch (language) {
    case Language::Spirv: return {binaryWords(source)};
    case Language::Assembly: return {assemble(sourceText(source), conversion)};
    case Language::Glsl:
    case Language::Hlsl: {
      Module module;
      runWithStack(depthOf(source), [&] { module = compile(sourceText(source), conversion); });
      return module;
    }
    case Language::CArray:
    case Language::OpenGlGlsl:
    case Language::Essl:
    case Language::Msl: break;
  }
  throw std::runtime_error("can't read the language '" + std::string(name(language)) + "', only write it");
}

Patched patchOrThrow(Patcher& patcher, const Words& words, const Options& options) {
  const Result result = patcher.patch(words, options);
  if (!result) throw std::runtime_error(result.error().message);
  return *result;
}

/// The rewrites that would add something that the output's language lacks.
Flags<Feature> unwritable(const Abilities& abilities) {
  Flags<Feature> features;
  if (!abilities.sizeQueries) features |= Feature::TexelCopy;
  if (!abilities.rounding) features |= Feature::ScreenEdge;
  if (!abilities.derivatives) features |= Feature::PixelCentre;
  return features;
}

bool hasFragCoord(std::span<const uint32_t> words) {
  bool found = false;
  forEachInstruction(words, [&](spv::Op opcode, Operands operands) {
    found |= opcode == spv::OpDecorate && operands[1] == spv::DecorationBuiltIn && operands[2] == spv::BuiltInFragCoord;
  });
  return found;
}

Report patch(Patcher& patcher, Module& module, const TranslateOptions& conversion) {
  Options options = *conversion.patch;
  // Patch first, and only then ask what the output's language lacks: that uses SPIRV-Cross, which can crash on a module
  // that the patcher would refuse. Few shaders then have to be patched again.
  std::optional<Patched> result = patchOrThrow(patcher, module.words, options);
  if (!result->report.changed) return result->report;
  Abilities abilities = abilitiesOf(module, conversion);
  const Flags<Feature> applied = result->report.features;
  if (!abilities.position && hasFragCoord(result->words)) {
    // The patch would add SV_Position and so change the signature. Pretending that the output lacks these three
    // abilities leaves out the rewrites that read the position only to refine the picture.
    abilities.sizeQueries = abilities.derivatives = abilities.levelQueries = false;
    module.warnings += warningLine(conversion.input.path,
                                   "the patch leaves out what needs SV_Position, which the entry point doesn't take");
  }
  if (applied.hasAny(unwritable(abilities)) || (applied.has(Feature::SampleOffset) && !abilities.levelQueries)) {
    options.disabled |= unwritable(abilities);
    options.levelQueries &= abilities.levelQueries;
    result.emplace(patchOrThrow(patcher, module.words, options));
    if (!result->report.changed) return result->report;
  }

  Report report = result->report;
  module.words.assign(result->words.begin(), result->words.end());
  if (report.table && isForOpenGl(conversion) && std::holds_alternative<DefaultTable>(options.table)) {
    const bool isGuaranteed = moveTableForOpenGl(module.words, *report.table, abilities.isEs);
    if (!isGuaranteed)
      module.warnings += warningLine(conversion.input.path, "the table's binding is past those that OpenGL guarantees");
  }
  module.table = report.table;
  return report;
}

Source write(const Module& module, const TranslateOptions& conversion, Wanted wanted) {
  const Words& words = module.words;
  switch (conversion.output.language) {
    case Language::Spirv: return {std::string(bytesOf(words)), {}};
    case Language::Assembly: return {disassemble(words), {}};
    case Language::CArray: return {cArray(words, conversion.output.arrayName), {}};
    case Language::Glsl:
    case Language::OpenGlGlsl:
    case Language::Essl: return emitGlsl(module, conversion, wanted);
    case Language::Hlsl: return emitHlsl(module, conversion, wanted);
    case Language::Msl: return emitMsl(module, conversion);
  }
  return {};
}

/// Whether GLSL output would be for the source's API, in the source's dialect and version.
bool keepsDialect(const Module& module, const TranslateOptions& conversion) {
  const OutputOptions& output = conversion.output;
  bool keeps = false;
  forEachInstruction(module.words, [&](spv::Op opcode, Operands operands) {
    if (opcode != spv::OpSource) return;
    const bool isEs = operands[0] == spv::SourceLanguageESSL;
    const bool isOwnName = conversion.environment == Environment::OpenGl &&
                           output.language == (isEs ? Language::Essl : Language::OpenGlGlsl);
    keeps |= (output.language == Language::Glsl || isOwnName) &&
             (isEs ? output.esslVersion : output.glslVersion).value_or(operands[1]) == operands[1];
  });
  return keeps;
}

/// For a shader that needs no patch: whether its source, as it stands, is the output that was asked for.
bool mayCopy(std::string_view source, const Module& module, const TranslateOptions& conversion) {
  const InputOptions& input = conversion.input;
  const OutputOptions& output = conversion.output;
  if (conversion.optimization != Optimization::None || !input.defines.empty()) return false;
  switch (input.language) {
    case Language::Assembly: return output.language == Language::Assembly;
    case Language::Glsl: return !input.autoBind && keepsDialect(module, conversion);
    case Language::Hlsl:
      // HLSL doesn't state its shader model. So we take it to fit, unless the user asked for an old one that it
      // exceeds.
      return output.language == Language::Hlsl &&
             (output.shaderModel >= OutputOptions{}.shaderModel || modelNeededBy(source).model <= output.shaderModel);
    default: return false;
  }
}

void checkVersion(const Source& output, const TranslateOptions& conversion) {
  if (!output.stageToCheck) return;
  const Environment environment = isForOpenGl(conversion) ? Environment::OpenGl : Environment::Vulkan13;
  const std::string error = firstGlslError(output.text, *output.stageToCheck, environment);
  // A driver may have an extension that glslang doesn't, or have it in an earlier version.
  if (!error.empty() && !contains(error, "extension not supported") && !contains(error, "ARB' : undeclared"))
    throw std::runtime_error("can't be written as " + output.text.substr(0, output.text.find('\n')) + ": " + error);
}

Source writeAnew(Module& module, const TranslateOptions& conversion) {
  if (!module.loss.empty()) throw std::runtime_error(module.loss);
  if (module.declarations && isSpirv(conversion.output.language)) module.words = withDefinedRemainders(module.words);
  if (conversion.optimization != Optimization::None) module.words = optimize(module.words, conversion);
  if (conversion.validate) validate(module.words, conversion.environment, "the output");
  Source output = write(module, conversion, Wanted::Text);
  checkVersion(output, conversion);
  return output;
}

Translation convert(Patcher& patcher, std::string_view source, const TranslateOptions& conversion) {
  Module module = read(source, conversion);
  const bool onlyPatched = conversion.patch && conversion.output.language == Language::Spirv &&
                           conversion.optimization == Optimization::None && !conversion.validate &&
                           !isForOpenGl(conversion);
  // The patcher takes either byte order, and returns a module that needs nothing just as it came.
  if (module.words[0] != kMagic && !onlyPatched) std::ranges::transform(module.words, module.words.begin(), swapBytes);
  if (!conversion.patch) checkLengths(module.words);
  if (conversion.validate) validate(module.words, conversion.environment, "the shader");

  std::optional<Report> report;
  if (conversion.patch) report = patch(patcher, module, conversion);
  Source output;
  if (!(report && report->changed) && mayCopy(source, module, conversion)) {
    output = write(module, conversion, Wanted::OnlyTarget);
    output.text = source;
  } else {
    const Depth depth = isSpirv(conversion.output.language) && conversion.optimization == Optimization::None
                            ? Depth::Shallow
                            : depthOf(module.words);
    runWithStack(depth, [&] { output = writeAnew(module, conversion); });
  }
  if (!output.warning.empty()) module.warnings += warningLine(conversion.input.path, output.warning);
  return {std::move(output.text), std::move(report), std::move(output.target), std::move(module.includes),
          std::move(module.warnings)};
}

}  // namespace
}  // namespace translate

size_t maxInputBytes(Language language) {
  return language == Language::Spirv || language == Language::Assembly ? kMaxModuleBytes : kMaxSourceBytes;
}

Translation Translator::translate(std::string_view source, const TranslateOptions& conversion) try {
  return translate::convert(patcher_, source, conversion);
} catch (const TranslateError&) {
  throw;
} catch (const std::exception& error) {
  throw TranslateError(conversion.input.path + ": error: " + error.what() + '\n');
}

}  // namespace renderscale

#include <algorithm>
#include <cstring>

#include <renderscale/translate.hpp>

#include "translate/c_array.hpp"
#include "translate/common/source_text.hpp"
#include "translate/compile.hpp"
#include "translate/cross/emit.hpp"
#include "translate/cross/table_binding.hpp"
#include "translate/spirv_tools.hpp"

namespace renderscale {
namespace translate {
namespace {

constexpr uint32_t kMagic = 0x07230203;
constexpr size_t kHeaderWords = 5;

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

/// The patcher checks this and more, but without it nothing may read the module before it is written again.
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
    case Language::Hlsl: return compile(sourceText(source), conversion);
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

Report patch(Patcher& patcher, Module& module, const TranslateOptions& conversion) {
  Options options = *conversion.patch;
  // SPIRV-Cross may see only what the patcher has checked, and most modules need no second try.
  std::optional<Patched> result = patchOrThrow(patcher, module.words, options);
  if (!result->report.changed) return result->report;
  const Abilities abilities = abilitiesOf(module, conversion);
  const Flags<Feature> applied = result->report.features;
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
      module.warnings +=
          conversion.input.path + ": warning: the table's binding is past those that OpenGL guarantees\n";
  }
  module.table = report.table;
  return report;
}

Source write(const Module& module, const TranslateOptions& conversion) {
  const Words& words = module.words;
  switch (conversion.output.language) {
    case Language::Spirv: return {std::string(bytesOf(words)), {}};
    case Language::Assembly: return {disassemble(words), {}};
    case Language::CArray: return {cArray(words, conversion.output.arrayName), {}};
    case Language::Glsl:
    case Language::OpenGlGlsl:
    case Language::Essl: return emitGlsl(module, conversion);
    case Language::Hlsl: return emitHlsl(module, conversion);
    case Language::Msl: return emitMsl(module, conversion);
  }
  return {};
}

}  // namespace
}  // namespace translate

size_t maxInputBytes(Language language) {
  return language == Language::Spirv || language == Language::Assembly ? kMaxModuleBytes : kMaxSourceBytes;
}

Translation Translator::translate(std::string_view source, const TranslateOptions& conversion) try {
  using namespace translate;
  Module module = read(source, conversion);
  const bool onlyPatched = conversion.patch && conversion.output.language == Language::Spirv &&
                           conversion.optimization == Optimization::None && !conversion.validate &&
                           !isForOpenGl(conversion);
  // The patcher takes either byte order, and returns a module that needs nothing just as it came.
  if (module.words[0] != kMagic && !onlyPatched) std::ranges::transform(module.words, module.words.begin(), swapBytes);
  if (!conversion.patch) checkLengths(module.words);
  if (conversion.validate) validate(module.words, conversion.environment, "the shader");

  std::optional<Report> report;
  if (conversion.patch) report = patch(patcher_, module, conversion);
  if (conversion.optimization != Optimization::None) module.words = optimize(module.words, conversion);
  if (conversion.validate) validate(module.words, conversion.environment, "the output");

  Source output = write(module, conversion);
  return {std::move(output.text), std::move(report), std::move(output.target), std::move(module.includes),
          std::move(module.warnings)};
} catch (const TranslateError&) {
  throw;
} catch (const std::exception& error) {
  throw TranslateError(conversion.input.path + ": error: " + error.what() + '\n');
}

}  // namespace renderscale

#include "convert.hpp"

#include <stdexcept>

#include "cemu/pack_shader.hpp"
#include "depfile.hpp"
#include "files.hpp"
#include "inspection.hpp"
#include "languages.hpp"
#include "reports.hpp"

namespace renderscale::cli {
namespace fs = std::filesystem;
namespace {

/// inspect shows the ids of a build with debug information. A build without it has other ids, so --exempt-instruction
/// would hit the wrong instruction.
void checkExemptIds(const TranslateOptions& conversion) {
  const InputOptions& input = conversion.input;
  const bool compiled = input.language == Language::Glsl || input.language == Language::Hlsl;
  if (compiled && !input.debugInfo && conversion.patch && !conversion.patch->exemptInstructions.empty())
    throw std::runtime_error("--exempt-instruction needs -g here, since inspect shows the ids of a -g build");
}

/// A job's input, and the options that convert it.
class Shader {
public:
  Shader(const Command& command, const Plan& plan, const Job& job) : conversion(command.conversion) {
    if (!job.refusal.empty()) throw std::runtime_error(job.refusal);
    input = loadInput(command, plan, job);
    conversion.input = input.options;
    checkExemptIds(conversion);
    if (isFromPack(job.input) && input.options.language == Language::Glsl)
      conversion.environment = pack_.emplace(job.input, input.bytes, command.presets).environment();
    conversion.environment = command.environment.value_or(conversion.environment);
  }

  /// `output` is the name that the result will have.
  cemu::Converted convert(Translator& translator, const std::string& output = {}) const try {
    if (!pack_) return {translator.translate(input.bytes, conversion), {}};
    if (isFromPack(output) && conversion.output.language == Language::Glsl)
      return pack_->convertForPack(translator, conversion);
    return pack_->convertAlone(translator, conversion);
  } catch (const TranslateError& error) {
    throw TranslateError(input.warning + error.what() + adviceOn(input));
  }

  Input input;
  TranslateOptions conversion;

private:
  std::optional<cemu::PackShader> pack_;
};

/// Throws if an output would replace an included file. The plan can't check that, as only compiling finds the includes.
void protectIncludes(const Command& command, const Job& job, const std::vector<std::string>& includes) {
  for (const std::string& include : includes) {
    for (const std::string& output : {job.output, depfileOf(command, job), command.report}) {
      std::error_code absent;
      if (fs::equivalent(include, output, absent))
        throw std::runtime_error("writing " + output + " would replace a file that it includes");
    }
  }
}

void writeOutputs(const Command& command, const Job& job, const Translation& translation) {
  OutputFile output(job.output);
  output.write(translation.bytes);
  if (command.depfiles) {
    std::vector<std::string> prerequisites = translation.includes;
    if (job.input != kStandardStream) prerequisites.insert(prerequisites.begin(), job.input);
    OutputFile depfile(depfileOf(command, job));
    depfile.write(depfileText(command.depfileTarget.empty() ? job.output : command.depfileTarget, prerequisites));
    depfile.commit();
  }
  output.commit();
}

/// Nobody should take a shader that holds one preset's values for one that still follows the presets.
std::string warningAbout(const Command& command, const Job& job, const cemu::Fixed& fixed) {
  if (fixed.presets.empty() || !command.presets.empty() || job.output.empty()) return {};
  return job.input + ": warning: the output always has " + fixed.description() + "; --preset picks others\n";
}

Outcome convertOrThrow(const Command& command, const Plan& plan, const Job& job, Translator& translator) {
  Shader shader(command, plan, job);
  OutputOptions& output = shader.conversion.output;
  output.language = outputLanguage(command, plan, job, shader.input.options.language);
  const fs::path named = job.output == kStandardStream ? "shader" : job.output;
  output.arrayName = command.arrayName.empty() ? named.stem().string() + "_spv" : command.arrayName;

  const auto [translation, fixed] = shader.convert(translator, job.output);
  protectIncludes(command, job, translation.includes);
  if (!job.output.empty()) writeOutputs(command, job, translation);

  Outcome outcome;
  outcome.changed = translation.report && translation.report->changed;
  if (translation.report) outcome.gist = gistOf(*translation.report);
  if (plan.mirrored && translation.bytes == shader.input.bytes && !isFromPack(job.input))
    outcome.includes = translation.includes;
  outcome.messages = shader.input.warning + translation.warnings + warningAbout(command, job, fixed);
  if (!command.report.empty()) {
    outcome.report = successReport(command, plan, job, translation, fixed);
  } else if (command.verb == Verb::Inspect) {
    outcome.table = inspectionTable(displayName(job), *translation.report, fixed.description());
  }
  return outcome;
}

}  // namespace

bool needsOnlyPatcher(const Command& command, const Plan& plan, const Job& job) try {
  return readsOnlySpirv(command, plan, job) && outputLanguage(command, plan, job, Language::Spirv) == Language::Spirv &&
         command.conversion.optimization == Optimization::None && !command.conversion.validate &&
         command.environment != Environment::OpenGl;
} catch (const std::runtime_error&) {
  return false;  // the job will report it
}

Versions compileVersions(const Command& command, const Plan& plan, const Job& job, Translator& translator) {
  Shader shader(command, plan, job);
  Translation patched = shader.convert(translator).translation;
  protectIncludes(command, job, patched.includes);
  shader.conversion.patch.reset();
  return {shader.convert(translator).translation, std::move(patched)};
}

std::string copyFile(const Job& job) try {
  if (!job.refusal.empty()) throw std::runtime_error(job.refusal);
  OutputFile output(job.output);
  output.write(readInput(job.input, SIZE_MAX));
  output.commit();
  return {};
} catch (const std::exception& error) {
  return failure(job, error.what()).messages;
}

Outcome failure(const Job& job, const std::string& cause) {
  return {.failed = true, .messages = displayName(job) + ": error: " + cause + '\n'};
}

Outcome convert(const Command& command, const Plan& plan, const Job& job, Translator& translator) {
  try {
    return convertOrThrow(command, plan, job, translator);
  } catch (const TranslateError& error) {
    return {.failed = true, .messages = error.what()};
  } catch (const std::exception& error) {
    return failure(job, error.what());
  }
}

}  // namespace renderscale::cli

#include "convert.hpp"

#include <stdexcept>

#include "depfile.hpp"
#include "files.hpp"
#include "inspection.hpp"
#include "reports.hpp"

namespace renderscale::cli {
namespace fs = std::filesystem;
namespace {

/// Flags come first, then file names. A name that says nothing is SPIR-V, unless it is given a stage.
TranslateOptions conversionFor(const Command& command, const Plan& plan, const Job& job) {
  TranslateOptions conversion = command.conversion;
  InputOptions& input = conversion.input;
  const FileKind kind = fileKind(job.input);
  if (!input.stage) input.stage = kind.stage;
  input.language =
      command.from.value_or(kind.language.value_or(input.stage && !kind.stage ? Language::Glsl : Language::Spirv));
  if (input.language == Language::Essl) input.language = Language::Glsl;
  input.path = displayName(job);

  OutputOptions& output = conversion.output;
  output.language =
      command.to.value_or(plan.mirrored ? input.language : fileKind(job.output).language.value_or(Language::Spirv));
  const fs::path named = job.output == kStandardStream ? "shader" : job.output;
  output.arrayName = command.arrayName.empty() ? named.stem().string() + "_spv" : command.arrayName;
  return conversion;
}

/// Debug information shifts the ids, so without it another instruction would be exempt than the one inspect showed.
void checkExemptIds(const TranslateOptions& conversion) {
  const InputOptions& input = conversion.input;
  const bool compiled = input.language == Language::Glsl || input.language == Language::Hlsl;
  if (compiled && !input.debugInfo && conversion.patch && !conversion.patch->exemptInstructions.empty())
    throw std::runtime_error("--exempt-instruction needs -g here, since inspect shows the ids of a -g build");
}

/// The plan can't know these inputs: only compiling finds them.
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

Outcome convertOrThrow(const Command& command, const Plan& plan, const Job& job, Translator& translator) {
  if (!job.refusal.empty()) throw std::runtime_error(job.refusal);
  const TranslateOptions conversion = conversionFor(command, plan, job);
  checkExemptIds(conversion);
  const Translation translation =
      translator.translate(readInput(job.input, maxInputBytes(conversion.input.language)), conversion);
  protectIncludes(command, job, translation.includes);
  if (!job.output.empty()) writeOutputs(command, job, translation);

  Outcome outcome;
  outcome.changed = translation.report && translation.report->changed;
  outcome.messages = translation.warnings;
  if (!command.report.empty()) {
    outcome.report = successReport(command, plan, job, translation);
  } else if (command.verb == Verb::Inspect) {
    outcome.table = inspectionTable(displayName(job), *translation.report);
  }
  return outcome;
}

}  // namespace

bool needsOnlyPatcher(const Command& command, const Plan& plan, const Job& job) {
  const TranslateOptions conversion = conversionFor(command, plan, job);
  return conversion.input.language == Language::Spirv && conversion.output.language == Language::Spirv &&
         conversion.optimization == Optimization::None && !conversion.validate &&
         conversion.environment != Environment::OpenGl;
}

std::string displayName(const Job& job) { return job.input == kStandardStream ? "<stdin>" : job.input; }

Versions compileVersions(const Command& command, const Plan& plan, const Job& job, Translator& translator) {
  if (!job.refusal.empty()) throw std::runtime_error(job.refusal);
  TranslateOptions conversion = conversionFor(command, plan, job);
  conversion.output.language = Language::Spirv;
  checkExemptIds(conversion);
  const std::string source = readInput(job.input, maxInputBytes(conversion.input.language));
  Translation patched = translator.translate(source, conversion);
  protectIncludes(command, job, patched.includes);
  conversion.patch.reset();
  return {translator.translate(source, conversion), std::move(patched)};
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

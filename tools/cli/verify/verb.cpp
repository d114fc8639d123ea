#include "verb.hpp"

#include <cstring>

#include "../batch.hpp"
#include "../columns.hpp"
#include "../files.hpp"
#include "flags.hpp"
#include "verdicts.hpp"

namespace renderscale::cli {
namespace {

constexpr const char* kOpening = "opening the Vulkan device";
constexpr const char* kRunningOriginal = "running the original";
constexpr const char* kRunningPatched = "running the patched shader";

verify::Words wordsOf(const std::string& bytes) {
  verify::Words words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), std::span(words).size_bytes());
  return words;
}

void protectTextures(const Command& command, const std::string& output) {
  for (const std::string& texture : command.verify.textures) {
    std::error_code absent;
    if (std::filesystem::equivalent(output, fileOfTexture(texture), absent))
      throw std::runtime_error("writing " + output + " would replace a texture that it was given");
  }
}

/// What each worker does. It opens its device at its first shader, and keeps it.
class Checker {
public:
  Checker(const Command& command, const Plan& plan) : command_(command), plan_(plan), settings_(settingsOf(command)) {}

  verify::Verifier& verifier() {
    nowDoing(kOpening);
    if (!verifier_) verifier_.emplace(command_.verify.device);
    return *verifier_;
  }

  Outcome check(const Job& job) try {
    const Versions versions = compileVersions(command_, plan_, job, translator_);
    Finding finding{.report = versions.patched.report};
    try {
      examine(versions, finding);
    } catch (const verify::Unrunnable& error) {
      finding.verdict = {.obstacle = error.obstacle, .detail = error.what()};
    }
    nowDoing(nullptr);
    if (finding.verdict.pictures) finding.pictures = write(job, *finding.verdict.pictures);
    Outcome outcome = outcomeOf(command_, plan_, job, finding);
    outcome.messages = versions.patched.warnings;
    return outcome;
  } catch (const TranslateError& error) {
    return {.failed = true, .messages = error.what()};
  } catch (const std::exception& error) {
    return failure(job, printable(error.what()));
  }

  /// The outcome of a job whose worker died. Only a crash while the patched shader ran is a mismatch. The limits on
  /// time and memory cover all runs together, so reaching one can't be blamed on the patched shader.
  [[nodiscard]] Outcome afterDeath(const Job& job, const Death& death) const {
    if (death.doing == nullptr) return failure(job, death.cause);
    const std::string detail = std::string(death.doing) + ": " + death.cause;
    if (death.doing == kOpening) return failure(job, detail);
    Finding finding{.verdict = {.detail = detail}};
    if (death.crashed && death.doing == kRunningPatched) {
      finding.verdict.mismatch = {verify::Fault::Driver};
    } else {
      finding.verdict.obstacle = verify::Obstacle::Driver;
    }
    return outcomeOf(command_, plan_, job, finding);
  }

private:
  void examine(const Versions& versions, Finding& finding) {
    const TranslateOptions& conversion = command_.conversion;
    verify::Shader shader{wordsOf(versions.original.bytes), wordsOf(versions.patched.bytes), *finding.report,
                          *conversion.patch, conversion.input.entryPoint};
    if (verify::separateRegisters(shader.original)) {
      Patcher patcher;
      const Result patched = patcher.patch(shader.original, shader.options);
      if (!patched) throw std::runtime_error(std::string(patched.error().message));
      shader.patched.assign(patched->words.begin(), patched->words.end());
      shader.report = patched->report;
    }
    const verify::Interface interface = interfaceOf(shader);
    // In a folder, a name may be meant for other shaders.
    finding.unknownNames = unknownNames(interface, settings_);
    if (!plan_.batch && !finding.unknownNames.empty())
      throw std::runtime_error(finding.unknownNames[0] + " names nothing here (" + knownNames(interface) + ')');
    finding.device = verifier().deviceName();
    finding.verdict = verifier().verify(shader, interface, settings_, [](verify::Turn turn) {
      nowDoing(turn == verify::Turn::Original ? kRunningOriginal : kRunningPatched);
    });
  }

  [[nodiscard]] std::vector<std::string> write(const Job& job, const verify::Pictures& pictures) const {
    const std::vector<std::string> paths{job.output + ".native.png", job.output + ".scaled.png",
                                         job.output + ".difference.png"};
    for (const std::string& path : paths) protectTextures(command_, path);
    for (size_t i = 0; const verify::Picture* picture : {&pictures.native, &pictures.scaled, &pictures.difference}) {
      OutputFile file(paths[i++]);
      file.write(encodePng(*picture));
      file.commit();
    }
    return paths;
  }

  const Command& command_;
  const Plan& plan_;
  const verify::Settings settings_;
  Translator translator_;
  std::optional<verify::Verifier> verifier_;
};

/// Opens the device once before a batch, so that a machine without one gets one error, and not one for each file. This
/// happens in a worker, since a process that has loaded a driver must not fork.
void requireDevice(const Command& command, Checker& checker) {
  std::string error;
  runInWorkers({.jobs = 1,
                .limits = command.limits,
                .run = [&](size_t) -> Outcome {
                  try {
                    checker.verifier();
                    return {};
                  } catch (const std::exception& missing) {
                    return {.messages = missing.what()};
                  }
                },
                .finished = [&](size_t, const Outcome& outcome) { error = outcome.messages; },
                .died = [&](size_t, const Death& death) { error = std::string(kOpening) + ": " + death.cause; }});
  if (!error.empty()) throw std::runtime_error(error);
}

}  // namespace

bool verifyShaders(const Command& command) {
  protectTextures(command, command.report);
  const Plan plan = makePlan(command);
  Checker checker(command, plan);
  if (plan.batch) requireDevice(command, checker);
  // The given names that no shader so far has used.
  std::optional<std::vector<std::string>> unused;
  const auto noteNames = [&](const Outcome& outcome) {
    if (outcome.failed) return;
    if (!unused) unused = outcome.unknownNames;
    std::erase_if(*unused,
                  [&](const std::string& name) { return std::ranges::count(outcome.unknownNames, name) == 0; });
  };
  const bool allRight =
      runJobs(command, plan,
              {.run = [&](const Job& job) { return checker.check(job); },
               .died = [&](const Job& job, const Death& death) { return checker.afterDeath(job, death); },
               .finished = noteNames});
  if (unused && !unused->empty()) throw std::runtime_error(printable(unused->front()) + " names nothing in any shader");
  return allRight;
}

}  // namespace renderscale::cli

#include "convert.hpp"

#include <cstring>
#include <stdexcept>

#include "files.hpp"
#include "inspection.hpp"
#include "reports.hpp"

namespace renderscale::cli {
namespace {

Outcome convertOrThrow(const Command& command, const Plan& plan, const Job& job, Patcher& patcher) {
  if (!job.refusal.empty()) throw std::runtime_error(job.refusal);
  const std::string bytes = readInput(job.input, kMaxModuleBytes);
  if (bytes.size() % sizeof(uint32_t) != 0) throw std::runtime_error("not SPIR-V: its size isn't a multiple of 4");
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  std::ranges::copy(bytes, reinterpret_cast<char*>(words.data()));
  const Result result = patcher.patch(words);
  if (!result) throw std::runtime_error(result.error().message);

  Outcome outcome;
  outcome.changed = result->report.changed;
  if (!command.report.empty()) {
    outcome.report = successReport(command, plan, job, result->report);
  } else if (command.verb == Verb::Inspect) {
    outcome.table = inspectionTable(job.input, result->report);
  }
  if (!job.output.empty()) {
    OutputFile output(job.output);
    output.write({reinterpret_cast<const char*>(result->words.data()), result->words.size_bytes()});
    output.commit();
  }
  return outcome;
}

}  // namespace

Outcome convert(const Command& command, const Plan& plan, const Job& job, Patcher& patcher) {
  Outcome outcome;
  try {
    return convertOrThrow(command, plan, job, patcher);
  } catch (const std::exception& error) {
    outcome.messages = job.input + ": error: " + error.what() + '\n';
  }
  outcome.failed = true;
  if (plan.batch && !command.report.empty()) outcome.report = failureReport(job, outcome.messages);
  return outcome;
}

}  // namespace renderscale::cli

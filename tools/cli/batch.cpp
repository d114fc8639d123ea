#include "batch.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "convert.hpp"
#include "files.hpp"
#include "languages.hpp"
#include "progress.hpp"
#include "reports.hpp"
#include "workers.hpp"

namespace renderscale::cli {
namespace {

constexpr const char* kPackNote =
    "note: a pack's patched code runs only in an emulator that binds the scale table and defines RENDERSCALE; "
    "any other runs the original, which each shader still holds\n";

std::string summaryLine(Verb verb, const Summary& summary) {
  const auto count = [](size_t number, const char* what) { return std::to_string(number) + ' ' + what; };
  const size_t done = summary.files - summary.failed;
  std::string line = count(summary.files, summary.files == 1 ? "shader: " : "shaders: ");
  if (verb == Verb::Translate) {
    line += count(done, "translated, ");
  } else if (verb == Verb::Verify) {
    line += count(summary.right(), "right, ") + count(summary.mismatched, "mismatched, ") +
            count(summary.unchecked, "unchecked, ");
  } else {
    line += count(summary.changed, verb == Verb::Patch ? "patched, " : "to patch, ") +
            count(done - summary.changed, "fine as they were, ");
  }
  line += count(summary.failed, "failed");
  if (verb == Verb::Inspect) line += "; " + count(summary.survey.native, "with something that stays native");
  if (summary.copied > 0)
    line += "; " + count(summary.copied, summary.copied == 1 ? "other file copied" : "other files copied");
  if (summary.skipped > 0)
    line += "; " + count(summary.skipped, summary.skipped == 1 ? "other file skipped" : "other files skipped");
  return line + '\n';
}

/// Takes outcomes in any order, and passes them on in the plan's.
class Collector {
public:
  Collector(const Command& command, const Plan& plan)
      : command_(command), plan_(plan), verbose_(plan.batch && !command.quiet), progress_(plan.jobs.size(), verbose_) {
    summary_.skipped = plan.skipped;
    if (!command.report.empty()) report_.emplace(command.report);
    if (report_ && plan.batch) report_->write(beforeBatchEntries());
    std::fputs(plan.warnings.c_str(), stderr);
  }

  void add(size_t index, Outcome outcome) {
    waiting_.emplace(index, std::move(outcome));
    while (const auto next = waiting_.extract(summary_.files)) passOn(next.mapped());
    progress_.show(summary_.files + waiting_.size());
  }

  bool finish() {
    progress_.clear();
    const std::vector<Job> copies = allCopies(command_, plan_, includes_);
    for (const Job& job : copies) {
      const std::string error = copyFile(job);
      std::fputs(error.c_str(), stderr);
      summary_.copied += error.empty() ? 1 : 0;
    }
    // The plan counted the include files as skipped, not knowing that they would be copied.
    summary_.skipped -= std::min(summary_.skipped, copies.size() - plan_.copies.size());
    if (report_ && plan_.batch) report_->write(afterBatchEntries(command_.verb, summary_));
    if (report_ && (plan_.batch || summary_.failed == 0)) report_->commit();
    if (command_.verb == Verb::Inspect && !report_ && (verbose_ || command_.onlySummary))
      print(summary_.survey.tables());
    if (verbose_) std::fputs(summaryLine(command_.verb, summary_).c_str(), stderr);
    if (verbose_ && patchedAPack_) std::fputs(kPackNote, stderr);
    return summary_.failed == 0 && summary_.mismatched == 0 && summary_.copied == copies.size();
  }

private:
  /// Whether the outcome passes --only and --summary. A failure always does, since its subset can't be known.
  [[nodiscard]] bool isShown(const Outcome& outcome) const {
    const Flags<Subset> only = command_.only;
    if (outcome.failed || (report_ && !plan_.batch)) return true;
    if (command_.onlySummary) return false;
    return only.empty() || (only.has(Subset::Changed) && outcome.changed) ||
           (only.has(Subset::Native) && outcome.gist.staysNative());
  }

  void print(const std::string& table) {
    if (table.empty()) return;
    const bool isFirst = !std::exchange(hasPrinted_, true);
    standardOutput_.write((!isFirst && command_.verb == Verb::Inspect ? "\n" : "") + table);
  }

  void show(const Job& job, const Outcome& outcome) {
    print(outcome.table);
    if (report_ && plan_.batch) {
      report_->write((std::exchange(hasEntries_, true) ? ",\n" : "\n") +
                     (outcome.failed ? failureReport(job, outcome.messages) : outcome.report));
    } else if (report_) {
      report_->write(outcome.report);
    }
  }

  void passOn(const Outcome& outcome) {
    const Job& job = plan_.jobs[summary_.files];
    if (!outcome.messages.empty() || !outcome.table.empty() || report_) progress_.clear();
    std::fputs(outcome.messages.c_str(), stderr);
    if (isShown(outcome)) show(job, outcome);
    if (outcome.changed && command_.verb == Verb::Patch && !patchedAPack_) patchedAPack_ = isFromPack(job.output);
    includes_.insert(outcome.includes.begin(), outcome.includes.end());
    summary_.survey.add(outcome.gist);
    ++summary_.files;
    summary_.changed += outcome.changed ? 1 : 0;
    summary_.failed += outcome.failed ? 1 : 0;
    summary_.mismatched += outcome.mismatched ? 1 : 0;
    summary_.unchecked += outcome.unchecked ? 1 : 0;
  }

  const Command& command_;
  const Plan& plan_;
  bool verbose_;
  bool hasPrinted_ = false;
  bool hasEntries_ = false;
  bool patchedAPack_ = false;
  std::map<size_t, Outcome> waiting_;
  std::set<std::string> includes_;
  Summary summary_;
  ProgressBar progress_;
  OutputFile standardOutput_{std::string(kStandardStream)};
  std::optional<OutputFile> report_;
};

}  // namespace

bool runJobs(const Command& command, const Plan& plan, const Task& task) {
  Collector collector(command, plan);
  runInWorkers({
      .jobs = plan.jobs.size(),
      .workers = command.workers,
      .limits = command.limits,
      .run = [&](size_t job) { return task.run(plan.jobs[job]); },
      .finished =
          [&](size_t job, Outcome outcome) {
            if (task.finished) task.finished(outcome);
            collector.add(job, std::move(outcome));
          },
      .died = [&](size_t job, const Death& death) { collector.add(job, task.died(plan.jobs[job], death)); },
  });
  return collector.finish();
}

bool runJobs(const Command& command, const Plan& plan) {
  Translator translator;
  const Task task{.run = [&](const Job& job) { return convert(command, plan, job, translator); },
                  .died = [](const Job& job, const Death& death) { return failure(job, death.cause); }};
  if (plan.batch || !needsOnlyPatcher(command, plan, plan.jobs[0])) return runJobs(command, plan, task);

  Collector collector(command, plan);  // starting a worker would take longer than the job
  collector.add(0, task.run(plan.jobs[0]));
  return collector.finish();
}

}  // namespace renderscale::cli

#include "batch.hpp"

#include <map>
#include <optional>

#include "convert.hpp"
#include "files.hpp"
#include "progress.hpp"
#include "reports.hpp"
#include "workers.hpp"

namespace renderscale::cli {
namespace {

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
  if (summary.skipped > 0)
    line += "; " + count(summary.skipped, summary.skipped == 1 ? "other file skipped" : "other files skipped");
  return line + '\n';
}

/// Takes outcomes in any order, and passes them on in the plan's.
class Collector {
public:
  Collector(const Command& command, const Plan& plan)
      : plan_(plan),
        verb_(command.verb),
        verbose_(plan.batch && !command.quiet),
        progress_(plan.jobs.size(), verbose_) {
    summary_.skipped = plan.skipped;
    if (!command.report.empty()) report_.emplace(command.report);
  }

  void add(size_t index, Outcome outcome) {
    waiting_.emplace(index, std::move(outcome));
    while (const auto next = waiting_.extract(summary_.files)) passOn(next.mapped());
    progress_.show(summary_.files + waiting_.size());
  }

  bool finish() {
    progress_.clear();
    if (report_ && plan_.batch) report_->write(afterBatchEntries(verb_, summary_));
    if (report_ && (plan_.batch || summary_.failed == 0)) report_->commit();
    if (verbose_) std::fputs(summaryLine(verb_, summary_).c_str(), stderr);
    return summary_.failed == 0 && summary_.mismatched == 0;
  }

private:
  void passOn(const Outcome& outcome) {
    if (!outcome.messages.empty() || !outcome.table.empty() || report_) progress_.clear();
    std::fputs(outcome.messages.c_str(), stderr);
    if (!outcome.table.empty())
      standardOutput_.write((summary_.files > 0 && verb_ == Verb::Inspect ? "\n" : "") + outcome.table);
    if (report_ && plan_.batch) {
      report_->write(beforeBatchEntry(summary_.files) +
                     (outcome.failed ? failureReport(plan_.jobs[summary_.files], outcome.messages) : outcome.report));
    } else if (report_) {
      report_->write(outcome.report);
    }
    ++summary_.files;
    summary_.changed += outcome.changed ? 1 : 0;
    summary_.failed += outcome.failed ? 1 : 0;
    summary_.mismatched += outcome.mismatched ? 1 : 0;
    summary_.unchecked += outcome.unchecked ? 1 : 0;
  }

  const Plan& plan_;
  Verb verb_;
  bool verbose_;
  std::map<size_t, Outcome> waiting_;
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
      .finished = [&](size_t job, Outcome outcome) { collector.add(job, std::move(outcome)); },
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

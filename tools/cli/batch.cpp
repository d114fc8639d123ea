#include "batch.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <optional>

#include "convert.hpp"
#include "files.hpp"
#include "progress.hpp"
#include "reports.hpp"

namespace renderscale::cli {
namespace {

std::string summaryLine(Verb verb, const Summary& summary) {
  const auto count = [](size_t number, const char* what) { return std::to_string(number) + ' ' + what; };
  const size_t done = summary.files - summary.failed;
  std::string line = count(summary.files, summary.files == 1 ? "shader: " : "shaders: ");
  if (verb == Verb::Translate) {
    line += count(done, "translated, ");
  } else {
    line += count(summary.changed, verb == Verb::Patch ? "patched, " : "to patch, ") +
            count(done - summary.changed, "fine as they were, ");
  }
  line += count(summary.failed, "failed");
  if (summary.skipped > 0)
    line += "; " + count(summary.skipped, summary.skipped == 1 ? "other file skipped" : "other files skipped");
  return line + '\n';
}

/// Takes outcomes from any thread in any order, and passes them on in the plan's.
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
    const std::scoped_lock lock(mutex_);
    waiting_.emplace(index, std::move(outcome));
    while (const auto next = waiting_.extract(summary_.files)) passOn(next.mapped());
    progress_.show(summary_.files + waiting_.size());
  }

  bool finish() {
    progress_.clear();
    if (report_ && plan_.batch) report_->write(afterBatchEntries(summary_));
    if (report_ && (plan_.batch || summary_.failed == 0)) report_->commit();
    if (verbose_) std::fputs(summaryLine(verb_, summary_).c_str(), stderr);
    return summary_.failed == 0;
  }

private:
  void passOn(const Outcome& outcome) {
    if (!outcome.messages.empty() || !outcome.table.empty() || report_) progress_.clear();
    std::fputs(outcome.messages.c_str(), stderr);
    if (!outcome.table.empty()) standardOutput_.write((summary_.files > 0 ? "\n" : "") + outcome.table);
    if (report_) report_->write((plan_.batch ? beforeBatchEntry(summary_.files) : "") + outcome.report);
    ++summary_.files;
    summary_.changed += outcome.changed ? 1 : 0;
    summary_.failed += outcome.failed ? 1 : 0;
  }

  const Plan& plan_;
  Verb verb_;
  bool verbose_;
  std::mutex mutex_;
  std::map<size_t, Outcome> waiting_;
  Summary summary_;
  ProgressBar progress_;
  OutputFile standardOutput_{std::string(kStandardStream)};
  std::optional<OutputFile> report_;
};

}  // namespace

bool runJobs(const Command& command, const Plan& plan) {
  Collector collector(command, plan);
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    Translator translator;
    for (size_t i = next++; i < plan.jobs.size(); i = next++)
      collector.add(i, convert(command, plan, plan.jobs[i], translator));
  };

  std::vector<std::future<void>> workers(std::clamp<size_t>(command.threads, 1, plan.jobs.size()) - 1);
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  work();
  for (auto& worker : workers) worker.get();
  return collector.finish();
}

}  // namespace renderscale::cli

#pragma once

#include "command.hpp"
#include "plan.hpp"
#include "workers.hpp"

namespace renderscale::cli {

/// Runs the jobs on several cores, and prints and reports them in the plan's order. False if any failed.
bool runJobs(const Command& command, const Plan& plan);

/// What a verb does with a job in a worker, and what it makes of the worker's death.
struct Task {
  std::function<Outcome(const Job&)> run;
  std::function<Outcome(const Job&, const Death&)> died;
  /// Optional. It sees the outcome of each run, in the main process.
  std::function<void(const Outcome&)> finished{};
};

/// Like runJobs() above, but runs `task` on each job instead of converting it.
bool runJobs(const Command& command, const Plan& plan, const Task& task);

}  // namespace renderscale::cli

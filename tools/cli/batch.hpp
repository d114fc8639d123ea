#pragma once

#include "command.hpp"
#include "plan.hpp"

namespace renderscale::cli {

/// Runs the jobs on several cores, and prints and reports them in the plan's order. False if any failed.
bool runJobs(const Command& command, const Plan& plan);

}  // namespace renderscale::cli

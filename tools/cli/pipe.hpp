// How a worker tells its parent what came of a job.
#pragma once

#include <optional>

#include "convert.hpp"

namespace renderscale::cli {

struct JobResult {
  size_t job = 0;
  Outcome outcome;
};

/// False if the pipe is broken.
bool sendResult(int pipe, const JobResult& result);

/// Nothing if the pipe ends before a whole result has come.
std::optional<JobResult> receiveResult(int pipe);

}  // namespace renderscale::cli

// Jobs run in processes of their own, because glslang and SPIRV-Cross crash, never finish or fill the memory on
// some input. That must cost one file, not the rest of a batch.
#pragma once

#include <functional>

#include "convert.hpp"

namespace renderscale::cli {

/// How a worker ended in the middle of a job.
struct Death {
  const char* doing;  ///< what the job last told nowDoing(), or null
  std::string cause;
  bool crashed;  ///< as against running out of time or memory
};

/// In a worker, says what the job is about to do, such as "running it". The text must be a literal.
void nowDoing(const char* what);

struct Work {
  size_t jobs = 0;
  unsigned workers = 1;
  Limits limits;
  /// Runs one job in a worker. The worker goes on to further jobs, so whatever this function caches is used again.
  std::function<Outcome(size_t job)> run;
  /// For each job one of these two is called, in this process, in any order.
  std::function<void(size_t job, Outcome)> finished;
  std::function<void(size_t job, const Death&)> died;
};

void runInWorkers(const Work& work);

}  // namespace renderscale::cli

// Which files a command reads and writes. Settled before anything is written, so that clashes lose nothing.
#pragma once

#include <string>
#include <vector>

#include "command.hpp"

namespace renderscale::cli {

struct Job {
  std::string input;
  std::string output;   ///< empty for inspect
  std::string refusal;  ///< why the job must not run, if so
};

/// Where the job's dependencies go; empty if nowhere.
std::string depfileOf(const Command& command, const Job& job);

struct Plan {
  std::vector<Job> jobs;
  bool batch = false;     ///< of a folder or a list, however few files it holds
  bool mirrored = false;  ///< the output is a folder
  size_t skipped = 0;     ///< files in folders that aren't shaders
};

Plan makePlan(const Command& command);

}  // namespace renderscale::cli

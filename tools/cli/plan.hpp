// Which files a command reads and writes. Settled before anything is written, so that clashes lose nothing.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#include "command.hpp"

namespace renderscale::cli {

struct Job {
  std::string input;
  std::string output;   ///< empty for inspect
  std::string refusal;  ///< why the job must not run, if so
};

/// The input as messages name it.
std::string displayName(const Job& job);

/// Where the job's dependencies go; empty if nowhere.
std::string depfileOf(const Command& command, const Job& job);

struct Plan {
  std::vector<Job> jobs;
  std::vector<Job> copies;  ///< the other files of Cemu's graphic packs, without which the output would be no pack
  std::string warnings;     ///< about skipped files
  bool batch = false;       ///< the input is a folder, a list or several files, or --summary was given
  bool mirrored = false;    ///< the output is a folder
  size_t skipped = 0;       ///< files in folders that aren't shaders

  std::filesystem::path top;               ///< of the tree that the output mirrors
  std::unordered_set<std::string> inputs;  ///< the real paths of the files that only --overwrite may replace
};

Plan makePlan(const Command& command);

/// The plan's copies, and those of the `includes` that lie in the mirrored tree. Only compiling finds the includes.
std::vector<Job> allCopies(const Command& command, const Plan& plan, const std::set<std::string>& includes);

}  // namespace renderscale::cli

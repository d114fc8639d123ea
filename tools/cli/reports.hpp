// The JSON that --report and --json write. A batch's report is written piece by piece, so it is never held whole.
#pragma once

#include <string>

#include "cemu/pack_shader.hpp"
#include "command.hpp"
#include "plan.hpp"
#include "survey.hpp"

namespace renderscale::cli {

struct Summary {
  size_t files = 0;
  size_t changed = 0;
  size_t failed = 0;
  size_t skipped = 0;
  size_t copied = 0;
  size_t mismatched = 0;
  size_t unchecked = 0;
  Survey survey;

  /// How many shaders got verify's verdict `right`.
  [[nodiscard]] size_t right() const { return files - failed - mismatched - unchecked; }
};

/// The whole report of a lone file, or a file's entry in a batch's report.
std::string successReport(const Command& command, const Plan& plan, const Job& job, const Translation& translation,
                          const cemu::Fixed& fixed);
std::string failureReport(const Job& job, const std::string& messages);

/// What stands before a batch's entries, and after them.
std::string beforeBatchEntries();
std::string afterBatchEntries(Verb verb, const Summary& summary);

}  // namespace renderscale::cli

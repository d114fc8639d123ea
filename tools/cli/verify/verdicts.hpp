// Verdicts in words and as JSON.
#pragma once

#include "../convert.hpp"
#include "tools/verify/verifier.hpp"

namespace renderscale::cli {

/// All that verify learned about one file.
struct Finding {
  verify::Verdict verdict{};
  std::optional<Report> report{};  ///< none if the worker died
  std::string device{};
  std::vector<std::string> unknownNames{};
  std::vector<std::string> pictures{};  ///< the files that were written
};

Outcome outcomeOf(const Command& command, const Plan& plan, const Job& job, const Finding& finding);

}  // namespace renderscale::cli

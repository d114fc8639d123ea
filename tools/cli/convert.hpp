#pragma once

#include <string>

#include "command.hpp"
#include "plan.hpp"

namespace renderscale::cli {

struct Outcome {
  bool failed = false;
  bool changed = false;
  std::string messages{};  ///< errors and warnings, for standard error
  std::string table{};     ///< what inspect prints
  std::string report{};    ///< JSON, if the command wants it
};

/// Whether the job's input meets none of glslang, SPIRV-Tools and SPIRV-Cross, which can't be trusted to finish.
bool needsOnlyPatcher(const Command& command, const Plan& plan, const Job& job);

Outcome failure(const Job& job, const std::string& cause);

/// Does one job, from reading its input to writing its output.
Outcome convert(const Command& command, const Plan& plan, const Job& job, Translator& translator);

}  // namespace renderscale::cli

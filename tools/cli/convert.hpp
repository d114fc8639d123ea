#pragma once

#include <string>
#include <vector>

#include "command.hpp"
#include "plan.hpp"
#include "survey.hpp"

namespace renderscale::cli {

struct Outcome {
  bool failed = false;
  bool changed = false;
  bool mismatched = false;  ///< this and the next are verify's verdicts; with neither, the shader is right
  bool unchecked = false;
  Gist gist{};
  std::string messages{};                   ///< errors and warnings, for standard error
  std::string table{};                      ///< what inspect or verify prints
  std::string report{};                     ///< JSON, if the command wants it
  std::vector<std::string> includes{};      ///< what a shader copied to an output folder still includes
  std::vector<std::string> unknownNames{};  ///< the names given to verify that the shader doesn't use
};

/// Whether the job runs only the patcher, and none of glslang, SPIRV-Tools and SPIRV-Cross. Those can crash or hang, so
/// a job that uses them needs a worker.
bool needsOnlyPatcher(const Command& command, const Plan& plan, const Job& job);

/// A job's shader as SPIR-V, before and after patching.
struct Versions {
  Translation original;
  Translation patched;
};
/// Writes nothing, and throws what convert() would report.
Versions compileVersions(const Command& command, const Plan& plan, const Job& job, Translator& translator);

Outcome failure(const Job& job, const std::string& cause);

/// Copies a file that is no shader. Returns the error's message, if there is one.
std::string copyFile(const Job& job);

/// Does one job, from reading its input to writing its output.
Outcome convert(const Command& command, const Plan& plan, const Job& job, Translator& translator);

}  // namespace renderscale::cli

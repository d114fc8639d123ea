// Which language and stage each file has, by the flags, its name and its content. docs/cli.md gives the rules.
#pragma once

#include <string>

#include "command.hpp"
#include "plan.hpp"

namespace renderscale::cli {

/// Whether the name is that of a shader in one of Cemu's graphic packs.
inline bool isFromPack(const std::string& path) { return fileKind(path).basis == FileKind::Basis::Cemu; }

/// What to do with a file that lies in an input folder.
struct Admission {
  bool isShader = false;
  std::string doubt{};  ///< why it is skipped, if the user may well have meant it
};
Admission admit(const Command& command, const std::string& file);

/// Whether the job's input can only be SPIR-V, as far as is known without reading it.
bool readsOnlySpirv(const Command& command, const Plan& plan, const Job& job);

/// A job's input file, and how to read it.
struct Input {
  std::string bytes;
  InputOptions options;
  std::string warning{};
};
/// Throws if it can't be read, or if nothing says what it is.
Input loadInput(const Command& command, const Plan& plan, const Job& job);

/// Throws if the output's name is unclear, or if a compiled module would replace source.
Language outputLanguage(const Command& command, const Plan& plan, const Job& job, Language input);

/// What may explain why glslang refused the input; empty if nothing does.
std::string adviceOn(const Input& input);

}  // namespace renderscale::cli

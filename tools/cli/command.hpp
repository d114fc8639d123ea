// What the user asked for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <renderscale/patch.hpp>

namespace renderscale::cli {

/// The file name that stands for standard input or output.
inline constexpr std::string_view kStandardStream = "-";

enum class Verb : uint8_t { Patch, Inspect };

struct Command {
  Verb verb = Verb::Patch;
  std::vector<std::string> inputs;
  std::string output;  ///< empty for inspect
  std::string report;  ///< where the JSON report goes, if anywhere
  bool overwrite = false;
  bool quiet = false;
  unsigned threads = 1;

  Options patch;
};

}  // namespace renderscale::cli

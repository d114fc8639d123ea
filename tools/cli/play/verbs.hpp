// The commands for players, who run programs under the Vulkan layer.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace renderscale::cli {

struct PlayVerb {
  const char* word;
  const char* help;
};

inline constexpr std::array kPlayVerbs{
    PlayVerb{"run", "Run a Vulkan or OpenGL program at another resolution"},
    PlayVerb{"set", "Change the settings of the programs that are running"},
    PlayVerb{"status", "Show their targets, scales and frame times"},
};

inline const PlayVerb* playVerbNamed(std::string_view word) {
  for (const PlayVerb& verb : kPlayVerbs)
    if (verb.word == word) return &verb;
  return nullptr;
}

/// Returns the exit code, unless a program takes over the process. Throws if the arguments make no sense.
int play(const PlayVerb& verb, std::vector<std::string> arguments);

}  // namespace renderscale::cli

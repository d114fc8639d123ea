// What patching costs the driver: the time to create each module's pipeline, patched against original.
#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <optional>
#include <string_view>

#include "bench/driver/pairs.hpp"
#include "bench/driver/summary.hpp"
#include "bench/driver/worker.hpp"

namespace renderscale::bench {
namespace {

constexpr const char* kUsage = R"(usage: %s [OPTION...] FOLDER...
  --patched DIR  take the patched modules from DIR, or from its subfolder that is named like the FOLDER
  --rounds N     keep the best of N times (3)
  --worst N      list N modules of each kind (3)
  --fresh        start a process for each pipeline, and not only for each round
)";

struct Settings {
  std::vector<const char*> folders;
  std::filesystem::path patchedFolder;
  size_t rounds = 3;
  size_t worst = 3;
  bool fresh = false;
};

/// Turns off the caches of Mesa and NVIDIA as far as they allow, unless the user has set these.
void turnOffCaches() {
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
  setenv("RADV_DEBUG", "nocache", 0);
  setenv("__GL_SHADER_DISK_CACHE", "0", 0);
}

void timeSide(Worker& worker, const char* title, Side& side, std::string& failure) {
  if (!failure.empty()) return;
  const Attempt attempt = worker.time(side.words);
  if (attempt.failure.empty()) {
    side.seconds = std::min(side.seconds, attempt.seconds);
  } else {
    failure = std::string(title) + " " + attempt.failure;
  }
}

/// Each side has a new process, so that neither finds the other's work in a cache, or that of an earlier round.
void runRound(std::span<Pair> pairs, const Clock& clock, bool patchedFirst, bool fresh) {
  Worker forOriginals(clock);
  Worker forPatched(clock);
  for (Pair& pair : pairs) {
    if (patchedFirst) timeSide(forPatched, "patched", pair.patched, pair.failure);
    timeSide(forOriginals, "original", pair.original, pair.failure);
    if (!patchedFirst) timeSide(forPatched, "patched", pair.patched, pair.failure);
    if (fresh) {
      forOriginals.stop();
      forPatched.stop();
    }
  }
}

void compareAll(const Settings& settings) {
  turnOffCaches();
  const Clock clock;
  const std::string device = Worker(clock).start();
  std::printf("%s, %s, best of %zu rounds\n", device.c_str(), clock.name(), settings.rounds);
  for (const char* folder : settings.folders) {
    std::vector<Pair> pairs = loadPairs(folder, settings.patchedFolder);
    // The original goes first in the first round, so that a failure is the patcher's only if the original works.
    for (size_t round = 0; round < settings.rounds; ++round) runRound(pairs, clock, round % 2 == 1, settings.fresh);
    std::printf("%s\n", folder);
    printSummary(pairs, settings.worst);
    std::fflush(stdout);
  }
}

bool parseCount(std::string_view text, size_t& count) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  return error == std::errc{} && end == text.data() + text.size();
}

std::optional<Settings> parseSettings(int argc, char** argv) {
  Settings settings;
  for (int i = 1; i < argc; ++i) {
    const std::string_view argument = argv[i];
    const bool hasValue = i + 1 < argc;
    if (!argument.starts_with('-')) {
      settings.folders.push_back(argv[i]);
    } else if (argument == "--fresh") {
      settings.fresh = true;
    } else if (argument == "--patched" && hasValue) {
      settings.patchedFolder = argv[++i];
    } else if ((argument == "--rounds" || argument == "--worst") && hasValue) {
      if (!parseCount(argv[++i], argument == "--rounds" ? settings.rounds : settings.worst)) return {};
    } else {
      return {};
    }
  }
  if (settings.folders.empty() || settings.rounds == 0) return {};
  return settings;
}

}  // namespace
}  // namespace renderscale::bench

int main(int argc, char** argv) try {
  const auto settings = renderscale::bench::parseSettings(argc, argv);
  if (!settings) {
    std::fprintf(stderr, renderscale::bench::kUsage, argv[0]);
    return 2;
  }
  renderscale::bench::compareAll(*settings);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}

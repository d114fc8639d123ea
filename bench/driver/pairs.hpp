// The modules to compare: each kernel and fragment shader that patching changes, before and after.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>
#include <vector>

#include <renderscale/report.hpp>

namespace renderscale::bench {

struct Side {
  std::vector<uint32_t> words;
  double seconds = std::numeric_limits<double>::infinity();  ///< the best so far
};

struct Pair {
  std::string name;
  bool isKernel = false;
  Dispatch dispatch = Dispatch::Native;
  bool fetches = false;
  Side original;
  Side patched;
  std::string failure{};  ///< why it has no times

  [[nodiscard]] double ratio() const { return patched.seconds / original.seconds; }
};

/// If `patchedFolder` is not empty, the patched modules are its files of the same names, or those in its subfolder
/// that is named like `folder`. The dispatch, and whether a module fetches, still come from this build's patcher.
std::vector<Pair> loadPairs(const std::filesystem::path& folder, const std::filesystem::path& patchedFolder);

}  // namespace renderscale::bench

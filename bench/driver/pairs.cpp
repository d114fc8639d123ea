#include "bench/driver/pairs.hpp"

#include <map>
#include <optional>

#include <renderscale/patch.hpp>
#include <spirv.hpp>

#include "bench/modules.hpp"

namespace renderscale::bench {
namespace {

namespace fs = std::filesystem;
using WordsByName = std::map<std::string, std::vector<uint32_t>>;

/// Not by reflection, which is left to the workers, where a crash does no harm.
std::optional<uint32_t> firstExecutionModel(const std::vector<uint32_t>& words) {
  constexpr size_t kHeaderWords = 5;
  for (size_t at = kHeaderWords; at + 1 < words.size(); at += words[at] >> spv::WordCountShift) {
    if ((words[at] & spv::OpCodeMask) == spv::OpEntryPoint) return words[at + 1];
    if (words[at] >> spv::WordCountShift == 0) break;
  }
  return {};
}

WordsByName loadByName(const fs::path& folder) {
  WordsByName modules;
  for (Module& module : loadModules(folder)) {
    modules[fs::path(module.name).lexically_relative(folder).string()] = std::move(module.words);
  }
  return modules;
}

WordsByName loadPatched(const fs::path& folder, const fs::path& patchedFolder) {
  const fs::path subfolder = patchedFolder / fs::canonical(folder).filename();
  return loadByName(fs::is_directory(subfolder) ? subfolder : patchedFolder);
}

}  // namespace

std::vector<Pair> loadPairs(const fs::path& folder, const fs::path& patchedFolder) {
  const WordsByName originals = loadByName(folder);
  const WordsByName given = patchedFolder.empty() ? WordsByName{} : loadPatched(folder, patchedFolder);
  Patcher patcher;
  std::vector<Pair> pairs;
  for (const auto& [name, words] : originals) {
    const auto model = firstExecutionModel(words);
    const bool isKernel = model == spv::ExecutionModelGLCompute;
    if (!isKernel && model != spv::ExecutionModelFragment) continue;
    const Result result = patcher.patch(words);
    if (!result) continue;

    Pair pair{.name = name,
              .isKernel = isKernel,
              .dispatch = result->report.dispatch,
              .fetches = result->report.features.has(Feature::TexelFetch),
              .original = {words},
              .patched = {{result->words.begin(), result->words.end()}}};
    if (given.contains(name)) {
      pair.patched.words = given.at(name);
    } else if (!patchedFolder.empty()) {
      pair.failure = "not in the patched folder";
    }
    if (pair.patched.words != words) pairs.push_back(std::move(pair));
  }
  return pairs;
}

}  // namespace renderscale::bench

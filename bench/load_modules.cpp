#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "bench/modules.hpp"

namespace renderscale::bench {

std::vector<Module> loadModules(const std::filesystem::path& folder) {
  std::vector<Module> modules;
  std::error_code error;
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder, error)) {
    if (!file.is_regular_file() || file.path().extension() != ".spv") continue;
    Module& module = modules.emplace_back();
    module.name = file.path().string();
    module.words.resize(file.file_size() / sizeof(uint32_t));
    std::ifstream(file.path(), std::ios::binary)
        .read(reinterpret_cast<char*>(module.words.data()), static_cast<std::streamsize>(module.bytes()));
  }
  if (modules.empty()) {
    std::fprintf(stderr, "%s: error: %s\n", folder.c_str(), error ? error.message().c_str() : "no .spv files");
    std::exit(EXIT_FAILURE);
  }
  std::sort(modules.begin(), modules.end(), [](const Module& a, const Module& b) { return a.name < b.name; });
  return modules;
}

}  // namespace renderscale::bench

// patch-folder INPUT OUTPUT: records all that the patcher answers for each module in a folder, to compare systems by.
#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <vector>

#include <renderscale/patch.hpp>

#include "patch/random/options.hpp"
#include "report_json.hpp"

namespace {

namespace fs = std::filesystem;
using namespace renderscale;

std::vector<uint32_t> readWords(const fs::path& path) {
  std::vector<uint32_t> words(fs::file_size(path) / sizeof(uint32_t));
  std::ifstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit);
  file.read(reinterpret_cast<char*>(words.data()), static_cast<std::streamsize>(words.size() * sizeof(uint32_t)));
  return words;
}

void record(std::ostream& out, std::span<const uint32_t> words, const Options& options) {
  Patcher patcher(options);
  const Result result = patcher.patch(words);
  out << "\ncache key " << cacheKey(options) << '\n';
  if (result) {
    out << reportText(result->report, WithAccesses::Yes);
    out.write(reinterpret_cast<const char*>(result->words.data()),
              static_cast<std::streamsize>(result->words.size_bytes()));
  } else {
    out << result.error().message;
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: patch-folder INPUT OUTPUT");
  fs::create_directories(argv[2]);
  for (const fs::directory_entry& entry : fs::directory_iterator(argv[1])) {
    const fs::path& input = entry.path();
    if (input.extension() != ".spv") continue;
    const std::vector<uint32_t> words = readWords(input);
    std::ofstream out(argv[2] / input.filename().replace_extension("txt"), std::ios::binary);
    out.exceptions(std::ios::failbit | std::ios::badbit);
    record(out, words, {.explain = true});
    test::Dice dice(static_cast<uint32_t>(words.size()));
    record(out, words, test::randomOptions(dice));
    record(out, std::span(words).first(words.size() / 2), {});
  }
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}

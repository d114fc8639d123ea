// Compares the patcher's output for each input in tests/shaders/ with the files beside it.
#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>
#include <sstream>

#include "patch/modules.hpp"
#include "report_json.hpp"
#include "support/golden.hpp"

namespace renderscale::test {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> inputs() {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(GOLDEN_DIRECTORY)) {
    if (entry.path().stem().extension() != ".expected") names.push_back(entry.path().filename().string());
  }
  std::ranges::sort(names);
  return names;
}

/// Reads a comment such as `// options: push-constants 16 slot 0 2 5`.
Options optionsIn(const std::string& source) {
  const std::string label = " options:";
  Options options;
  const size_t start = source.find(label);
  if (start == std::string::npos) return options;
  std::istringstream words(source.substr(start + label.size(), source.find('\n', start) - start - label.size()));
  const auto number = [&words] { return *std::istream_iterator<uint32_t>(words); };
  for (std::string word; words >> word;) {
    if (word == "push-constants") {
      options.table = TableInPushConstants{number()};
    } else if (word == "buffer") {
      options.table = TableInBuffer{{number(), number()}, number()};
    } else if (word == "slot") {
      options.slots.push_back({{number(), number()}, number()});
    } else {
      ADD_FAILURE() << "unknown option " << word;
    }
  }
  return options;
}

Words moduleOf(const fs::path& path, const std::string& source) {
  if (path.extension() == ".spvasm") return assemble(source);
  const std::map<fs::path, Stage> stages{
      {".vert", Stage::Vertex}, {".frag", Stage::Fragment}, {".comp", Stage::Compute}};
  return compile(stages.at(path.extension()), source);
}

class Golden : public testing::TestWithParam<std::string> {};

TEST_P(Golden, OutputAndReportAreAsRecorded) {
  const fs::path input = fs::path(GOLDEN_DIRECTORY) / GetParam();
  const std::string source = readFile(input);
  const Output output = patch(moduleOf(input, source), optionsIn(source));
  expectGolden(input.string() + ".expected.spvasm", disassemble(output.words));
  expectGolden(input.string() + ".expected.json", reportText(output.report));
}

INSTANTIATE_TEST_SUITE_P(Shaders, Golden, testing::ValuesIn(inputs()),
                         [](const auto& each) { return fs::path(each.param).stem().string(); });

}  // namespace
}  // namespace renderscale::test

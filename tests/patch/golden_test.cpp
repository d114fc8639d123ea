// Compares the patcher's output for each input in tests/shaders/ with the files beside it.
#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>
#include <set>
#include <sstream>

#include <nlohmann/json.hpp>

#include "patch/modules.hpp"
#include "report_json.hpp"
#include "support/decompile.hpp"
#include "support/golden.hpp"

namespace renderscale::test {
namespace {

namespace fs = std::filesystem;

bool isExpectation(const fs::path& path) { return path.stem().extension() == ".expected"; }

/// Such as "fetches/copy.frag".
std::vector<std::string> inputs() {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(GOLDEN_DIRECTORY)) {
    if (entry.is_regular_file() && !isExpectation(entry.path()))
      names.push_back(entry.path().lexically_relative(GOLDEN_DIRECTORY).generic_string());
  }
  std::ranges::sort(names);
  return names;
}

struct Settings {
  Options options;
  Build build = Build::Plain;
  bool validates = true;
};

template <class Enum>
Enum named(Flags<Enum> all, const std::string& word) {
  for (const Enum value : all) {
    if (name(value) == word) return value;
  }
  throw std::runtime_error("unknown name " + word);
}

/// Reads a comment such as `// options: optimized push-constants 16 slot 0 2 5`.
Settings settingsIn(const std::string& source) {
  const std::string label = " options:";
  Settings settings;
  Options& options = settings.options;
  const size_t start = source.find(label);
  if (start == std::string::npos) return settings;
  std::istringstream words(source.substr(start + label.size(), source.find('\n', start) - start - label.size()));
  const auto number = [&words] { return *std::istream_iterator<uint32_t>(words); };
  for (std::string word; words >> word;) {
    if (word == "optimized") {
      settings.build = Build::Optimized;
    } else if (word == "unvalidated") {
      settings.validates = false;
    } else if (word == "push-constants") {
      options.table = TableInPushConstants{number()};
    } else if (word == "buffer") {
      options.table = TableInBuffer{{number(), number()}, number()};
    } else if (word == "binding") {
      options.table = TableAtBinding{{number(), number()}};
    } else if (word == "slot") {
      options.slots.push_back({{number(), number()}, number()});
    } else if (word == "exempt") {
      options.exemptBindings.push_back({number(), number()});
    } else if (word == "unnormalized") {
      options.unnormalizedBindings.push_back({number(), number()});
    } else if (word == "specialize") {
      options.specialization.push_back({number(), number()});
    } else if (word == "triangles") {
      options.primitives = Primitive::Triangles;
    } else if (word == "disable") {
      options.disabled |= named(kAllFeatures, *std::istream_iterator<std::string>(words));
    } else {
      throw std::runtime_error("unknown option " + word);
    }
  }
  return settings;
}

Words moduleOf(const fs::path& path, const std::string& source, Build build) {
  if (path.extension() == ".spvasm") return assemble(source);
  const std::map<fs::path, Stage> stages{
      {".vert", Stage::Vertex}, {".frag", Stage::Fragment}, {".comp", Stage::Compute}};
  return compile(stages.at(path.extension()), source, {.build = build});
}

struct Case {
  explicit Case(const std::string& name)
      : path(fs::path(GOLDEN_DIRECTORY) / name),
        source(readFile(path)),
        settings(settingsIn(source)),
        input(moduleOf(path, source, settings.build)),
        output(settings.validates ? patch(input, settings.options) : patchUnchecked(input, settings.options)) {}

  fs::path path;
  std::string source;
  Settings settings;
  Words input;
  Output output;
};

/// One line for each member and each texture.
std::string shortText(const Report& report) {
  const Json json = toJson(report);
  std::string text;
  for (const auto& member : json.items()) {
    text += (text.empty() ? "{\"" : ",\n \"") + member.key() + "\": ";
    if (member.key() != "textures" || member.value().empty()) {
      text += jsonText(member.value(), -1);
      continue;
    }
    for (const Json& texture : member.value())
      text += (text.ends_with(' ') ? "[\n  " : ",\n  ") + jsonText(texture, -1);
    text += ']';
  }
  return text + "}\n";
}

/// An empty text must have no file.
void expectGoldenOrNone(const fs::path& path, const std::string& text) {
  if (!text.empty()) return expectGolden(path, text);
  if (std::getenv("RENDERSCALE_UPDATE_GOLDEN") != nullptr) fs::remove(path);
  EXPECT_FALSE(fs::exists(path)) << path << " is no longer produced; RENDERSCALE_UPDATE_GOLDEN=1 removes it";
}

class Golden : public testing::TestWithParam<std::string> {};

TEST_P(Golden, OutputAndReportAreAsRecorded) {
  const Case tested(GetParam());
  const auto& [words, report] = tested.output;
  EXPECT_EQ(words != tested.input, report.changed);
  const std::string glsl = report.changed ? decompile(words) : "";
  const std::string stem = tested.path.string() + ".expected";
  expectGolden(stem + ".json", shortText(report));
  expectGoldenOrNone(stem + ".glsl", glsl);
  expectGoldenOrNone(stem + ".spvasm", report.changed && glsl.empty() ? disassemble(words) : "");
}

INSTANTIATE_TEST_SUITE_P(Shaders, Golden, testing::ValuesIn(inputs()), [](const auto& each) {
  const fs::path path = each.param;
  return path.parent_path().string() + '_' + path.stem().string();
});

/// The enumerators count from 0, and the first number past them has no name.
template <class Enum>
void expectEach(Flags<Enum> shown, std::string_view kind) {
  for (uint8_t number = 0; !name(Enum{number}).empty(); ++number)
    EXPECT_TRUE(shown.has(Enum{number})) << "no input shows the " << kind << ' ' << name(Enum{number});
}

TEST(GoldenInputs, ShowEveryWordOfAReport) {
  Flags<Feature> features;
  Flags<Usage> usages;
  Flags<Reason> reasons;
  Flags<Dispatch> dispatches;
  Flags<TableKind> tableKinds;
  std::set<size_t> placements;
  const auto addReason = [&](std::optional<Reason> reason) {
    if (reason) reasons |= *reason;
  };
  for (const std::string& input : inputs()) {
    const Case tested(input);
    const Report& report = tested.output.report;
    features |= report.features;
    addReason(report.reason);
    addReason(report.dispatchReason);
    if (report.dispatchReason) dispatches |= report.dispatch;
    for (const Texture& texture : report.textures) {
      usages |= texture.usage;
      addReason(texture.reason);
    }
    if (!report.table) continue;
    tableKinds |= report.table->kind;
    placements.insert(tested.settings.options.table.index());
  }
  expectEach(features, "rewrite");
  expectEach(usages, "usage");
  expectEach(reasons, "reason");
  expectEach(dispatches, "dispatch");
  expectEach(tableKinds, "kind of table");
  EXPECT_EQ(placements.size(), std::variant_size_v<TablePlacement>) << "no input shows one of the table's places";
}

TEST(GoldenInputs, ExistForEveryExpectedFile) {
  for (const fs::path& path : fs::recursive_directory_iterator(GOLDEN_DIRECTORY))
    EXPECT_TRUE(!isExpectation(path) || fs::exists(path.parent_path() / path.stem().stem())) << path;
}

}  // namespace
}  // namespace renderscale::test

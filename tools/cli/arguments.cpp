#include "arguments.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <thread>

#include <CLI/CLI.hpp>

namespace renderscale::cli {
namespace {

constexpr const char* kExamples = R"(Examples:
  renderscale patch blur.spv -o scaled.spv --report blur.json
  renderscale patch cache/ -o scaled/ --table-binding 0:7
  renderscale inspect blur.spv)";

/// The numbers in a value such as "0:2:64". `form` names them, as in "SET:BINDING:OFFSET".
std::vector<uint32_t> numbersIn(const std::string& text, const std::string& flag, const std::string& form) {
  const auto mismatch = [&] { return CLI::ValidationError(flag, "expected " + form + ", not '" + text + "'"); };
  if (std::ranges::count(text, ':') != std::ranges::count(form, ':')) throw mismatch();
  std::vector<uint32_t> numbers;
  std::istringstream parts(text + ':');
  for (std::string part; std::getline(parts, part, ':');) {
    const char* end = part.data() + part.size();
    const auto [stop, error] = std::from_chars(part.data(), end, numbers.emplace_back());
    if (error != std::errc() || stop != end) throw mismatch();
  }
  return numbers;
}

/// A flag that takes one value each time it is given.
CLI::Option* addRepeatable(CLI::App& app, const std::string& flag, const std::string& form, const std::string& help,
                           const std::function<void(const std::string&)>& take) {
  const auto takeAll = [take](const CLI::results_t& values) {
    std::ranges::for_each(values, take);
    return true;
  };
  return app.add_option(flag, takeAll, help)->type_name(form)->take_all();
}

using Numbers = const std::vector<uint32_t>&;

CLI::Option* addNumbers(CLI::App& app, const std::string& flag, const std::string& form, const std::string& help,
                        const std::function<void(Numbers)>& take) {
  return addRepeatable(app, flag, form, help, [=](const std::string& text) { take(numbersIn(text, flag, form)); });
}

/// A flag whose value is the name() of one of `values`.
template <class Values, class Take>
CLI::Option* addChoice(CLI::App& app, const std::string& flag, const std::string& help, const Values& values,
                       Take take) {
  std::map<std::string, std::decay_t<decltype(*values.begin())>> byName;
  std::string list;
  for (const auto value : values) {
    byName.emplace(name(value), value);
    list += (list.empty() ? "" : ", ") + std::string(name(value));
  }
  return addRepeatable(app, flag, "NAME", help + ": " + list, [=](const std::string& text) {
    if (!byName.contains(text)) throw CLI::ValidationError(flag, "expected one of " + list + ", not '" + text + "'");
    take(byName.at(text));
  });
}

void addTableFlags(CLI::App& app, Options& options) {
  app.option_defaults()->group("The scale table");
  auto* own = addNumbers(app, "--table-binding", "SET:BINDING", "In a buffer of its own here (default: in set 3)",
                         [&](Numbers n) {
                           options.table = TableAtBinding{{n[0], n[1]}};
                         });
  auto* shared =
      addNumbers(app, "--table-in-buffer", "SET:BINDING:OFFSET", "At a byte offset in this buffer", [&](Numbers n) {
        options.table = TableInBuffer{{n[0], n[1]}, n[2]};
      });
  auto* pushed = addNumbers(app, "--table-in-push-constants", "OFFSET", "At a byte offset in the push constants",
                            [&](Numbers n) { options.table = TableInPushConstants{n[0]}; });
  own->excludes(shared, pushed);
  shared->excludes(pushed);
  addNumbers(app, "--slot", "SET:BINDING:SLOT", "Give a texture this entry", [&](Numbers n) {
    options.slots.push_back({{n[0], n[1]}, n[2]});
  });
  addNumbers(app, "--unsized-array-entries", "COUNT",
             "Entries for each unsized array (default: " + std::to_string(options.unsizedArrayEntries) + ")",
             [&](Numbers n) { options.unsizedArrayEntries = n[0]; });
}

void addRewriteFlags(CLI::App& app, Options& options) {
  app.option_defaults()->group("Rewrites");
  addChoice(app, "--disable", "Leave out a rewrite", kAllFeatures, [&](Feature off) { options.disabled |= off; });
  app.add_flag_callback(
      "--host-texel-offsets", [&] { options.disabled |= Feature::SampleOffset; },
      "Sampling offsets count host texels: the same as --disable sample_offset");
  addNumbers(app, "--exempt-binding", "SET:BINDING", "A texture that the shader addresses in host texels",
             [&](Numbers n) {
               options.exemptBindings.push_back({n[0], n[1]});
             });
  addNumbers(app, "--exempt-instruction", "ID", "An instruction that works in host pixels, by its result id",
             [&](Numbers n) { options.exemptInstructions.push_back(n[0]); });
  addNumbers(app, "--unnormalized", "SET:BINDING", "A texture or sampler with unnormalized coordinates",
             [&](Numbers n) {
               options.unnormalizedBindings.push_back({n[0], n[1]});
             });
}

void addOutputFlags(CLI::App& app, Command& command) {
  app.add_option("-o,--output", command.output, "A file, a folder, or - for standard output")
      ->type_name("PATH")
      ->required();
  app.add_option("--report", command.report, "Write a JSON report")->type_name("FILE");
  app.add_flag("--overwrite", command.overwrite, "Let outputs replace inputs");
}

CLI::App& addVerb(CLI::App& root, Verb verb, const std::string& word, const std::string& help, Command& command) {
  CLI::App& app = *root.add_subcommand(word, help);
  app.callback([&command, verb] { command.verb = verb; });
  app.add_option("INPUT", command.inputs, "Files, folders, or - for standard input")->type_name("")->required();
  if (verb == Verb::Inspect) {
    app.add_flag_callback(
        "--json", [&] { command.report = kStandardStream; }, "Print the JSON report instead of a table");
  } else {
    addOutputFlags(app, command);
  }
  addNumbers(app, "-j,--jobs", "COUNT", "Files to work on at once (default: one for each core)",
             [&](Numbers n) { command.threads = n[0]; });
  app.add_flag("-q,--quiet", command.quiet, "No progress bar and no summary");
  addTableFlags(app, command.patch);
  addRewriteFlags(app, command.patch);
  return app;
}

}  // namespace

std::optional<Command> parseArguments(std::vector<std::string> arguments) {
  Command command;
  command.threads = std::thread::hardware_concurrency();

  CLI::App app("Patches shaders so that they run at any render scale.", "renderscale");
  app.set_version_flag("--version", "renderscale " + std::string(version()));
  app.footer(kExamples);
  app.require_subcommand(1);
  addVerb(app, Verb::Patch, "patch", "Patch shaders for any render scale", command);
  addVerb(app, Verb::Inspect, "inspect", "Show what patching would do, and why", command);

  std::ranges::reverse(arguments);  // as CLI11 takes them
  try {
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw std::runtime_error(std::string(error.what()) + " (see --help)");
  }
  command.patch.explain = command.verb == Verb::Inspect;
  return command;
}

}  // namespace renderscale::cli

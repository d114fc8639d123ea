#include "arguments.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <thread>

#include <CLI/CLI.hpp>

#include "files.hpp"
#include "play/verbs.hpp"
#include "specialization.hpp"

namespace renderscale::cli {
namespace {

constexpr const char* kExamples = R"(Examples:
  renderscale run --scale 2 -- vkcube
  renderscale patch blur.spv -o scaled.spv --report blur.json
  renderscale patch blur.frag -o blur.metal -I include -DTAPS=9
  renderscale patch blur.frag -o scaled.frag --target-env opengl
  renderscale patch cache/ -o scaled/ --table-binding 0:7
  renderscale translate shaders/ -o out/ --to hlsl --shader-model 5.0
  renderscale inspect blur.comp
  renderscale inspect shaders/ --only native
  renderscale verify blur.frag --uniform radius=2 -o pictures/)";

/// glslc's flags that CLI11 would take for several one-letter ones. So respell() gives each a second dash.
constexpr std::array<std::string_view, 9> kGlslcFlags{"-MD",
                                                      "-MF",
                                                      "-MT",
                                                      "-Os",
                                                      "-O0",
                                                      "-fshader-stage",
                                                      "-fentry-point",
                                                      "-fauto-bind-uniforms",
                                                      "-fauto-map-locations"};

constexpr size_t kMaxListBytes = size_t{256} << 20;

constexpr std::array kGlslVersions{110U, 120U, 130U, 140U, 150U, 330U, 400U, 410U, 420U, 430U, 440U, 450U, 460U};
constexpr std::array kEsslVersions{100U, 300U, 310U, 320U};
constexpr std::array kShaderModels{40U, 41U, 50U, 51U, 60U, 61U, 62U, 63U, 64U, 65U, 66U, 67U, 68U};
constexpr std::array kMslVersions{12U, 20U, 21U, 22U, 23U, 24U, 30U};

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

constexpr auto kByName = [](auto value) { return std::string(name(value)); };
std::string asNumber(uint32_t version) { return std::to_string(version); }
std::string inTenths(uint32_t version) { return asNumber(version / 10) + '.' + asNumber(version % 10); }

/// A flag that takes one of `values`, as `spell` writes them.
template <class Values, class Spell, class Take>
CLI::Option* addChoice(CLI::App& app, const std::string& flag, const std::string& help, const Values& values,
                       Spell spell, Take take) {
  std::map<std::string, std::decay_t<decltype(*values.begin())>> choices;
  std::string list;
  for (const auto value : values) {
    choices.emplace(spell(value), value);
    list += (list.empty() ? "" : ", ") + spell(value);
  }
  return addRepeatable(app, flag, "NAME", help + "\nOne of " + list, [=](const std::string& text) {
    if (!choices.contains(text)) throw CLI::ValidationError(flag, "expected one of " + list + ", not '" + text + "'");
    take(choices.at(text));
  });
}

void addSourceFlags(CLI::App& app, Command& command) {
  TranslateOptions& conversion = command.conversion;
  InputOptions& input = conversion.input;
  app.option_defaults()->group("Input");
  addChoice(app, "-x,--from", "The input's language (default: by its name)", kInputLanguages, kByName,
            [&](Language language) { command.from = language; });
  addChoice(app, "--target-env", "The API that the source is written for (default: vulkan1.0)", kEnvironments, kByName,
            [&](Environment environment) { command.environment = environment; });
  addRepeatable(app, "--fshader-stage", "STAGE", "Such as vert, frag or comp, for inputs whose names give none",
                [&](const std::string& word) {
                  input.stage = stageNamed(word);
                  if (!input.stage) throw CLI::ValidationError("-fshader-stage", "'" + word + "' is no stage");
                });
  app.add_option("-e,--fentry-point", input.entryPoint, "The entry point (default: main)")->type_name("NAME");
  addRepeatable(app, "-I", "FOLDER", "Look for #include files here too",
                [&](const std::string& folder) { input.includeFolders.push_back(folder); });
  addRepeatable(app, "-D", "NAME[=VALUE]", "Define a macro",
                [&](const std::string& define) { input.defines.push_back(define); });
  addRepeatable(app, "--preset", "[CATEGORY=]NAME",
                "A preset of a Cemu graphic pack (default: the one that Cemu picks)",
                [&](const std::string& preset) { command.presets.push_back(preset); });
  app.add_flag("--fauto-bind-uniforms,--fauto-map-locations", input.autoBind,
               "Number the bindings and locations that the source leaves out");
  app.add_flag("-g", input.debugInfo, "Keep the source and its line numbers in SPIR-V");
  app.add_flag("-c")->description("Accepted, as glslc's callers pass it");
  app.add_flag("--validate", conversion.validate, "Run the SPIR-V validator before and after patching");
}

void addLanguageFlags(CLI::App& app, Command& command) {
  OutputOptions& output = command.conversion.output;
  app.option_defaults()->group("Output");
  addChoice(app, "--to", "The output's language (default: by its name)", kOutputLanguages, kByName,
            [&](Language language) { command.to = language; });
  addChoice(app, "--glsl-version", "Default: that of OpenGL source, or 450", kGlslVersions, asNumber,
            [&](uint32_t version) { output.glslVersion = version; });
  addChoice(app, "--essl-version", "Default: the source's, or 320", kEsslVersions, asNumber,
            [&](uint32_t version) { output.esslVersion = version; });
  addChoice(app, "--shader-model", "Default: " + inTenths(output.shaderModel), kShaderModels, inTenths,
            [&](uint32_t version) { output.shaderModel = version; });
  addChoice(app, "--msl-version", "Default: " + inTenths(output.mslVersion), kMslVersions, inTenths,
            [&](uint32_t version) { output.mslVersion = version; });
  app.add_option("--array-name", command.arrayName, "The C array's name (default: blur_spv in blur.h)")
      ->type_name("NAME");

  const auto addLevel = [&](const std::string& flag, Optimization level, const std::string& help) {
    app.add_flag_callback(
        flag, [&command, level] { command.conversion.optimization = level; }, help);
  };
  addLevel("-O", Optimization::Speed, "Optimize for speed");
  addLevel("--Os", Optimization::Size, "Optimize for size");
  addLevel("--O0", Optimization::None, "Don't optimize (the default)");

  auto* depfiles = app.add_flag("--MD", command.depfiles, "Write the included files to OUTPUT.d, as a Make rule");
  app.add_option("--MF", command.depfile, "Write that rule here instead")->type_name("FILE")->needs(depfiles);
  app.add_option("--MT", command.depfileTarget, "The rule's target (default: OUTPUT)")
      ->type_name("NAME")
      ->needs(depfiles);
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
  addChoice(app, "--disable", "Leave out these rewrites, separated by commas", kAllFeatures, kByName, [&](Feature off) {
    options.disabled |= off;
  })->delimiter(',');
  app.add_flag_callback(
      "--host-texel-offsets", [&] { options.disabled |= Feature::SampleOffset; },
      "Sampling offsets count host texels: the same as --disable sample_offset");
  app.add_flag_callback(
      "--no-level-queries", [&] { options.levelQueries = false; },
      "Add no mip level queries (the default for languages that lack them)");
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

std::string primitiveName(Primitive primitive) {
  switch (primitive) {
    case Primitive::Points: return "points";
    case Primitive::Lines: return "lines";
    case Primitive::Triangles: return "triangles";
  }
  return {};
}

void addPipelineFlags(CLI::App& app, Options& options) {
  app.option_defaults()->group("The pipeline");
  const auto listed = std::make_shared<Flags<Primitive>>();
  addChoice(app, "--primitives", "What it may draw, separated by commas (default: all)", options.primitives,
            primitiveName, [&options, listed](Primitive primitive) { options.primitives = *listed |= primitive; })
      ->delimiter(',');
  addRepeatable(app, "--specialize", "ID=VALUE",
                "The value that it gives a specialization constant, such as true, -3, 0xff or 2.0",
                [&](const std::string& text) {
                  const std::optional<Specialization> given = parseSpecialization(text);
                  if (!given) {
                    throw CLI::ValidationError("--specialize",
                                               "expected ID=VALUE with true, false, or an integer or a "
                                               "float of 32 bits, not '" +
                                                   text + "'");
                  }
                  if (std::ranges::count(options.specialization, given->id, &Specialization::id) != 0)
                    throw CLI::ValidationError("--specialize", "constant " + asNumber(given->id) + " is given twice");
                  options.specialization.push_back(*given);
                });
}

void appendLines(const std::string& path, std::vector<std::string>& lines) try {
  const std::string bytes = readInput(path, kMaxListBytes);
  if (bytes.size() > kMaxListBytes) throw std::runtime_error("the list is too long");
  std::istringstream text(sourceText(bytes));
  for (std::string line; std::getline(text, line);)
    if (!line.empty()) lines.push_back(line);
} catch (const std::runtime_error& error) {
  throw std::runtime_error(path + ": " + error.what());
}

void addJsonFlag(CLI::App& app, Command& command) {
  app.add_flag_callback(
      "--json", [&] { command.report = kStandardStream; }, "Print the JSON report instead of text");
}

void addInspectFlags(CLI::App& app, Command& command) {
  addJsonFlag(app, command);
  const auto word = [](Subset subset) { return std::string(subset == Subset::Changed ? "changed" : "native"); };
  addChoice(app, "--only", "Show only the shaders that change, or that keep something native",
            std::array{Subset::Changed, Subset::Native}, word, [&](Subset subset) { command.only |= subset; })
      ->delimiter(',');
  app.add_flag("--summary", command.onlySummary, "Show only the summary");
}

void addVerifyFlags(CLI::App& app, Command& command) {
  VerifyFlags& flags = command.verify;
  app.add_option("--scale", flags.scale, "The render scale, such as 2 or 1.5 (default: 3)")->type_name("SCALE");
  app.add_option("--size", flags.size, "The native size of the picture (default: a small one)")->type_name("WxH");
  addRepeatable(app, "--texture", "NAME=FILE", "A PNG file for this texture (default: a made-up one)",
                [&](const std::string& text) { flags.textures.push_back(text); });
  addRepeatable(app, "--uniform", "NAME=VALUE,...", "Values for this uniform or push constant (default: made-up ones)",
                [&](const std::string& text) { flags.uniforms.push_back(text); });
  app.add_option("--device", flags.device, "A part of the Vulkan device's name (default: one on the CPU, if any)")
      ->type_name("NAME");
  addJsonFlag(app, command);
}

void addOutputFlags(CLI::App& app, Command& command, Verb verb) {
  const bool verifies = verb == Verb::Verify;
  app.add_option("-o,--output", command.output,
                 verifies ? "A folder for the pictures" : "A file, a folder, or - for standard output")
      ->type_name("PATH")
      ->check([](const std::string& path) { return path.empty() ? "the path is empty" : ""; })
      ->required(!verifies);
  app.add_option("--root", command.root, "The folder that the output mirrors (default: the inputs' common one)")
      ->type_name("FOLDER");
  app.add_option("--report", command.report, "Write a JSON report")->type_name("FILE");
  app.add_flag("--overwrite", command.overwrite, "Let outputs replace inputs");
}

void addWorkerFlags(CLI::App& app, Command& command) {
  Limits& limits = command.limits;
  addNumbers(app, "-j,--jobs", "COUNT", "Files to work on at once (default: one for each core)",
             [&](Numbers n) { command.workers = n[0]; });
  addNumbers(app, "--time-limit", "SECONDS",
             "Time for each file; 0 for any (default: " + asNumber(limits.seconds) + ")",
             [&](Numbers n) { limits.seconds = n[0]; });
  addNumbers(app, "--memory-limit", "MIB",
             "Memory for each file; 0 for any (default: " + asNumber(limits.mebibytes) + ")",
             [&](Numbers n) { limits.mebibytes = n[0]; });
}

void addVerb(CLI::App& root, Verb verb, const std::string& word, const std::string& help, Command& command) {
  CLI::App& app = *root.add_subcommand(word, help);
  app.callback([&command, verb] { command.verb = verb; });
  app.add_option("INPUT", command.inputs, "Files, folders, or - for standard input")->type_name("");
  addRepeatable(app, "--list", "FILE", "More inputs, one to a line",
                [&](const std::string& list) { command.lists.push_back(list); });
  if (verb == Verb::Inspect) {
    addInspectFlags(app, command);
  } else {
    addOutputFlags(app, command, verb);
  }
  if (verb == Verb::Verify) addVerifyFlags(app, command);
  addWorkerFlags(app, command);
  app.add_flag("-q,--quiet", command.quiet, "No progress bar and no summary");
  addSourceFlags(app, command);
  if (verb != Verb::Inspect) addLanguageFlags(app, command);
  if (verb == Verb::Translate) return;
  addTableFlags(app, *command.conversion.patch);
  addRewriteFlags(app, *command.conversion.patch);
  addPipelineFlags(app, *command.conversion.patch);
}

/// CLI11's text, with glslc's flags spelled as glslc does.
std::string withGlslcDashes(std::string text) {
  for (const std::string_view flag : kGlslcFlags) {
    const std::string doubled = '-' + std::string(flag);
    for (size_t at = text.find(doubled); at != std::string::npos; at = text.find(doubled)) {
      text.erase(at, 1);
      const size_t gap = text.find("  ", at);
      if (gap < text.find('\n', at)) text.insert(gap, " ");  // keeps the help's columns
    }
  }
  return text;
}

/// Spells the arguments so that CLI11 takes them as they are meant.
void respell(std::vector<std::string>& arguments) {
  bool flagsEnded = false;
  for (std::string& argument : arguments) {
    flagsEnded |= argument == "--";
    const bool glslcFlag = std::ranges::count(kGlslcFlags, argument.substr(0, argument.find('='))) != 0;
    if (glslcFlag && !flagsEnded) argument.insert(0, "-");
    if (argument.starts_with('[')) argument.insert(0, "./");  // CLI11 would read "[a,b]" as a list
  }
}

}  // namespace

std::optional<Command> parseArguments(std::vector<std::string> arguments) {
  Command command;
  command.workers = std::thread::hardware_concurrency();

  CLI::App app("Patches shaders so that they run at any render scale.", "renderscale");
  app.set_version_flag("--version", "renderscale " + std::string(version()));
  app.footer(kExamples);
  app.require_subcommand(1);
  addVerb(app, Verb::Patch, "patch", "Patch shaders for any render scale", command);
  addVerb(app, Verb::Translate, "translate", "Convert shaders between languages without patching them", command);
  addVerb(app, Verb::Inspect, "inspect", "Show what patching would do, and why", command);
  addVerb(app, Verb::Verify, "verify", "Run shaders before and after patching, and compare their pictures", command);
  for (const PlayVerb& verb : kPlayVerbs) app.add_subcommand(verb.word, verb.help);  // only for the help

  respell(arguments);
  std::ranges::reverse(arguments);  // as CLI11 takes them
  try {
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    std::fputs(withGlslcDashes(text.str()).c_str(), stdout);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    const bool hasVerb = !app.get_subcommands().empty();
    throw std::runtime_error(
        withGlslcDashes(hasVerb ? error.what()
                                : "the subcommand must be patch, translate, inspect, verify, run, set or status") +
        " (see --help)");
  }
  for (const std::string& list : command.lists) appendLines(list, command.inputs);
  if (command.inputs.empty()) throw std::runtime_error("no input was given (see --help)");
  if (command.verb == Verb::Translate) command.conversion.patch.reset();
  if (command.verb == Verb::Inspect) command.conversion.patch->explain = command.conversion.input.debugInfo = true;
  if (command.verb == Verb::Verify) {
    if (!command.output.empty()) command.output += '/';
    command.overwrite = true;  // blur.frag's pictures are blur.frag.*.png, so they don't replace it
    command.limits.byTheClock = true;
  }
  return command;
}

}  // namespace renderscale::cli

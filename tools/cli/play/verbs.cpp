#include "verbs.hpp"

#include <algorithm>

#include <CLI/CLI.hpp>
#include <renderscale/game_rules.hpp>

#include "control/settings.hpp"
#include "launch.hpp"
#include "remote.hpp"

namespace renderscale::cli {
namespace {

/// Adds a flag for each setting. The flags that are given go into `changes`, checked, and with paths made absolute.
void addSettingFlags(CLI::App& app, bool onlyLive, control::Request& changes) {
  for (const control::Setting& setting : control::allSettings()) {
    if (onlyLive && !setting.isLive) continue;
    const std::string flag = "--" + std::string(setting.name);
    const auto take = [&setting, &changes, flag](const std::string& text) {
      control::Settings parsed;
      auto error = setting.assign(text, parsed);
      if (!error && !parsed.rules.empty()) error = GameRules().load(parsed.rules);
      if (error) throw CLI::ValidationError(flag, *error);
      changes.emplace_back(setting.name, setting.print(parsed));
    };
    app.add_option_function<std::string>(flag, take, std::string(setting.help))
        ->type_name(std::string(setting.form))
        ->take_last();
  }
}

/// The program and its arguments, from the words that CLI11 left over. Throws if they begin with an unknown flag.
std::vector<std::string> programAndArguments(std::vector<std::string> words) {
  if (!words.empty() && words[0] == "--")
    words.erase(words.begin());
  else if (!words.empty() && words[0].starts_with('-'))
    throw CLI::ExtrasError(std::vector{words[0]});
  if (words.empty()) throw CLI::RequiredError("A program");
  return words;
}

}  // namespace

int play(const PlayVerb& verb, std::vector<std::string> arguments) {
  const std::string word = verb.word;
  CLI::App app(verb.help, "renderscale " + word);
  control::Request changes;
  bool opengl = false;
  bool json = false;
  pid_t process = 0;

  if (word != "status") addSettingFlags(app, word == "set", changes);
  if (word == "run") {
    app.add_flag("--opengl", opengl, "Run OpenGL on Vulkan, through Mesa's Zink");
    app.prefix_command();
    app.footer("The program and its arguments come last:\n  renderscale run --scale 2 -- vkcube --width 320");
  } else {
    app.add_option("--pid", process, "Only the program with this process id")
        ->type_name("ID")
        ->check(CLI::PositiveNumber.description(""));
  }
  if (word == "status") app.add_flag("--json", json, "Print JSON instead of tables");

  std::ranges::reverse(arguments);  // as CLI11 takes them
  try {
    app.parse(arguments);
    if (word == "run") return launch(programAndArguments(app.remaining()), changes, opengl);
    if (word == "status") return showStatus(process, json);
    if (changes.empty()) throw CLI::RequiredError("A setting");
    return changeSettings(process, changes);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw std::runtime_error(std::string(error.what()) + " (see --help)");
  }
}

}  // namespace renderscale::cli

#include "settings.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace renderscale::control {
namespace {

using vulkan::Filter;

constexpr std::array kFilters{Filter::Area, Filter::Bilinear, Filter::Nearest, Filter::Bicubic, Filter::Sharp};
constexpr std::array kPacingModes{PacingMode::JustInTime, PacingMode::WaitBeforeInput, PacingMode::WaitAtPresent,
                                  PacingMode::FramesInFlight, PacingMode::Off};
constexpr double kMaxFrameRate = 10000;

std::string_view name(Filter filter) {
  switch (filter) {
    case Filter::Area: return "area";
    case Filter::Bilinear: return "bilinear";
    case Filter::Nearest: return "nearest";
    case Filter::Bicubic: return "bicubic";
    case Filter::Sharp: return "sharp";
  }
  return {};
}

template <class Choice, size_t kCount>
bool parseChoice(std::string_view text, const std::array<Choice, kCount>& choices, Choice& value) {
  const auto found = std::ranges::find(choices, text, [](Choice choice) { return name(choice); });
  if (found != choices.end()) value = *found;
  return found != choices.end();
}

// Numbers go through <charconv>, since the program's locale may write 1.5 as 1,5.
template <class Number>
bool parseNumber(std::string_view text, Number least, Number most, Number& value) {
  Number number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || stop != text.data() + text.size() || !(number >= least && number <= most)) return false;
  value = number;
  return true;
}

std::string printNumber(auto number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

bool parseScale(std::string_view text, Settings& settings) {
  float scale = 1;
  if (text != "fit" && !parseNumber(text, kMinScale, kMaxScale, scale)) return false;
  settings.scale = text == "fit" ? std::nullopt : std::optional(scale);
  return true;
}

bool parseFrameRate(std::string_view text, Settings& settings) {
  return parseNumber(text, 0.0, 0.0, settings.frameRate) || parseNumber(text, 1.0, kMaxFrameRate, settings.frameRate);
}

/// The path is made absolute, since programs change their working folder.
template <std::string Settings::*kPath>
bool parsePath(std::string_view text, Settings& settings) {
  std::error_code error;
  const std::filesystem::path path = text == "none" ? std::filesystem::path() : std::filesystem::absolute(text, error);
  if (!error) settings.*kPath = path;
  return !error;
}

template <std::string Settings::*kPath>
std::string printPath(const Settings& settings) {
  return (settings.*kPath).empty() ? "none" : settings.*kPath;
}

constexpr std::array kSettings{
    Setting{"scale", "S", "Render at this multiple of the program's resolution (default: fit, which fills the window)",
            "fit or a number from 0.25 to 16", true, parseScale,
            [](const Settings& s) { return s.scale ? printNumber(*s.scale) : "fit"; }},
    Setting{"filter", "NAME", "Into the window: area (the default), bilinear, nearest, bicubic or sharp",
            "area, bilinear, nearest, bicubic or sharp", true,
            [](std::string_view text, Settings& s) { return parseChoice(text, kFilters, s.filter); },
            [](const Settings& s) { return std::string(name(s.filter)); }},
    Setting{"sharpness", "AMOUNT", "Of the sharp filter, from 0 to 1 (default: 0.5)", "a number from 0 to 1", true,
            [](std::string_view text, Settings& s) { return parseNumber(text, 0.0F, 1.0F, s.sharpness); },
            [](const Settings& s) { return printNumber(s.sharpness); }},
    Setting{"rules", "FILE", "A rule file, or none (default: ~/.config/renderscale/PROGRAM.toml, if it exists)",
            "a file or none", true, parsePath<&Settings::rules>, printPath<&Settings::rules>},
    Setting{"frame-rate", "FPS", "Frames a second at most (default: 0, which is no limit)",
            "0 or a number from 1 to 10000", true, parseFrameRate,
            [](const Settings& s) { return printNumber(s.frameRate); }},
    Setting{"pacing", "MODE", "just_in_time (the default), wait_before_input, wait_at_present, frames_in_flight or off",
            "just_in_time, wait_before_input, wait_at_present, frames_in_flight or off", true,
            [](std::string_view text, Settings& s) { return parseChoice(text, kPacingModes, s.pacing); },
            [](const Settings& s) { return std::string(name(s.pacing)); }},
    Setting{"dump-shaders", "FOLDER", "Save the program's shaders there, for inspect", "a folder or none", false,
            parsePath<&Settings::shaderFolder>, printPath<&Settings::shaderFolder>},
};

std::string variableOr(const std::string& variable, const std::string& otherwise) {
  const char* value = std::getenv(variable.c_str());
  return value && *value ? value : otherwise;
}

/// Looks for the program's rule file in the folders of the XDG base directory specification. Relative folders are
/// ignored, as the specification requires.
std::string findRules() {
  const std::string folders = variableOr("XDG_CONFIG_HOME", variableOr("HOME", "") + "/.config") + ':' +
                              variableOr("XDG_CONFIG_DIRS", "/etc/xdg");
  for (size_t start = 0, end = 0; start < folders.size(); start = end + 1) {
    end = std::min(folders.find(':', start), folders.size());
    const std::string folder = folders.substr(start, end - start);
    std::string file = folder + "/renderscale/" + programName() + ".toml";
    if (std::error_code error; folder.starts_with('/') && std::filesystem::exists(file, error)) return file;
  }
  return {};
}

}  // namespace

std::string Setting::variable() const {
  std::string variable = "RENDERSCALE_";
  for (const char letter : name) variable += letter == '-' ? '_' : static_cast<char>(letter - 'a' + 'A');
  return variable;
}

std::optional<std::string> Setting::assign(std::string_view text, Settings& settings) const {
  if (parse(text, settings)) return std::nullopt;
  return "expected " + std::string(expected) + ", not '" + std::string(text) + "'";
}

std::span<const Setting> allSettings() { return kSettings; }

Settings settingsFromEnvironment() {
  Settings settings{.rules = findRules()};
  for (const Setting& setting : kSettings) {
    const std::string text = variableOr(setting.variable(), "");
    if (text.empty()) continue;
    if (const auto error = setting.assign(text, settings)) say("ignoring " + setting.variable() + ": " + *error);
  }
  return settings;
}

std::string programName() {
  const std::string_view path = program_invocation_name;
  return std::string(path.substr(path.find_last_of("/\\") + 1));
}

void say(std::string_view line) {
  std::fprintf(stderr, "renderscale: %.*s\n", static_cast<int>(line.size()), line.data());
}

}  // namespace renderscale::control

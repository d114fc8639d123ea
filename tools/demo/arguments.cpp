#include "arguments.hpp"

#include <charconv>
#include <cstdio>
#include <sstream>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace renderscale::demo {
namespace {

constexpr uint32_t kMaxSide = 8192;
constexpr uint32_t kMaxCubes = 100;

/// CLI::Range lets NaN through, and prints its bounds with six decimals.
CLI::Validator within(float lowest, float highest) {
  return {[=](const std::string& text) {
            float value = 0;
            if (CLI::detail::lexical_cast(text, value) && value >= lowest && value <= highest) return std::string();
            return (std::ostringstream() << text << " is not a number from " << lowest << " to " << highest).str();
          },
          ""};
}

/// Such as the two of "640x360".
template <size_t Count>
std::optional<std::array<uint32_t, Count>> numbersIn(std::string_view text, char separator) {
  std::array<uint32_t, Count> numbers{};
  const char* next = text.data();
  const char* const end = next + text.size();
  for (size_t i = 0; i < Count; ++i) {
    if (i > 0 && (next == end || *next++ != separator)) return {};
    const auto [rest, error] = std::from_chars(next, end, numbers[i]);
    if (error != std::errc() || numbers[i] > kMaxSide) return {};
    next = rest;
  }
  return next == end ? std::optional(numbers) : std::nullopt;
}

CLI::Option* addSize(CLI::App& app, const char* flag, auto& size, const char* help) {
  const auto set = [&size, flag](const std::string& text) {
    const auto sides = numbersIn<2>(text, 'x');
    if (!sides || std::ranges::min(*sides) == 0) {
      throw CLI::ValidationError(flag,
                                 text + " is not a size like 640x360, up to " + std::to_string(kMaxSide) + " a side");
    }
    size = Extent{(*sides)[0], (*sides)[1]};
  };
  return app.add_option_function<std::string>(flag, set, help)->option_text("WxH");
}

Rect parseCrop(const std::string& text, Extent size) {
  const auto numbers = numbersIn<4>(text, ',');
  if (!numbers) throw CLI::ValidationError("--crop", text + " is not a rectangle like 0,0,64,48");
  const auto [x, y, width, height] = *numbers;
  if (width == 0 || height == 0 || x + width > size.width || y + height > size.height) {
    throw CLI::ValidationError("--crop", "it is empty, or reaches outside the native size");
  }
  return {static_cast<int32_t>(x), static_cast<int32_t>(y), width, height};
}

template <class T, size_t Count>
CLI::Option* addChoice(CLI::App& app, const char* flag, T& chosen, const std::array<Choice<T>, Count>& choices) {
  std::vector<std::string> names;
  for (const Choice<T>& choice : choices) names.emplace_back(choice.name);
  const auto set = [&](const std::string& name) { chosen = std::ranges::find(choices, name, &Choice<T>::name)->value; };
  const std::string initial = std::ranges::find(choices, chosen, &Choice<T>::value)->name;
  return app.add_option_function<std::string>(flag, set, CLI::detail::join(names, ", ") + " (" + initial + ")")
      ->check(CLI::IsMember(names))
      ->option_text("NAME");
}

}  // namespace

std::optional<Arguments> parseArguments(int argc, const char* const* argv) {
  Arguments arguments;
  Settings& settings = arguments.settings;
  CLI::App app("A game that knows one resolution, rendered at any other and paced. Defaults are in brackets.",
               "renderscale-demo");
  addSize(app, "--size", arguments.game.size, "The game's native size (640x360)");
  app.add_option("--cubes", arguments.game.cubes, "Cubes along an edge, 1 to 100 (40)")
      ->check(CLI::Range(1U, kMaxCubes))
      ->option_text("N");
  app.add_option("--rules", arguments.game.rules, "A rule file for the game")->option_text("FILE.toml");
  app.add_flag("--textures", arguments.listsTextures, "At the end, print each texture's scale and its cause");
  app.add_option("--scale", settings.scale, "0.25 to 16 (2)")->check(within(kMinScale, kMaxScale))->option_text("S");
  app.add_flag("--split", settings.split, "Show the left half native");
  addChoice(app, "--filter", settings.filter, kFilters);
  app.add_option("--sharpness", settings.sharpness, "Of the sharp filter, 0 to 1 (0.5)")
      ->check(within(0, 1))
      ->option_text("S");
  app.add_flag("--linear-light", settings.linearLight, "Filter light, and not its sRGB values");
  app.add_flag("--whole-fit", settings.wholeFit, "Show the picture at a whole multiple of its size");
  app.add_option("--load", settings.load, "GPU work to add to each frame, 0 to 100 ms (0)")
      ->check(within(0, kMaxLoad))
      ->option_text("MS");
  addChoice(app, "--pacing", settings.pacing, kPacingModes);
  const CLI::Option* presentMode = addChoice(app, "--present-mode", settings.presentMode, kPresentModes);
  const CLI::Option* window =
      addSize(app, "--window", arguments.window, "The size of the window (1280x720) or the screenshot (the host size)");
  app.add_option("--frames", arguments.frames, "Stop after this many (8 if headless), and print their timings")
      ->check(CLI::Range(1, INT32_MAX))
      ->option_text("N");

  CLI::Option* headless = app.add_flag("--headless", arguments.headless, "Open no window");
  CLI::Option* screenshot =
      app.add_option("--screenshot", arguments.screenshot, "Save the last frame instead, if headless")
          ->needs(headless)
          ->check([](const std::string& path) {
            return CLI::detail::to_lower(path).ends_with(".png") ? "" : "the name must end in .png";
          })
          ->option_text("FILE.png");
  std::string crop;
  const CLI::Option* cropped =
      app.add_option("--crop", crop, "The part to save, in native pixels")->needs(screenshot)->option_text("X,Y,W,H");
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    std::fputs(app.help().c_str(), stdout);
    return {};
  }

  if (arguments.headless && *presentMode) throw CLI::ValidationError("--present-mode", "--headless presents nothing");
  if (arguments.headless && *window && !*screenshot) {
    throw CLI::ValidationError("--window", "with --headless, it needs --screenshot");
  }
  if (*cropped) arguments.crop = parseCrop(crop, arguments.game.size);
  return arguments;
}

}  // namespace renderscale::demo

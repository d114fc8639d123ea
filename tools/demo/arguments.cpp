#include "arguments.hpp"

#include <cmath>
#include <cstdio>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace renderscale::demo {
namespace {

constexpr uint32_t kMaxSide = 8192;
constexpr uint32_t kMaxCubes = 100;

/// CLI::Range lets NaN through.
CLI::Validator within(float lowest, float highest) {
  const CLI::Validator notNan(
      [](const std::string& text) { return std::isnan(std::atof(text.c_str())) ? "Not a number" : ""; }, "");
  return CLI::Range(lowest, highest).description("") & notNan;
}

CLI::Option* addSize(CLI::App& app, const char* flag, auto& size, const char* help) {
  const auto set = [&size](std::pair<uint32_t, uint32_t> sides) { size = Extent{sides.first, sides.second}; };
  return app.add_option_function<std::pair<uint32_t, uint32_t>>(flag, set, help)
      ->delimiter('x')
      ->check(CLI::Range(1U, kMaxSide))
      ->option_text("WxH");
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
  app.add_option("--scale", settings.scale, "0.25 to 16 (2)")->check(within(kMinScale, kMaxScale))->option_text("S");
  app.add_flag("--split", settings.split, "Show the left half native");
  addChoice(app, "--filter", settings.filter, kFilters);
  app.add_option("--load", settings.load, "GPU work to add to each frame, 0 to 100 ms (0)")
      ->check(within(0, kMaxLoad))
      ->option_text("MS");
  addChoice(app, "--pacing", settings.pacing, kPacingModes);
  CLI::Option* presentMode = addChoice(app, "--present-mode", settings.presentMode, kPresentModes);
  addSize(app, "--window", arguments.window, "The size of the window (1280x720) or the screenshot (the host size)");
  app.add_option("--frames", arguments.frames, "Stop after this many (8 if headless), and print their timings")
      ->check(CLI::Range(1, INT32_MAX))
      ->option_text("N");

  CLI::Option* headless = app.add_flag("--headless", arguments.headless, "Open no window")->excludes(presentMode);
  CLI::Option* screenshot =
      app.add_option("--screenshot", arguments.screenshot, "Save the last frame instead, if headless")
          ->needs(headless)
          ->option_text("FILE.png");
  std::vector<uint32_t> crop;
  app.add_option("--crop", crop, "The part to save, in native pixels")
      ->delimiter(',')
      ->expected(4)
      ->check(CLI::Range(0U, kMaxSide))
      ->needs(screenshot)
      ->option_text("X,Y,W,H");
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    std::fputs(app.help().c_str(), stdout);
    return {};
  }

  if (!crop.empty()) {
    arguments.crop = Rect{static_cast<int32_t>(crop[0]), static_cast<int32_t>(crop[1]), crop[2], crop[3]};
    const auto [width, height] = arguments.game.size;
    if (arguments.crop->empty() || crop[0] + crop[2] > width || crop[1] + crop[3] > height) {
      throw CLI::ValidationError("--crop", "it is empty, or reaches outside the native size");
    }
  }
  return arguments;
}

}  // namespace renderscale::demo

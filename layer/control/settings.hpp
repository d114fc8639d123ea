// What a player can ask of the layer. Each setting has one name: `frame-rate` is the flag --frame-rate and the
// variable RENDERSCALE_FRAME_RATE.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <renderscale/pacing.hpp>
#include <renderscale/vulkan/output_filter.hpp>

namespace renderscale::control {

struct Settings {
  /// From kMinScale to kMaxScale. No value means `fit`: the window stays native, and a picture that the program
  /// stretches into the window is scaled up by as much as it is stretched.
  std::optional<float> scale{};
  vulkan::Filter filter = vulkan::Filter::Area;
  float sharpness = 0.5F;
  /// The rule file that was given, or else the one found by the program's name. Empty if there is none.
  std::string rules{};
  /// Empty if shaders are not to be saved.
  std::string shaderFolder{};
  double frameRate = 0;
  PacingMode pacing = PacingMode::JustInTime;
};

/// Describes one member of Settings, and converts it from and to text.
struct Setting {
  std::string_view name;
  std::string_view form;  ///< the value's placeholder in the help, such as FILE
  std::string_view help;
  std::string_view expected;  ///< for the message about a bad value
  bool isLive;                ///< it can change while the program runs
  bool (*parse)(std::string_view text, Settings& settings);
  std::string (*print)(const Settings& settings);

  [[nodiscard]] std::string variable() const;
  /// Parses `text` into `settings`. For a bad value, changes nothing and returns a message that says what was expected.
  [[nodiscard]] std::optional<std::string> assign(std::string_view text, Settings& settings) const;
};

std::span<const Setting> allSettings();

/// A bad value leaves the default, with a line on standard error: the program must run all the same.
Settings settingsFromEnvironment();

/// The file name that this process was started by, without its folder. Under Wine, that of the Windows program.
std::string programName();

/// Writes "renderscale: " and the line to standard error.
void say(std::string_view line);

}  // namespace renderscale::control

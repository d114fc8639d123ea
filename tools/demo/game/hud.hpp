// A line of text, drawn as sprites from an atlas with one texel to a pixel.
#pragma once

#include <string_view>

#include "game/console.hpp"

namespace renderscale::demo {

class Hud {
public:
  /// The rows at the top of the screen that it keeps to.
  static constexpr uint32_t kRows = 18;

  Hud(console::Console& console, console::Size screen);

  /// It has digits, "%" and the letters of "CORE". Any other character is a space.
  void draw(console::Texture target, std::string_view text);

private:
  console::Console& console_;
  console::Size screen_;
  console::Texture atlas_;
  console::Program sprites_;
  bool isUploaded_ = false;
};

}  // namespace renderscale::demo

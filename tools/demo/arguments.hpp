#pragma once

#include <string>

#include "app/settings.hpp"

namespace renderscale::demo {

struct Arguments {
  GameOptions game;
  Settings settings;
  bool listsTextures = false;
  bool headless = false;
  std::optional<uint32_t> frames;
  std::optional<Extent> window;
  std::string screenshot;
  std::optional<Rect> crop;
};

/// Returns nothing if it has printed the help. Throws for bad arguments.
std::optional<Arguments> parseArguments(int argc, const char* const* argv);

}  // namespace renderscale::demo

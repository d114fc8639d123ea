// The guest: a field of cubes around a glowing core. It knows only the console and its one screen size.
#pragma once

#include <vector>

#include "game/console.hpp"
#include "game/hud.hpp"

namespace renderscale::demo {

/// Where the player looks from, in radians, and when, in seconds.
struct Input {
  float yaw = 0.62F;
  float pitch = 0.36F;
  float time = 0;
};

/// What the game's own logic has learnt from the GPU.
struct Readings {
  float coreVisible = 0;  ///< 0 to 1, by an occlusion query
  float exposure = 1;     ///< from a texture that the CPU reads
};

class Game {
public:
  /// `cubes` is the count along an edge.
  Game(console::Console& console, console::Size screen, uint32_t cubes);

  void render(const Input& input);
  [[nodiscard]] const Readings& readings() const { return readings_; }

private:
  /// As in shaders/common.glsl.
  struct Constants {
    std::array<float, 3> eye{};
    float time = 0;
    std::array<float, 2> screen{};
    uint32_t cubes = 0;
    float coreRadius = 0;
    float focalLength = 0;
    float blurRadius = 0;
    Readings readings;
  };

  [[nodiscard]] std::span<const std::byte> constantBytes() const;
  void bind(console::Program program, const console::Bindings& bindings);
  void cover(console::Program program, const console::Bindings& bindings);
  void drawWorld();
  void drawLights();
  void drawBloom();
  void measureExposure();

  console::Console& console_;
  console::Size screen_;
  Constants constants_;
  Readings readings_;

  console::Texture shadowMap_, scene_, depth_, shaded_, brightness_, picture_;
  std::vector<console::Texture> bloom_;
  console::Program shadows_, backdrop_, cubes_, creases_, core_, sparks_, shrink_, spread_, meter_, finish_;
  Hud hud_;
};

}  // namespace renderscale::demo

// What a user may say about the world in which a shader runs. All the rest is made up.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/verify/picture.hpp"

namespace renderscale::verify {

/// At an odd whole scale, the middle host pixel lies exactly where its native pixel does. So 3 is always tested.
inline constexpr float kExactScale = 3;

struct GivenTexture {
  std::string name;  ///< or "SET:BINDING"
  Picture picture;
};

struct GivenUniform {
  std::string name;            ///< the end of a member's path: "color", "lights.color" or "scene.lights.color"
  std::vector<double> values;  ///< they repeat to fill the member
};

struct Settings {
  float scale = kExactScale;
  std::optional<Extent> size{};  ///< native
  std::vector<GivenTexture> textures{};
  std::vector<GivenUniform> uniforms{};
  bool wantsPictures = false;
};

}  // namespace renderscale::verify

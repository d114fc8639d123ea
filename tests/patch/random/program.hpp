// Random fragment shaders that compute a fetch coordinate, each with a model of what the phase table says about it.
#pragma once

#include <array>
#include <functional>

#include "patch/modules.hpp"
#include "patch/pixels.hpp"

namespace renderscale::test {

/// An integer as the phase table sees it.
struct Coordinate {
  enum class Kind : uint8_t {
    Same,         ///< for all pixels
    Traced,       ///< `phase` holds its phase
    OwnPhase,     ///< no row fits
    Unspecified,  ///< the table can be read in more than one way, so only the texel is certain
  };
  int value = 0;
  Kind kind = Kind::Same;
  double phase = 0.5;
  bool multiplied = false;
};

struct RandomProgram {
  Code code;  ///< fetches from a source of 64x64
  std::function<std::array<Coordinate, 2>(Point pixel)> model;
};

/// The same on every platform for one seed.
RandomProgram randomProgram(uint32_t seed);

}  // namespace renderscale::test

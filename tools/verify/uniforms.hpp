// Made-up values for uniforms, push constants and buffers.
#pragma once

#include "tools/verify/pass.hpp"
#include "tools/verify/settings.hpp"

namespace renderscale::verify {

/// What interpolated inputs hold.
enum class Inputs : uint8_t {
  Unit,    ///< from 0 to 1 across the picture
  Nudged,  ///< like Unit, but moved by 1/16 of a pixel, so that no sample lies on the edge between two texels
  Pixels,  ///< the native position
};

/// One way to make up the values whose names and types suggest nothing.
struct Guess {
  const char* name;
  float leastReal;
  float mostReal;
  int whole;
  Inputs inputs;
  bool registers = false;  ///< arrays of integers hold the bits of floats, as recompilers keep them
  bool sizes = false;      ///< all vectors are the picture's size
  bool large = false;      ///< the picture is 320x240, for shaders that have a console's size written into them
};

/// In the order in which they are tried.
inline constexpr std::array kGuesses{
    Guess{"halves", 0.3F, 0.8F, 1, Inputs::Unit},
    Guess{"ones", 1, 1, 0, Inputs::Nudged, true},
    Guess{"small", 0.01F, 0.05F, 2, Inputs::Nudged, true},
    Guess{"sizes", 1, 1, 1, Inputs::Pixels, false, true},
    Guess{"zeros", 0, 0, 0, Inputs::Nudged},
    Guess{"several", 2, 4, 4, Inputs::Nudged},
    Guess{"large", 0.3F, 0.8F, 1, Inputs::Nudged, true, false, true},
};

/// A random-looking number from 0 to 1, which is the same on every machine.
float noise(uint32_t seed);

/// Whether `--uniform given=...` means this member.
bool isNamed(const Member& member, const std::string& given);

/// Throws if a given uniform's values don't suit its member.
Bytes makeUpBlock(const Block& block, const Guess& guess, Extent size, const Settings& settings);
Bytes makeUpTexelBuffer(Scalar scalar);

}  // namespace renderscale::verify

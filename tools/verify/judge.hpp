// Whether a scaled picture agrees with what the original shader drew. docs/verifying.md has these tests in words.
// They know nothing of how the patcher works, or a mistake there could be made here too.
#pragma once

#include <optional>

#include "tools/verify/obstacle.hpp"
#include "tools/verify/pass.hpp"

namespace renderscale::verify {

/// How a patched shader can be wrong.
enum class Fault : uint8_t { Driver, ScaleOne, Buffer, Centres, Strays, Texels, Ramp, Pattern };

/// The stable name that JSON reports use.
std::string_view name(Fault fault);
/// What the wrong pixels or words do, as in "12 pixels ...".
std::string_view describe(Fault fault);

/// What the original drew into one output. All but the first can only excuse a difference, and cost more runs.
struct Oracle {
  const Picture& native;
  /// With its inputs moved by a hair. Where they differ, rounding decides, as it does on the edge between two texels.
  std::vector<const Picture*> shaken{};
  /// At each host pixel's own place. It shows what lies between the native pixels.
  const Picture* fine = nullptr;
  bool isBlind = false;  ///< there can be no such picture, as for a storage image
};

struct Mismatch {
  Fault fault = Fault::ScaleOne;
  size_t wrong = 0;
  size_t among = 0;
  float largest = 0;          ///< difference, at scale 1
  std::vector<bool> marks{};  ///< for each pixel of the scaled picture
};

using Test = std::optional<Mismatch>(const Oracle& oracle, const Picture& scaled);

/// At an odd whole scale, the middle host pixel has its native pixel's value.
Test compareCentres;
/// No host pixel is far from all values around it.
Test findStrays;
/// Each host pixel has its native pixel's value. For pictures that were like that at the exact scale.
Test compareTexels;
/// Where the native picture is an even slope, the scaled one is that slope or steps along it: not moved, and no
/// sawtooth.
Test compareRamps;
/// A native pixel's host pixels have its value on average.
Test compareMeans;

std::optional<Mismatch> compareBits(const Output& native, const Output& other);
/// Floats may differ by rounding.
std::optional<Mismatch> compareBuffers(const Output& native, const Output& scaled);

/// Whether rounding decides most of the picture.
bool isUnsteady(const Oracle& oracle);

/// Why agreeing with these outputs would prove little, if so.
std::optional<Obstacle> dullnessOf(const Outputs& outputs);

}  // namespace renderscale::verify

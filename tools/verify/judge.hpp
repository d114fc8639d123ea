// Whether a scaled picture agrees with what the original shader drew. docs/verifying.md has these tests in words. The
// tests know nothing of how the patcher works, so that they can't repeat its mistakes.
#pragma once

#include <optional>

#include "tools/verify/obstacle.hpp"
#include "tools/verify/pass.hpp"

namespace renderscale::verify {

/// How a patched shader can be wrong.
enum class Fault : uint8_t { Driver, ScaleOne, Buffer, Centres, Strays, Texels, Ramp, Pattern };

/// The stable name that JSON reports use.
std::string_view name(Fault fault);
/// The fault in words. Except for Fault::Driver, they complete a sentence such as "12 of 2880 values of 'color' ...".
std::string_view describe(Fault fault);

/// What the original shader drew into one output. A test needs only `native`. The other pictures cost further runs, and
/// can only excuse a difference.
struct Oracle {
  const Picture& native;
  /// The native picture again, drawn with the inputs moved by 1/512 of a pixel in several directions. Where these
  /// differ, rounding decides the pixel, as it does for a sample on the edge between two texels.
  std::vector<const Picture*> shaken{};
  /// What the original draws at the centre of each host pixel. This shows the detail between the native pixels.
  const Picture* fine = nullptr;
  bool isBlind = false;  ///< `fine` can't be drawn for this output, as for a storage image
};

struct Mismatch {
  Fault fault = Fault::ScaleOne;
  size_t wrong = 0;
  size_t among = 0;
  float largest = 0;          ///< the largest difference; set only for Fault::ScaleOne
  std::vector<bool> marks{};  ///< for each pixel of the scaled picture, whether it is wrong
};

using Test = std::optional<Mismatch>(const Oracle& oracle, const Picture& scaled);

/// At an odd whole scale, the middle host pixel has its native pixel's value.
Test compareCentres;
/// No host pixel is far from all the values that the original draws around it.
Test findStrays;
/// Each host pixel has its native pixel's value. This is asked only of a shader whose native pixels became flat blocks
/// at kExactScale.
Test compareTexels;
/// Where the native picture is an even slope, the scaled one is that slope or steps along it: not moved, and no
/// sawtooth.
Test compareRamps;
/// A native pixel's host pixels have its value on average.
Test compareMeans;

std::optional<Mismatch> compareBits(const Output& native, const Output& other);
/// Compares two buffers word by word. Floats may differ by 0.1%.
std::optional<Mismatch> compareBuffers(const Output& native, const Output& scaled);

/// Whether rounding decides most of the picture.
bool isUnsteady(const Oracle& oracle);

/// If every output is blank, of one colour or not a number, then agreeing with them proves little, and this says which.
std::optional<Obstacle> dullnessOf(const Outputs& outputs);

}  // namespace renderscale::verify

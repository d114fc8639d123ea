// Finds what a shader assumes about the pixel grid: that centres lie at .5, that a neighbour is one texel away, that a
// quad is 2x2 pixels, or that one texel maps to one pixel. It looks at where values flow, so it doesn't matter how the
// shader spells an assumption. docs/effects.md has examples, and sweep.cpp says how the search works.
#pragma once

#include "passes/analysis/images.hpp"

namespace renderscale::passes {

// clang-format off
/// What a shader may be assuming about an operand. These are only candidates, and each rewrite checks the numbers.
#define RENDERSCALE_ASSUMPTIONS(X) \
  X(Pattern)   /* it goes through mod, fract, floor or a sine, which may repeat every few pixels */ \
  X(Exact)     /* it is compared with what it is only at a centre */ \
  X(Numbering) /* it grows in step with the position, and leaves the shader or becomes an integer */ \
  X(Parity)    /* its remainder says which pixel of a quad this is */ \
  X(Nudged)    /* it is made whole for a fetch, after something was added to it */ \
  X(Distance)  /* its derivative stands for one native pixel */

/// What becomes of the texels that an instruction reads.
#define RENDERSCALE_FATES(X) \
  X(Copied)   /* they may map one to one to pixels */ \
  X(Weighted) /* by a place inside the native texel, as in a bilinear filter */ \
  X(Unpacked) /* the pixel's position picks a part of their bits, or they are the bytes of one value */ \
  X(Blurred)  /* averaged with others of the same texture, at a fixed distance */
// clang-format on

#define RENDERSCALE_ENUMERATOR(name) name,
enum class Assumption : uint8_t { RENDERSCALE_ASSUMPTIONS(RENDERSCALE_ENUMERATOR) };
enum class Fate : uint8_t { RENDERSCALE_FATES(RENDERSCALE_ENUMERATOR) };
#undef RENDERSCALE_ENUMERATOR

/// An operand at which an assumption shows.
struct Spot {
  Instruction instruction;
  uint32_t word = 0;
  Assumption assumption = Assumption::Pattern;
  Flags<uint32_t> lanes{};
  bool followsFract = false;  ///< it is floor(x), and must move whenever the pattern fract(x) does
};

struct Grid {
  explicit Grid(Pool& pool) : spots(pool), fates(pool) {}

  Vector<Spot> spots;
  Vector<Flags<Fate>> fates;  ///< for each image use
  bool onlyBlurs = false;     ///< everything that the shader writes is made of blurred texels
  /// It normalizes an interpolated vector, so it is not drawing a sprite or a screen.
  bool lightsSurface = false;
  bool takesSteppedDerivative = false;  ///< it takes a derivative of something computed from floor(gl_FragCoord)
  /// These two are for a kernel. A descriptor's index may depend on the group, or a barrier lies in a branch.
  bool picksDescriptorByGroup = false;
  bool branchesAroundBarrier = false;
};

Grid findGrid(const Shader& shader, const Images& images);

}  // namespace renderscale::passes

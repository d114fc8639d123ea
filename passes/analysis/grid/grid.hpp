// What a shader assumes about the pixel grid: centres at .5, neighbours one texel away, quads of 2x2 pixels, one texel
// to a pixel. Each assumption shows in where values flow, however the shader spells it.
#pragma once

#include "passes/analysis/images.hpp"

namespace renderscale::passes {

// clang-format off
/// What may be assumed of an operand. The rewrites check the numbers.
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

/// An operand of an instruction.
struct Spot {
  Instruction instruction;
  uint32_t word = 0;
  Assumption assumption = Assumption::Pattern;
  Flags<uint32_t> lanes{};
};

struct Grid {
  explicit Grid(Pool& pool) : spots(pool), fates(pool) {}

  Vector<Spot> spots;
  Vector<Flags<Fate>> fates;            ///< for each image use
  bool onlyBlurs = false;               ///< all that it writes is made of blurred texels
  bool lightsSurface = false;           ///< it normalizes an interpolated vector, so it draws no sprite or screen
  bool takesSteppedDerivative = false;  ///< of what was computed from the whole part of gl_FragCoord
  /// For a kernel: a descriptor's index, or whether a barrier is reached, may depend on the group.
  bool picksDescriptorByGroup = false;
  bool branchesAroundBarrier = false;
};

Grid findGrid(const Shader& shader, const Images& images);

}  // namespace renderscale::passes

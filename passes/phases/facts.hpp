// Facts say what may be true of a value behind a coordinate, on any path that leads to it. They decide which phase
// rules can apply, so code is written only for those. They also show whether a store is at the pixel's own position.
//
// In this folder, a value is "whole" if it is the same throughout a native pixel but differs between native pixels, as
// ivec2(gl_FragCoord.xy) is. Such a value has a phase. It may be held in a float.
#pragma once

#include <optional>

#include <renderscale/flags.hpp>

namespace renderscale::passes {

// clang-format off
#define RENDERSCALE_FACTS(X) \
  /* Its kind. In arithmetic, a later kind absorbs an earlier one. */ \
  X(Uniform)        /* the same for all pixels */ \
  X(Whole)          /* steps from one native texel to the next, so it has a phase */ \
  X(Continuous)     /* changes from one host pixel to the next */ \
  /* How its phase came about; see PhaseStep. */ \
  X(Centre) X(Position) X(Fraction) X(Flipped) X(Divided) X(Untraced) X(Swizzled) \
  X(Rescaled)       /* multiplied by a uniform value that may flip or divide */ \
  /* What it is: a part of the pixel's position, or of a remainder. */ \
  X(IsFragCoord) X(IsPixelAsFloat) X(IsPixel) X(IsGroup) X(IsGroupStart) X(IsLocal) \
  X(IsQuotient)     /* some a / k, which numbers tiles */ \
  X(IsTileStart)    /* that times k, so that subtracting it is a mod k spelled out */ \
  X(IsOther) \
  /* What it was computed from. */ \
  X(FromX) X(FromY) \
  X(FromIndex)      /* an id that belongs to no one axis */ \
  X(FromInvocation) /* and not only from the id of its group */ \
  X(FromImage) \
  X(FromElsewhere)  /* an interpolated input, or what is not known */ \
  X(Multiplied)     /* one native pixel may move it by more or less than 1 */
// clang-format on

#define RENDERSCALE_FACT(fact) fact,
enum class Fact : uint8_t { RENDERSCALE_FACTS(RENDERSCALE_FACT) };
#undef RENDERSCALE_FACT
using Facts = Flags<Fact>;

inline constexpr Facts kKinds{Fact::Uniform, Fact::Whole, Fact::Continuous};
inline constexpr Facts kHistory{Fact::Centre,  Fact::Position, Fact::Fraction, Fact::Flipped,
                                Fact::Divided, Fact::Untraced, Fact::Swizzled, Fact::Rescaled};
inline constexpr Facts kIdentities{Fact::IsFragCoord, Fact::IsPixelAsFloat, Fact::IsPixel,
                                   Fact::IsGroup,     Fact::IsGroupStart,   Fact::IsLocal,
                                   Fact::IsQuotient,  Fact::IsTileStart,    Fact::IsOther};
inline constexpr Facts kFromIds{Fact::FromX, Fact::FromY, Fact::FromIndex};
inline constexpr Facts kSources = kFromIds | Fact::FromInvocation | Fact::FromImage | Fact::FromElsewhere;
/// The facts that a rule hands on if it keeps the phase.
inline constexpr Facts kPhaseFacts = kHistory | Fact::Multiplied;

inline constexpr Facts kConstant{Fact::Uniform, Fact::Centre};

/// The axis of the pixel's position that a value comes from, if there is exactly one.
inline std::optional<uint32_t> axisOf(Facts facts) {
  if ((facts & kFromIds) == Fact::FromX) return 0;
  return (facts & kFromIds) == Fact::FromY ? std::optional(1U) : std::nullopt;
}

/// Whether the value has this identity on every path, and always on the same axis.
inline bool isCertainly(Facts facts, Fact identity) { return (facts & kIdentities) == identity && axisOf(facts); }

}  // namespace renderscale::passes

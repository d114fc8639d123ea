// An effect with a bound on its flaws. Instantiate Effects with some, and cases.cpp tests them.
#pragma once

#include <variant>

#include <gtest/gtest.h>

#include "effects/player.hpp"

namespace renderscale::test {

/// Stands for PolicyOptions::mendsEffects.
struct NativeTextures {};

/// What makes an effect right, so that it must be wrong without. Nothing, if that has no switch or none is needed.
using Cure = std::variant<std::monostate, Feature, NativeTextures>;

struct Case {
  std::string name;
  Effect effect;
  Measure flaw = pixelError;
  double bound = 0;
  Cure cure{};
  std::vector<float> scales{1.5, 2, 3, 4};
};

inline void PrintTo(const Case& tested, std::ostream* out) { *out << tested.name; }

class Effects : public testing::TestWithParam<Case> {};

/// For bounds that hold only where all native pixels get the same number of host pixels.
inline std::vector<float> wholeScales() { return {2, 3, 4}; }

/// Each of these draws to "source".
inline Step ramp() { return {"source", {}, "color = vec4(gl_FragCoord.x);"}; }
inline Step wall() { return {"source", {}, "color = vec4(uv.x > 0.5);"}; }
inline Step numbers() { return {"source", {}, "color = vec4(p.x + 100 * p.y);"}; }

}  // namespace renderscale::test

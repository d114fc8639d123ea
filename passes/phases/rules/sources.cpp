// The rules for the values that coordinates start from. Their facts nearly always settle the phase, so they need little
// code.
#include "passes/phases/rules/rule.hpp"

namespace renderscale::passes {
namespace {

Facts axisFactOf(const Case& step) { return kAlongY.has(step.step()) ? Fact::FromY : Fact::FromX; }
Facts multipliedIfIndex(const Case& step) { return when(step.kernel.idsAreIndices, Fact::Multiplied); }

template <Facts (*Of)(const Case&)>
constexpr Rule kSource{Of, ownCompanion};

Facts uniform(const Case& /*step*/) { return kConstant | Fact::IsOther; }
Facts interpolated(const Case& /*step*/) { return {Fact::Continuous, Fact::FromElsewhere, Fact::IsOther}; }
Facts opaque(const Case& /*step*/) {
  return {Fact::Whole, Fact::Untraced, Fact::FromImage, Fact::FromElsewhere, Fact::IsOther};
}

Facts fragCoord(const Case& step) {
  return axisFactOf(step) | Facts{Fact::FromInvocation, Fact::Continuous, Fact::IsFragCoord};
}

Facts globalId(const Case& step) { return axisFactOf(step) | Fact::FromInvocation | factsOfPixel(step); }

Facts localId(const Case& step) {
  return axisFactOf(step) | Facts{Fact::FromInvocation, Fact::Whole, Fact::Position, Fact::IsLocal} |
         multipliedIfIndex(step);
}

Facts groupId(const Case& step) {
  return axisFactOf(step) | Facts{Fact::Whole, Fact::Swizzled, Fact::IsGroup} | multipliedIfIndex(step);
}

Facts localIndex(const Case& /*step*/) {
  return {Fact::Whole, Fact::Swizzled, Fact::FromIndex, Fact::FromInvocation, Fact::IsOther};
}

}  // namespace

const Rule kUniformRule = kSource<uniform>;
const Rule kInterpolatedRule = kSource<interpolated>;
const Rule kOpaqueRule = kSource<opaque>;
const Rule kFragCoordRule = kSource<fragCoord>;
const Rule kGlobalIdRule = kSource<globalId>;
const Rule kLocalIdRule = kSource<localId>;
const Rule kGroupIdRule = kSource<groupId>;
const Rule kLocalIndexRule = kSource<localIndex>;

}  // namespace renderscale::passes

#include "passes/emit/texels.hpp"

namespace renderscale::passes {

using namespace ir;
using Values = llvm::ArrayRef<Value>;

namespace {

// In host texels. Up to 32768 of them, all rounding errors in a position add up to less, so keeping this far inside
// a native texel does the work of an integer clamp without a division.
constexpr double kMargin = 1.0 / 128;

// A centre exactly on an edge belongs to the texel after it. This relative nudge outweighs the rounding errors that
// could put it before.
constexpr double kNudge = 1.0 / (1 << 21);

// Past any image's edge. It keeps a wild coordinate from owning a long run of texels.
constexpr double kFarOutside = 65536;

Value sizeAt(Value base, Value level) { return toFloat(max(level ? base >> level : base, 1)); }

}  // namespace

Value nativeSize(Value entry, Value level) { return sizeAt(toInt(entry.zw()), level); }

Value hostSize(Value entry, Value level) {
  const Value scale = entry.xy();
  return sizeAt(toInt(scale * entry.zw() + 0.5), level);
}

Value levelScale(Value entry, Value level) {
  return entry.builder->call("rs_levelScale", kVec2, {{"entry", entry}, {"level", level}}, [](Values in) {
    const Value host = hostSize(in[0], in[1]);
    return host / nativeSize(in[0], in[1]);
  });
}

Value hostTexel(Value texel, Value phase, Value scale) {
  return texel.builder->call("rs_hostTexel", kIVec2, {{"texel", texel}, {"phase", phase}, {"scale", scale}},
                             [](Values in) {
                               const Value far = in[2] - kMargin;
                               const Value inside = clamp(in[1] * in[2], kMargin, far);
                               return toInt(floor(toFloat(in[0]) * in[2] + inside));
                             });
}

Value firstOwnedTexel(Value texel, Value scale) { return ceil(texel * (scale * (1 - kNudge)) - 0.5); }

Value ownedTexels(Value texel, Value scale) {
  const Value edge = toFloat(clamp(texel, -1, kFarOutside));
  return toInt(join({firstOwnedTexel(edge, scale), firstOwnedTexel(edge + 1, scale)}));
}

Value ownerOf(Value host, Value scale) { return toInt((toFloat(host) + 0.5) / scale * (1 + kNudge)); }

Value phaseIn(Value texel, Value host, Value scale) { return (host + 0.5) / scale - texel; }

}  // namespace renderscale::passes

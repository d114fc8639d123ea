#include "passes/emit/texels.hpp"

namespace renderscale::passes {

using namespace ir;

namespace {

// A centre that lies exactly on an edge belongs to the texel after it, but rounding could put it on either side. So the
// scale is made smaller by 4 units in the last place. That moves each edge back by more than all rounding errors
// together, of which Vulkan allows a division 2.5 units.
constexpr double kNudged = 1 - 1.0 / (1 << 21);

// In host texels. Below scale 1, a read stays this far inside its native texel, which is more than a position can be
// rounded by.
constexpr double kMargin = 1.0 / 128;

/// At an integer scale no centre lies on an edge, so the scale stays exact.
Value nudged(Value scale) {
  const Value smaller = scale * kNudged;
  return max(smaller, floor(scale));
}

Value sizeAt(Value base, Value level) { return max(level ? toFloat(toInt(base) >> level) : floor(base), 1); }

}  // namespace

Value nativeSize(Value entry, Value level) { return sizeAt(entry.zw(), level); }

Value hostSize(Value entry, Value level) {
  const Value scale = entry.xy();
  return sizeAt(scale * entry.zw() + 0.5, level);
}

Value levelScale(Value entry, Value level) {
  return entry.builder->call("rs_levelScale", kVec2, {{"entry", entry}, {"level", level}},
                             [](llvm::ArrayRef<Value> in) {
                               const Value host = hostSize(in[0], in[1]);
                               return host / nativeSize(in[0], in[1]);
                             });
}

Value nativePosition(Value host, Value scale) { return host / nudged(scale); }

Value firstOwnedTexel(Value texel, Value scale) {
  return texel.builder->call("rs_firstHostTexel", kVec2, {{"texel", texel}, {"scale", scale}},
                             [](llvm::ArrayRef<Value> in) { return ceil(in[0] * (in[1] * kNudged) - 0.5); });
}

// Clamping the position to half a host texel inside the native texel's edges keeps it to the host texels that it owns.
Value hostTexel(Value texel, Value phase, Value scale) {
  const auto body = [](llvm::ArrayRef<Value> in) {
    const Value width = named("width", nudged(in[2]));
    const Value margin = named("margin", select(less(in[2], 1), kMargin, 0.5));
    const Value far = width - margin;
    const Value inside = min(max(in[1] * in[2], margin), far);
    return floor(in[0] * width + inside);
  };
  if (texel.shape.lanes == 1) return body({texel, phase, scale});
  return texel.builder->call("rs_hostTexel", kVec2, {{"texel", texel}, {"phase", phase}, {"scale", scale}}, body);
}

Value middleHostTexel(Value texel, Value scale) { return floor((texel + 0.5) * scale); }

Value exactPhase(Value texel, Value phase, Value scale) {
  const Value start = texel * (scale * kNudged);
  const Value centre = floor(start + phase * scale) + 0.5;
  const Value exact = named("rs_exactPhase", centre / scale - texel);
  return select(less(abs(exact - 0.5), 0.5 + kMargin), exact, 0.5);
}

}  // namespace renderscale::passes

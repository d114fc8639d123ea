#include "passes/plan/copies.hpp"

#include "passes/emit/texels.hpp"

namespace renderscale::passes {

Value texelsOfCopy(Rewriter& rewriter, Value texel, Position position, Value scale, bool leftovers) {
  Builder& builder = rewriter.builder;
  const auto body = [&](llvm::ArrayRef<Value> in) {
    const Value direction = in.size() > 2 ? in[2] : Value();
    const auto along = [&](Pixel::Part part) {
      const Value own = named("copy", toFloat(rewriter.pixel.load(part)));
      if (!direction) return own;
      const Value axes = named("axes", abs(direction));
      const Value yAxis = axes[1];
      const Value transposed = less(yAxis, axes[0]);
      return select(transposed, builder.compute(Op::OpVectorShuffle, kVec2, {own.id, own.id, 1, 0}), own);
    };
    const Value first = named("first", firstOwnedTexel(in[0], in[1]));
    const Value end = named("end", firstOwnedTexel(in[0] + 1, in[1]));
    const Value copy = along(Pixel::Part::Copy);
    const Value from = named("from", first + copy);
    Value to = end;
    if (leftovers) {
      const Value next = copy + 1;
      const Value one = min(from + 1, end);
      to = select(equal(next, along(Pixel::Part::Copies)), end, one);
    }
    const Value forwards = join({from, to});
    if (!direction) return forwards;
    const Value both = first + end;
    const Value last = named("last", both - from);
    const Value backwards = leftovers ? join({both - to, last}) : join({last - 1, last + (end - from - 1)});
    return select(less(join({direction, direction}), 0), backwards, forwards);
  };
  const Value direction = rewriter.phases.direction(position);
  if (!direction)
    return builder.call(leftovers ? "rs_texelsOfCopy" : "rs_texelOfCopy", kVec4, {{"texel", texel}, {"scale", scale}},
                        body);
  return builder.call(leftovers ? "rs_turnedTexelsOfCopy" : "rs_turnedTexelOfCopy", kVec4,
                      {{"texel", texel}, {"scale", scale}, {"direction", direction}}, body);
}

}  // namespace renderscale::passes

// A size query returns the native size from the table, which no rounding of the host's can disturb.
#include "passes/rewrite/rewriter.hpp"

namespace renderscale::passes {
namespace {

Value nativeSizeFor(Value host, Value entry, Value level) {
  return host.builder->call("rs_nativeSize", kIVec2, {{"host", host}, {"entry", entry}, {"level", level}},
                            [](llvm::ArrayRef<Value> in) {
                              const Value native = max(toInt(in[1].zw()) >> in[2], 1);
                              // An entry with scale 1 need not hold a size.
                              return select(equal(in[1].xy(), 1), in[0], native);
                            });
}

}  // namespace

void rewriteSizeQueries(Rewriter& rewriter) {
  Builder& builder = rewriter.builder;
  rewriter.forEachUse(Feature::SizeQuery, [&](uint32_t index) {
    const ImageUse& use = rewriter.plan.textures.uses[index];
    const Instruction type = use.instruction.operand(1);
    const Value host = builder.import(builder.renumber(use.instruction), type);
    const Value entry = rewriter.entryOf(use);
    Value level = rewriter.levelOf(use);
    if (!level) level = builder.constant(kInt, 0);
    builder.exportAs(type, withXy(host, nativeSizeFor(host.xy(), entry, level)), use.instruction.result());
  });
}

}  // namespace renderscale::passes

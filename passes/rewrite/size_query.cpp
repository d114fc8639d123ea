// A size query returns the native size from the table. Dividing the host size by the scale could round wrongly.
#include "passes/rewrite/rewrites.hpp"

namespace renderscale::passes {
namespace {

void queryNativeSize(Rewriter& rewriter, const Site& site) {
  const ImageUse& use = rewriter.useAt(site);
  const Instruction type = rewriter.module.typeOf(use.instruction);
  Builder& builder = rewriter.builder;
  const Value entry = rewriter.entryOf(use);
  const Value level = rewriter.levelOf(use);
  builder.name(use.instruction.result(), "rs_nativeSize");
  rewriter.changes.convertResult(use.instruction, [&](Id result) {
    const Value host = builder.import(result, type);
    const Value base = toInt(entry.zw());
    const Value native = level ? max(base >> level, 1) : base;
    // An entry with scale 1 need not hold a size.
    const Value isNative = equal(entry.xy(), 1);
    return builder.exportAs(type, withXy(host, select(isNative, host.xy(), native)));
  });
}

}  // namespace

void planSizeQuery(const Findings& findings, Plan& plan) {
  forEachScaledUse(findings, [&](uint32_t index, const ImageUse& use) {
    if (use.is(ImageAction::QuerySize)) plan.addUse(index, queryNativeSize);
  });
}

}  // namespace renderscale::passes

#include "passes/rewrite/rewriter.hpp"

#include <llvm/ADT/STLExtras.h>

#include "passes/emit/marker.hpp"
#include "passes/emit/texels.hpp"

namespace renderscale::passes {
namespace {

bool someLackSlots(const Textures& textures) {
  const auto isShared = [](const ImageUse& use) { return !use.origins.isOne(); };
  const auto lacksSlot = [](const Descriptor& descriptor) {
    return !descriptor.isScaled() && !descriptor.usage.empty();
  };
  return llvm::any_of(textures.uses, isShared) && llvm::any_of(textures.descriptors, lacksSlot);
}

}  // namespace

Rewriter::Rewriter(const Shader& source, const Plan& chosen, const TableLayout& layout, Builder& output)
    : shader(source),
      plan(chosen),
      builder(output),
      table(builder, layout, someLackSlots(plan.textures)),
      pixel(source, builder, table, plan.resolution.dispatch),
      descriptors(plan.textures, builder),
      phases(plan.coordinates, builder, pixel),
      shifts(source, plan.coordinates, builder, phases),
      mayBeNonUniform(source.module.declares(spv::Capability::ShaderNonUniform)) {}

void Rewriter::forEachUse(Flags<Feature> rewrites, llvm::function_ref<void(uint32_t)> visit) const {
  if (!plan.features.hasAny(rewrites)) return;
  for (uint32_t index = 0; index < plan.rewrites.size() && !shader.module.fault(); ++index) {
    if (plan.rewrites[index].hasAny(rewrites)) visit(index);
  }
}

Value Rewriter::levelOf(const ImageUse& use) {
  const Id level = use.instruction.level();
  return level == 0 || numericConstant(shader.module, level, 0) == 0 ? Value() : builder.import(level);
}

Value Rewriter::scaleOf(const ImageUse& use) {
  const Value slot = descriptors.slot(use);
  const Value level = levelOf(use);
  if (level) return levelScale(table.entry(slot), level);
  const auto base = [&] { return table.entry(slot).xy(); };
  const bool isConstant = use.origins.isOne() && plan.textures.descriptors[use.origins.texture].count == 1;
  return isConstant ? builder.oncePerFunction(slot.id, kVec2, base) : base();
}

Value Rewriter::texelOf(const ImageUse& use) {
  const Value texel = builder.import(use.instruction.coordinate());
  const Id offset = use.instruction.texelOffset();
  if (offset == 0) return texel;
  const Value xy = texel.xy();
  return withXy(texel, xy + builder.import(offset).xy());
}

void Rewriter::markNonUniform(Words ids) {
  if (!mayBeNonUniform) return;
  for (const Id id : ids) builder.decorate(id, spv::Decoration::NonUniform);
}

ImageWords::ImageWords(const Module& module, ImageInstruction instruction)
    : instruction_(instruction), words_(module.pool()) {
  words_.append(instruction.from(1));
  // A malformed instruction may be too short for the words that callers set.
  while (words_.size() + 1 < instruction.maskWord()) words_.push(instruction[words_.size() + 1]);
}

void ImageWords::dropTexelOffset() {
  for (const ImageOperand offset : {ImageOperand::Offset, ImageOperand::ConstOffset}) {
    const uint32_t index = instruction_.wordOf(offset);
    if (index == 0 || index > words_.size()) continue;
    std::copy(words_.begin() + index, words_.end(), words_.begin() + index - 1);
    words_.pop();
    (*this)[instruction_.maskWord()] &= ~word(offset);
  }
}

void rewrite(const Shader& shader, const Plan& plan, const TableLayout& layout, Builder& builder) {
  Rewriter rewriter(shader, plan, layout, builder);
  rewriteBuiltIns(rewriter);
  rewriteFetches(rewriter);
  rewriteSizeQueries(rewriter);
  rewriteSampling(rewriter);
  rewriteStores(rewriter);
  guardBufferWrites(rewriter);
  // Each of these may ask the later ones for more.
  rewriter.descriptors.finish();
  rewriter.shifts.finish();
  rewriter.phases.finish();
  rewriter.pixel.writePrologues();
  markAsPatched(builder);
}

}  // namespace renderscale::passes

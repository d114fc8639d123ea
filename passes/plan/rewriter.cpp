#include "passes/plan/rewriter.hpp"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include "passes/emit/texels.hpp"
#include "passes/table/marker.hpp"

namespace renderscale::passes {
namespace {

bool someLackSlots(const Findings& findings) {
  const Images& images = findings.images;
  const auto isShared = [](const ImageUse& use) { return !use.origins.isOne(); };
  const auto lacksSlot = [&](uint32_t index) {
    return !findings.isScaled(index) && !images.descriptors[index].usage.empty();
  };
  return std::ranges::any_of(images.uses, isShared) &&
         llvm::any_of(llvm::seq(0U, images.descriptors.size()), lacksSlot);
}

Pixel::Setting pixelSetting(const Findings& findings, const TableLayout& layout) {
  const Scaling& scaling = findings.scaling;
  // Entry 0 may hold the requested scale, but a target's own entry holds its exact one.
  const bool hasOwnGrid = scaling.dispatch == Dispatch::Scaled && scaling.onlyTarget;
  // The exact phase helps only a kernel that stores at its global id. It also differs within a group, which a kernel
  // that needs uniform groups can't allow.
  const bool isOfCopy = !scaling.storesAtOwnPosition || findings.coordinates.kernel.needsUniformGroups;
  return {scaling.dispatch, hasOwnGrid ? layout.slots[*scaling.onlyTarget].value_or(0) : 0,
          scaling.dispatch == Dispatch::Replicated && isOfCopy};
}

}  // namespace

Rewriter::Rewriter(const Findings& found, const Plan& chosen, const TableLayout& places, Builder& output)
    : findings(found),
      plan(chosen),
      layout(places),
      module(found.shader.module),
      builder(output),
      changes(builder),
      table(builder, layout, someLackSlots(findings)),
      pixel(findings.shader, builder, table, pixelSetting(findings, layout)),
      descriptors(findings.images, layout, builder),
      phases(findings.coordinates, builder, changes, pixel),
      idShifts(findings.coordinates, builder, phases, pixel, table),
      centres(findings.coordinates, builder, pixel, table),
      stores(*this, module.pool()) {}

void Rewriter::run() {
  for (const bool leavesNative : {false, true}) {
    for (const Site& site : plan.sites()) {
      if (site.leavesNative != leavesNative || site.apply == nullptr || module.fault()) continue;
      builder.moveTo(Point::before(site.instruction));
      site.apply(*this, site);
    }
  }
  // The order matters, since each of these may ask the later ones for more code.
  descriptors.finish();
  centres.finish();
  idShifts.finish();
  phases.finish();
  changes.finish();
  pixel.writePrologues();
  markAsPatched(builder);
}

Value Rewriter::operand(Instruction instruction, uint32_t word) {
  return builder.import(changes.word(instruction, word), module.typeOf(instruction[word]));
}

void Rewriter::setOperand(Instruction instruction, uint32_t word, Value value) {
  changes.setWord(instruction, word, builder.exportAs(module.typeOf(instruction[word]), value));
}

void Rewriter::setCoordinate(const ImageUse& use, Value coordinate, Value xy) {
  setOperand(use.instruction, use.instruction.coordinateWord(), withXy(coordinate, xy));
}

std::optional<uint32_t> Rewriter::fixedSlotOf(const ImageUse& use) const {
  const bool isFixed = use.origins.isOne() && findings.images.descriptors[use.origins.descriptor].count == 1;
  return isFixed ? layout.slots[use.origins.descriptor] : std::nullopt;
}

Value Rewriter::entryOf(const ImageUse& use) {
  const auto slot = fixedSlotOf(use);
  return slot ? table.entry(*slot) : table.entry(descriptors.slot(use));
}

Value Rewriter::scaleOf(const ImageUse& use) {
  if (const Value level = levelOf(use)) return levelScale(entryOf(use), level);
  const auto slot = fixedSlotOf(use);
  return slot ? table.scale(*slot) : entryOf(use).xy();
}

Value Rewriter::levelOf(const ImageUse& use) {
  const Id level = use.instruction.level();
  return level == 0 || numericConstant(module, level, 0) == 0 ? Value() : builder.import(level);
}

Id Rewriter::imageOf(const ImageUse& use) {
  builder.require(spv::Capability::ImageQuery);
  const Id image = builder.compute(Op::OpImage, use.imageType.id(), use.instruction.image());
  if (!fixedSlotOf(use)) markNonUniform(image);
  return image;
}

void Rewriter::markNonUniform(Words ids) {
  if (!module.declares(spv::Capability::ShaderNonUniform)) return;
  for (const Id id : ids) builder.decorate(id, spv::Decoration::NonUniform);
}

}  // namespace renderscale::passes

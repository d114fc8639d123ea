#include "passes/reporter.hpp"

#include <llvm/ADT/Sequence.h>

namespace renderscale::passes {
namespace {

Flags<PhaseStep> stepsOf(Facts facts) {
  Flags<PhaseStep> steps;
#define RENDERSCALE_STEP(number, name, ...) steps |= when(facts.has(Fact::name), PhaseStep::name);
  RENDERSCALE_PHASE_STEPS(RENDERSCALE_STEP)
#undef RENDERSCALE_STEP
  if (!steps.empty()) return steps;
  return facts.has(Fact::Continuous) ? PhaseStep::Untraced : PhaseStep::Centre;
}

/// What a use means for the choice of scales, beyond its opcode.
Flags<Usage> effectOf(const Findings& findings, const Plan& plan, uint32_t index) {
  const ImageUse& use = findings.images.uses[index];
  const Flags<Usage> rewritten = when(plan.featuresOf(index).has(Feature::TexelCopy), Usage::Copy) |
                                 when(plan.featuresOf(index).has(Feature::Unnormalized), Usage::Unnormalized);
  // The other usages would apply to every element of an array, so an array doesn't get them.
  if (!findings.isScaled(use) ||
      (use.origins.isOne() && findings.images.descriptors[use.origins.descriptor].count != 1))
    return rewritten;
  if (!findings.hasPixels())
    return when(use.readsTexel() && !findings.shader.stages.has(Stage::Compute), Usage::Lookup);
  if (!findings.mayRunScaled()) return rewritten;
  const Flags<Fate> fates = findings.grid.fates[index];
  const bool picksTexels = use.is(ImageAction::Sample) && fates.hasAny({Fate::Weighted, Fate::Unpacked}) &&
                           findings.shader.stages.has(Stage::Fragment) && findings.shader.wants(Feature::HandFilter);
  return rewritten | when(picksTexels, Usage::NativeTexels) |
         when(fates.has(Fate::Blurred), Usage::Blur | when(findings.grid.onlyBlurs, Usage::OnlyBlur));
}

}  // namespace

void Reporter::describe(const Findings& findings, const Plan& plan, const TableLayout* layout) {
  report_.changed = layout != nullptr;
  report_.features = plan.features();
  report_.dispatch = findings.scaling.dispatch;
  report_.dispatchReason = findings.scaling.dispatchReason;
  report_.reason = findings.scaling.passReason;
  report_.table = layout != nullptr ? std::optional(layout->table) : std::nullopt;
  report_.sets = findings.shader.decorations.descriptorSets();
  listTextures(findings, plan, layout);
  report_.accesses.clear();
  if (findings.shader.options.explain) listAccesses(findings, plan);
}

void Reporter::listTextures(const Findings& findings, const Plan& plan, const TableLayout* layout) {
  const Vector<Descriptor>& descriptors = findings.images.descriptors;
  std::vector<Texture>& textures = report_.textures;
  const auto moveLast = [](std::vector<Texture>& from, std::vector<Texture>& to) {
    to.push_back(std::move(from.back()));
    from.pop_back();
  };
  while (textures.size() > descriptors.size()) moveLast(textures, spareTextures_);
  while (textures.size() < descriptors.size() && !spareTextures_.empty()) moveLast(spareTextures_, textures);
  textures.resize(descriptors.size());
  if (textures.empty()) return;

  const auto effects =
      findings.images.perDescriptor<Flags<Usage>>([&](uint32_t use) { return effectOf(findings, plan, use); });
  for (const uint32_t index : llvm::seq(0U, descriptors.size())) {
    const Descriptor& descriptor = descriptors[index];
    Texture& texture = textures[index];
    texture.name.clear();
    texture.set = descriptor.binding.set;
    texture.binding = descriptor.binding.binding;
    texture.count = descriptor.count;
    texture.slot = layout != nullptr ? layout->slots[index] : std::nullopt;
    texture.usage = descriptor.usage | effects[index];
    texture.reason = findings.reasons[index];
  }
  nameTextures(findings);
}

void Reporter::nameTextures(const Findings& findings) {
  const Shader& shader = findings.shader;
  const Vector<Descriptor>& descriptors = findings.images.descriptors;
  uint32_t unnamed = descriptors.size();
  const Offset first = descriptors[0].variable.offset();
  const Offset span = descriptors[unnamed - 1].variable.offset() - first;
  for (const as::Name name : shader.module.section(Section::Names)) {
    const Instruction target = shader.module.find(name.size() > 1 ? name.target() : 0);
    if (target.offset() - first > span || !target.is(Op::OpVariable) || !name.is(Op::OpName)) continue;
    const auto index = findings.images.indexOf(target);
    if (!index) continue;
    report_.textures[*index].name = name.text();
    if (--unnamed == 0) break;
  }
}

void Reporter::listAccesses(const Findings& findings, const Plan& plan) {
  const Shader& shader = findings.shader;
  Vector<Offset> offsets(shader.module.pool());
  for (const uint32_t index : llvm::seq(0U, findings.images.uses.size())) {
    if (!plan.featuresOf(index).hasAny({Feature::TexelFetch, Feature::ImageStore})) continue;
    const ImageUse& use = findings.images.uses[index];
    Access& access = report_.accesses.emplace_back();
    access.usage = *(use.usage & Flags{Usage::Fetch, Usage::Read, Usage::Write}).begin();
    access.id = use.readsTexel() ? use.instruction.result() : 0;
    access.offset = use.instruction.offset();
    if (use.origins.isOne()) access.texture = use.origins.descriptor;
    const bool hasPhase = findings.hasPixels() && !plan.featuresOf(index).has(Feature::HandFilter);
    for (const uint32_t axis : {0U, 1U}) {
      const Coordinates& traced = findings.coordinates;
      access.phase[axis] = hasPhase ? stepsOf(traced.facts[traced.position[index][axis]]) : PhaseStep::Centre;
    }
    offsets.push(access.offset);
  }
  const Vector<SourceLine> lines = sourceLines(shader.module, offsets);
  for (const uint32_t index : llvm::seq(0U, lines.size())) {
    report_.accesses[index].file = lines[index].file;
    report_.accesses[index].line = lines[index].line;
  }
}

}  // namespace renderscale::passes

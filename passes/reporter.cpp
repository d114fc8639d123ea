#include "passes/reporter.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace renderscale::passes {
namespace {

static_assert(word(Fact::Untraced) - word(Fact::Centre) == word(PhaseStep::Untraced));

Flags<PhaseStep> stepsOf(Facts facts) {
  Flags<PhaseStep> steps;
  for (const Fact fact : facts& kHistory) {
    if (fact != Fact::Rescaled) steps |= static_cast<PhaseStep>(word(fact) - word(Fact::Centre));
  }
  if (!steps.empty()) return steps;
  return facts.has(Fact::Continuous) ? PhaseStep::Untraced : PhaseStep::Centre;
}

}  // namespace

void Reporter::describe(const Shader& shader, const Plan& plan, std::optional<Table> table) {
  report_.changed = !plan.features.empty();
  report_.features = plan.features;
  report_.dispatch = plan.resolution.dispatch;
  report_.dispatchReason = plan.resolution.dispatchReason;
  report_.reason = plan.resolution.passReason;
  report_.table = table;
  listTextures(shader, plan);
  report_.accesses.clear();
  if (shader.options.explain) listAccesses(shader, plan);
}

void Reporter::listTextures(const Shader& shader, const Plan& plan) {
  const Vector<Descriptor>& descriptors = plan.textures.descriptors;
  std::vector<Texture>& textures = report_.textures;
  const auto moveLast = [](std::vector<Texture>& from, std::vector<Texture>& to) {
    to.push_back(std::move(from.back()));
    from.pop_back();
  };
  while (textures.size() > descriptors.size()) moveLast(textures, spareTextures_);
  while (textures.size() < descriptors.size() && !spareTextures_.empty()) moveLast(spareTextures_, textures);
  textures.resize(descriptors.size());
  if (textures.empty()) return;

  for (const uint32_t index : llvm::seq(0U, descriptors.size())) {
    const Descriptor& descriptor = descriptors[index];
    Texture& texture = textures[index];
    texture.name.clear();
    texture.set = descriptor.binding.set;
    texture.binding = descriptor.binding.binding;
    texture.count = descriptor.count;
    texture.slot = descriptor.slot;
    texture.usage = descriptor.usage;
    texture.reason = descriptor.reason;
  }
  uint32_t unnamed = descriptors.size();
  const Offset first = descriptors[0].variable.offset();
  const Offset span = descriptors[unnamed - 1].variable.offset() - first;
  for (const Instruction name : shader.module.section(Section::Names)) {
    const Instruction target = shader.module.find(name[name.size() > 1]);
    if (target.offset() - first > span || !target.is(Op::OpVariable) || !name.is(Op::OpName)) continue;
    const auto index = plan.textures.indexOf(target);
    if (!index) continue;
    textures[*index].name = name.string(2);
    if (--unnamed == 0) break;
  }
}

void Reporter::listAccesses(const Shader& shader, const Plan& plan) {
  Vector<Offset> offsets(shader.module.pool());
  for (const uint32_t index : llvm::seq(0U, plan.rewrites.size())) {
    if (!plan.rewrites[index].hasAny({Feature::TexelFetch, Feature::ImageStore})) continue;
    const ImageUse& use = plan.textures.uses[index];
    Access& access = report_.accesses.emplace_back();
    access.usage = *(use.usage & Flags{Usage::Fetch, Usage::Read, Usage::Write}).begin();
    access.id = use.readsTexel() ? use.instruction.result() : 0;
    access.offset = use.instruction.offset();
    if (use.origins.isOne()) access.texture = use.origins.texture;
    for (const uint32_t axis : {0U, 1U}) {
      const Coordinates& traced = plan.coordinates;
      access.phase[axis] = plan.hasPixels ? stepsOf(traced.facts[traced.position[index][axis]]) : PhaseStep::Centre;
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

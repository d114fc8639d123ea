#include "passes/analysis/textures.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace renderscale::passes {
namespace {

using Trait = Origins::Trait;

uint32_t descriptorCount(Instruction type) {
  uint64_t count = 1;
  for (const Offset element = innermost(type).offset(); type.offset() != element; type = type.operand(2)) {
    count = std::min<uint64_t>(count * lengthOf(type).value_or(0), ~0U);
  }
  return static_cast<uint32_t>(count);
}

void listDescriptors(const Shader& shader, Textures& textures) {
  const Module& module = shader.module;
  for (const Offset offset : module.globalVariables()) {
    const Instruction variable = module.at(offset);
    if (variable[3] != word(spv::StorageClass::UniformConstant)) continue;
    const Instruction type = pointeeOf(module, variable);
    const Instruction imageType = imageTypeIn(module, innermost(type));
    if (!imageType) continue;
    Descriptor descriptor{variable, imageType, shader.bindingOf(variable.result()), descriptorCount(type)};
    descriptor.exempt = shader.isExempt(descriptor.binding);
    const spv::Dim dimension = dimensionOf(imageType);
    if (dimension != spv::Dim::Dim2D && dimension != spv::Dim::Rect && dimension != spv::Dim::SubpassData) {
      descriptor.reason = Reason::NotTwoDimensional;
    }
    textures.descriptors.push(descriptor);
  }
}

/// The type of the images that an id holds or points to; inert if there are none.
Instruction imageTypeOf(const Module& module, Instruction value) {
  const Instruction type = module.typeOf(value);
  return imageTypeIn(module, innermost(type.is(Op::OpTypePointer) ? type.operand(3) : type));
}

/// Skips the steps by which nearly every image comes from its descriptor, to save their nodes.
Id skipToPointer(const Shader& shader, Id image) {
  const bool samplersMatter = !shader.options.unnormalizedBindings.empty();
  for (const Op step : {Op::OpImage, Op::OpSampledImage, Op::OpLoad}) {
    const Instruction definition = shader.module.definition(image);
    if (!definition.is(step) || (step == Op::OpSampledImage && samplersMatter)) continue;
    if (step == Op::OpLoad && isLocal(shader.module, definition.operand(3))) break;
    image = definition[3];
  }
  return image;
}

NodeId traceImage(const Shader& shader, Flow& flow, Instruction user, Id image) {
  return flow.ask(user, {skipToPointer(shader, image), 0});
}

void describe(const Shader& shader, Flow& flow, NodeId node) {
  const Instruction instruction = shader.module.find(flow[node].value.id);
  const auto operand = [&](uint32_t index) { return flow.trace(instruction, {instruction[index], 0}); };
  switch (instruction.op()) {
    case Op::OpSampledImage: return flow.define(node, 0, {operand(3), operand(4)});
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain:
    case Op::OpLoad:
    case Op::OpImage: return flow.define(node, 0, operand(3));
    default: return;
  }
}

Origins originsOfVariable(const Shader& shader, Textures& textures, NodeId node, Instruction variable) {
  Origins origins;
  bool unnormalized =
      !shader.options.unnormalizedBindings.empty() && shader.isUnnormalized(shader.bindingOf(variable.result()));
  if (const auto index = textures.indexOf(variable)) {
    textures.descriptors[*index].node = node;
    origins.texture = *index;
    unnormalized |= dimensionOf(textures.descriptors[*index].imageType) == spv::Dim::Rect;
  } else {
    origins.traits = Trait::Unknown;
  }
  origins.traits |= unnormalized ? Trait::Unnormalized : Trait::Normalized;
  return origins;
}

Origins originsOf(const Shader& shader, Textures& textures, NodeId node, const Vector<Origins>& known) {
  const Flow& flow = textures.flow;
  if (node == Flow::kUndefined) return {};
  const Instruction instruction = shader.module.find(flow[node].value.id);
  if (flow[node].form == Form::Operation && instruction.is(Op::OpVariable)) {
    return originsOfVariable(shader, textures, node, instruction);
  }
  if (flow.inputs(node).empty()) return {.traits = {Trait::Unknown, Trait::Normalized}};
  Origins image = known[flow.input(node, 0)];
  if (instruction.is(Op::OpSampledImage)) {
    // Naming either the texture or the sampler makes the pair unnormalized.
    const Flags<Trait> sampler = known[flow.input(node, 1)].traits;
    image.traits =
        (image.traits & (sampler | Flags{Trait::Unknown, Trait::Unnormalized})) | (sampler & Trait::Unnormalized);
  }
  return image;
}

Flags<Usage> usageOf(ImageInstruction instruction) {
  const Flags<Usage> offset =
      (instruction.texelOffset() | instruction.gatherOffsets()) != 0 ? Usage::Offset : Flags<Usage>();
  switch (instruction.action()) {
    case ImageAction::Sample: return offset | Usage::Sample;
    case ImageAction::Gather: return offset | Usage::Gather;
    case ImageAction::Fetch: return offset | Usage::Fetch;
    case ImageAction::Read: return offset | Usage::Read;
    case ImageAction::Write: return offset | Usage::Write;
    case ImageAction::QuerySize: return Usage::SizeQuery;
    case ImageAction::TexelPointer: return Usage::Atomic;
  }
  return {};
}

/// Most shaders only sample their textures, straight from the descriptors. No scale changes that, so it needs no graph.
bool noteIfOnlySampled(const Shader& shader, Textures& textures) {
  if (!shader.options.unnormalizedBindings.empty()) return false;
  for (const Offset offset : shader.module.landmarks()) {
    const ImageInstruction image(shader.module.at(offset));
    if (image.role() != Role::Image || usageOf(image) != Usage::Sample) return false;
    const auto index = textures.indexOf(shader.module.find(skipToPointer(shader, image.image())));
    if (!index || dimensionOf(textures.descriptors[*index].imageType) == spv::Dim::Rect) return false;
    textures.descriptors[*index].usage = Usage::Sample;
  }
  return true;
}

/// Lists the image instructions, and returns the images that reach instructions whose meaning we don't know.
Vector<NodeId> listUses(const Shader& shader, Textures& textures) {
  const Module& module = shader.module;
  Vector<NodeId> escaped(module.pool());
  for (const Offset offset : module.landmarks()) {
    const Instruction instruction = module.at(offset);
    if (instruction.role() == Role::Image) {
      const ImageInstruction image(instruction);
      textures.uses.push({.instruction = image,
                          .imageType = imageTypeOf(module, module.definition(image.image())),
                          .source = traceImage(shader, textures.flow, image, image.image()),
                          .usage = usageOf(image),
                          .exempt = image.action() != ImageAction::Write && shader.isExempt(image.result())});
    } else if (instruction.role() == Role::Foreign || instruction.is(Op::OpExtInst)) {
      for (const Word id : instruction.from(instruction.is(Op::OpExtInst) ? 5 : 1)) {
        const Instruction value = module.find(id);
        if (value.offset() >= offset || !imageTypeOf(module, value)) continue;
        escaped.push(traceImage(shader, textures.flow, instruction, id));
      }
    }
  }
  return escaped;
}

void addUsage(Textures& textures) {
  Vector<Flags<Usage>> usage(textures.uses.pool(), textures.flow.size());
  for (const ImageUse& use : textures.uses) usage[use.source] |= use.usage;
  usage = textures.flow.backward(std::move(usage));
  for (Descriptor& descriptor : textures.descriptors) {
    if (descriptor.node != Flow::kUndefined) descriptor.usage = usage[descriptor.node];
    if (descriptor.usage.has(Usage::Atomic) && !descriptor.reason) descriptor.reason = Reason::ImageAtomics;
  }
}

void visitSources(Textures& textures, llvm::ArrayRef<NodeId> nodes, llvm::function_ref<void(Descriptor&)> visit) {
  if (nodes.empty()) return;
  Vector<int> reaches(textures.uses.pool(), textures.flow.size());
  for (const NodeId node : nodes) reaches[node] = 1;
  reaches = textures.flow.backward(std::move(reaches));
  for (Descriptor& descriptor : textures.descriptors) {
    if (descriptor.node != Flow::kUndefined && reaches[descriptor.node] != 0) visit(descriptor);
  }
}

/// Variables that alias one binding stand for the same images, so one's reason holds for all.
void shareReasons(Textures& textures) {
  Map reasons(textures.uses.pool());
  for (const Descriptor& descriptor : textures.descriptors) {
    if (descriptor.reason && descriptor.reason != Reason::NotTwoDimensional) {
      reasons[keyOf(descriptor.binding)] = word(*descriptor.reason);
    }
  }
  for (Descriptor& descriptor : textures.descriptors) {
    const auto reason = reasons.find(keyOf(descriptor.binding));
    if (reason && !descriptor.reason) descriptor.reason = static_cast<Reason>(*reason);
  }
}

}  // namespace

std::optional<uint32_t> Textures::indexOf(Instruction variable) const {
  const Descriptor* found = llvm::partition_point(
      descriptors, [&](const Descriptor& other) { return other.variable.offset() < variable.offset(); });
  if (found == descriptors.end() || found->variable.offset() != variable.offset()) return std::nullopt;
  return static_cast<uint32_t>(found - descriptors.begin());
}

void Textures::forEachReaching(llvm::function_ref<bool(size_t)> select, llvm::function_ref<void(Descriptor&)> visit) {
  Vector<NodeId> nodes(uses.pool());
  for (const size_t index : llvm::seq<size_t>(0, uses.size())) {
    if (select(index)) nodes.push(uses[index].source);
  }
  visitSources(*this, nodes, visit);
}

Textures::Textures(const Shader& shader)
    : flow(shader.module, shader.lanes, shader.writes),
      origins(shader.module.pool()),
      descriptors(shader.module.pool()),
      uses(shader.module.pool()) {}

Textures findTextures(const Shader& shader) {
  Textures textures(shader);
  listDescriptors(shader, textures);
  if (noteIfOnlySampled(shader, textures)) return textures;
  const Vector<NodeId> escaped = listUses(shader, textures);
  if (textures.uses.empty() && escaped.empty()) return textures;

  textures.flow.complete([&](NodeId node) { describe(shader, textures.flow, node); });
  textures.origins = textures.flow.forward<Origins>(
      [&](NodeId node, const Vector<Origins>& known) { return originsOf(shader, textures, node, known); });
  const auto isUnknown = [&](NodeId node) { return textures.origins[node].traits.has(Trait::Unknown); };
  textures.hasUnknownImage = llvm::any_of(escaped, isUnknown);
  for (ImageUse& use : textures.uses) {
    use.origins = textures.origins[use.source];
    use.exempt |= use.origins.isOne() && textures.descriptors[use.origins.texture].exempt;
    const bool dependsOnSize = (use.isFlat() || !use.imageType) && use.usage != Usage::Sample;
    textures.hasUnknownImage |= dependsOnSize && !use.exempt && isUnknown(use.source);
  }
  addUsage(textures);

  const auto giveUp = [](Reason reason) {
    return [reason](Descriptor& descriptor) { descriptor.reason = descriptor.reason.value_or(reason); };
  };
  visitSources(textures, escaped, giveUp(Reason::UnknownInstruction));
  textures.forEachReaching(
      [&](size_t index) {
        const ImageUse& use = textures.uses[index];
        return use.samples() && use.isUnnormalized() && use.origins.traits.has(Trait::Normalized);
      },
      giveUp(Reason::MixedCoordinates));
  // An image that we lost track of could be any of them.
  if (textures.hasUnknownImage) llvm::for_each(textures.descriptors, giveUp(Reason::UnknownImage));
  shareReasons(textures);
  return textures;
}

}  // namespace renderscale::passes

#include "passes/analysis/images.hpp"

#include <algorithm>

#include <llvm/ADT/Sequence.h>

namespace renderscale::passes {
namespace {

using Trait = Origins::Trait;

uint32_t descriptorCount(Instruction type) {
  uint64_t count = 1;
  for (const Offset element = innermost(type).offset(); type.offset() != element;
       type = as::SequenceType(type).element()) {
    count = std::min<uint64_t>(count * lengthOf(type).value_or(0), ~0U);
  }
  return static_cast<uint32_t>(count);
}

void listDescriptors(const Shader& shader, Images& images) {
  const Module& module = shader.module;
  for (const Offset offset : module.globalVariables()) {
    const as::Variable variable = module.at(offset);
    if (variable.storage() != spv::StorageClass::UniformConstant) continue;
    const Instruction type = pointeeOf(module, variable);
    const as::ImageType imageType = imageTypeIn(module, innermost(type));
    if (!imageType) continue;
    Descriptor descriptor{variable, imageType, shader.bindingOf(variable.result()), descriptorCount(type)};
    descriptor.exempt = shader.isExempt(descriptor.binding);
    const spv::Dim dimension = imageType.dimension();
    if (dimension != spv::Dim::Dim2D && dimension != spv::Dim::Rect && dimension != spv::Dim::SubpassData) {
      descriptor.reason = Reason::NotTwoDimensional;
    }
    images.descriptors.push(descriptor);
  }
}

/// The type of the images that an id holds or points to; inert if there are none.
as::ImageType imageTypeOf(const Module& module, Instruction value) {
  const Instruction type = module.typeOf(value);
  return imageTypeIn(module, innermost(type.is(Op::OpTypePointer) ? as::PointerType(type).pointee() : type));
}

void describe(const Shader& shader, Flow& flow, NodeId node) {
  const as::Operation instruction = shader.module.find(flow[node].value.id);
  const auto argument = [&](uint32_t index) { return flow.trace(instruction, {instruction.argument(index), 0}); };
  switch (instruction.op()) {
    case Op::OpSampledImage: return flow.define(node, 0, {argument(0), argument(1)});
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain:
    case Op::OpLoad:
    case Op::OpImage: return flow.define(node, 0, argument(0));
    default: return;
  }
}

Origins originsOfVariable(const Shader& shader, const Images& images, Instruction variable) {
  Origins origins;
  bool unnormalized =
      !shader.options.unnormalizedBindings.empty() && shader.isUnnormalized(shader.bindingOf(variable.result()));
  if (const auto index = images.indexOf(variable)) {
    origins.descriptor = *index;
    unnormalized |= images.descriptors[*index].imageType.dimension() == spv::Dim::Rect;
  } else {
    origins.traits = Trait::Unknown;
  }
  origins.traits |= unnormalized ? Trait::Unnormalized : Trait::Normalized;
  return origins;
}

Origins originsOf(const Shader& shader, Images& images, NodeId node, const Vector<Origins>& known) {
  const Flow& flow = images.flow;
  if (node == Flow::kUndefined) return {};
  const Instruction instruction = shader.module.find(flow[node].value.id);
  if (flow[node].form == Form::Operation && instruction.is(Op::OpVariable)) {
    const Origins origins = originsOfVariable(shader, images, instruction);
    if (origins.isOne()) images.descriptors[origins.descriptor].node = node;
    return origins;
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
  const Flags<Usage> offset = when((instruction.texelOffset() | instruction.gatherOffsets()) != 0, Usage::Offset);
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

void listUses(const Shader& shader, Images& images) {
  const Module& module = shader.module;
  for (const Offset offset : module.imageInstructions()) {
    const ImageInstruction image = module.at(offset);
    ImageUse use{image, imageTypeOf(module, module.definition(image.image())), usageOf(image)};
    use.exempt = !image.is(ImageAction::Write) && shader.isExempt(image.result());
    const Instruction pointer = pointerToImage(shader, image.image());
    if (pointer.is(Op::OpVariable) && module.isGlobal(pointer) && !isLocal(module, pointer)) {
      use.origins = originsOfVariable(shader, images, pointer);
    } else {
      use.source = images.flow.ask(image, {pointer ? pointer.result() : image.image(), 0});
    }
    images.uses.push(use);
  }
}

/// The images that reach instructions whose meaning we don't know.
Vector<NodeId> listEscaped(const Module& module, Flow& flow) {
  Vector<NodeId> escaped(module.pool());
  for (const Offset offset : module.foreign()) {
    const as::Operation instruction = module.at(offset);
    for (const Word id : instruction.is(Op::OpExtInst) ? instruction.arguments() : instruction.from(1)) {
      const Instruction value = module.find(id);
      if (value.offset() < offset && imageTypeOf(module, value)) escaped.push(flow.ask(instruction, {id, 0}));
    }
  }
  return escaped;
}

/// An example is an atomic on an image of a descriptor heap, which no variable declares.
bool hasAtomicOnUnknownImage(const Module& module) {
  return std::ranges::any_of(module.atomics(), [&](Offset offset) {
    const Instruction atomic = module.at(offset);
    const Instruction pointer = module.find(atomic[pointerWordOf(atomic)]);
    return pointer.role() == Role::Foreign && storageOf(module.typeOf(pointer)) == spv::StorageClass::Image;
  });
}

void giveUp(Descriptor& descriptor, Reason reason) { descriptor.reason = descriptor.reason.value_or(reason); }

void addUsage(Images& images) {
  const auto usage = images.perDescriptor<Flags<Usage>>([&](uint32_t use) { return images.uses[use].usage; });
  for (const uint32_t index : llvm::seq(0U, usage.size())) {
    images.descriptors[index].usage = usage[index];
    if (usage[index].has(Usage::Atomic)) giveUp(images.descriptors[index], Reason::ImageAtomics);
  }
}

void giveUpEscaped(Images& images, llvm::ArrayRef<NodeId> escaped) {
  if (escaped.empty()) return;
  Vector<int> reaches(images.uses.pool(), images.flow.size());
  for (const NodeId node : escaped) reaches[node] = 1;
  reaches = images.flow.backward(std::move(reaches));
  for (Descriptor& descriptor : images.descriptors) {
    if (descriptor.node != Flow::kUndefined && reaches[descriptor.node] != 0)
      giveUp(descriptor, Reason::UnknownInstruction);
  }
}

void giveUpMixed(Images& images) {
  const auto isMixed = [](const ImageUse& use) {
    return use.samples() && use.isUnnormalized() && use.origins.traits.has(Trait::Normalized);
  };
  if (std::ranges::none_of(images.uses, isMixed)) return;
  const auto mixed = images.perDescriptor<int>([&](uint32_t use) { return isMixed(images.uses[use]); });
  for (const uint32_t index : llvm::seq(0U, mixed.size())) {
    if (mixed[index] != 0) giveUp(images.descriptors[index], Reason::MixedCoordinates);
  }
}

/// Variables on one binding stand for the same images, so a reason that one of them has holds for all. There is one
/// exception. A shader may declare a variable for each shape and use the one that is bound, so merely sampling the cube
/// doesn't keep the 2D image native.
void shareReasons(Images& images) {
  if (std::ranges::none_of(images.descriptors,
                           [](const Descriptor& descriptor) { return descriptor.reason.has_value(); }))
    return;
  Map<Binding, Reason> reasons(images.uses.pool());
  Set<Binding> flat(images.uses.pool());
  for (const Descriptor& descriptor : images.descriptors) {
    if (descriptor.reason == Reason::NotTwoDimensional) continue;
    flat.add(descriptor.binding);
    if (descriptor.reason) reasons[descriptor.binding] = *descriptor.reason;
  }
  for (Descriptor& descriptor : images.descriptors) {
    const bool isSpareShape = descriptor.reason == Reason::NotTwoDimensional && flat.has(descriptor.binding) &&
                              !descriptor.usage.hasAny({Usage::Write, Usage::Atomic});
    if (!descriptor.reason || isSpareShape) descriptor.reason = reasons.find(descriptor.binding);
  }
}

}  // namespace

Instruction pointerToImage(const Shader& shader, Id image) {
  const bool samplersMatter = !shader.options.unnormalizedBindings.empty();
  as::Operation value = shader.module.definition(image);
  for (const Op step : {Op::OpImage, Op::OpSampledImage, Op::OpLoad}) {
    if (!value.is(step) || (step == Op::OpSampledImage && samplersMatter)) continue;
    const Instruction from = shader.module.definition(value.argument(0));
    if (step == Op::OpLoad && isLocal(shader.module, from)) break;
    value = from;
  }
  return shader.module.traits(value.op()).resultWord == 1 ? shader.module.at(0) : Instruction(value);
}

std::optional<uint32_t> Images::indexOf(Instruction variable) const {
  const Descriptor* found = std::ranges::partition_point(
      descriptors, [&](const Descriptor& other) { return other.variable.offset() < variable.offset(); });
  if (found == descriptors.end() || found->variable.offset() != variable.offset()) return std::nullopt;
  return static_cast<uint32_t>(found - descriptors.begin());
}

Images::Images(const Shader& shader)
    : flow(shader.module, shader.lanes, shader.writes),
      origins(shader.module.pool()),
      descriptors(shader.module.pool()),
      uses(shader.module.pool()) {}

Images findImages(const Shader& shader) {
  Images images(shader);
  listDescriptors(shader, images);
  listUses(shader, images);
  const Vector<NodeId> escaped = listEscaped(shader.module, images.flow);
  const auto isTraced = [](const ImageUse& use) { return use.source != Flow::kUndefined; };
  if (!escaped.empty() || std::ranges::any_of(images.uses, isTraced)) {
    images.flow.complete([&](NodeId node) { describe(shader, images.flow, node); });
    images.origins = images.flow.forward<Origins>(
        [&](NodeId node, const Vector<Origins>& known) { return originsOf(shader, images, node, known); });
  }
  images.hasUnknownImage = hasAtomicOnUnknownImage(shader.module) || std::ranges::any_of(escaped, [&](NodeId node) {
                             return images.origins[node].traits.has(Trait::Unknown);
                           });
  for (ImageUse& use : images.uses) {
    if (isTraced(use)) use.origins = images.origins[use.source];
    use.exempt |= use.origins.isOne() && images.descriptors[use.origins.descriptor].exempt;
    const bool dependsOnSize = (use.isFlat() || !use.imageType) && use.usage != Usage::Sample;
    images.hasUnknownImage |= dependsOnSize && !use.exempt && use.origins.traits.has(Trait::Unknown);
  }
  addUsage(images);
  giveUpEscaped(images, escaped);
  giveUpMixed(images);
  // An image that we lost track of could be any of them.
  for (Descriptor& descriptor : images.descriptors) {
    if (images.hasUnknownImage) giveUp(descriptor, Reason::UnknownImage);
  }
  shareReasons(images);
  return images;
}

}  // namespace renderscale::passes

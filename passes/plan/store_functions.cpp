#include "passes/plan/store_functions.hpp"

#include "passes/plan/rewriter.hpp"

namespace renderscale::passes {
namespace {

constexpr std::array kVariableOperands{ImageOperand::Lod, ImageOperand::Sample};

// This lies past any image's edge. Clamping to it keeps a wild coordinate from overflowing the loop's counter.
constexpr double kFarOutside = 1 << 24;

/// OpenGL ES, and Vulkan without a certain feature, can index an array of images only by a constant. So a constant
/// index must not become a parameter.
Id constantElementOf(const Shader& shader, const ImageUse& use) {
  const as::AccessChain chain = pointerToImage(shader, use.instruction.image());
  const bool isDirect = chain.is(Op::OpAccessChain) && chain.indices().size() == 1;
  return isDirect && shader.module.isGlobal(shader.module.definition(chain.indices()[0])) ? chain.indices()[0] : 0;
}

}  // namespace

void StoreFunctions::call(const ImageUse& use, uint32_t descriptor, Value texels, Value coordinate, bool atMostOne) {
  const Module& module = rewriter_.module;
  Builder& builder = rewriter_.builder;
  const ImageInstruction store = use.instruction;
  const Id element = constantElementOf(rewriter_.findings.shader, use);
  const bool isIndexed =
      element == 0 && isArray(pointeeOf(module, rewriter_.findings.images.descriptors[descriptor].variable));
  const Kind kind{store, descriptor, element, isIndexed, coordinate.shape, atMostOne};
  const Id texelType = as::Named(module.typeOf(store.texel())).id();

  Vector<Builder::Parameter> parameters(module.pool());
  Vector<Id> arguments(module.pool(), 1);
  const auto pass = [&](std::string_view name, Id type, Id value) {
    parameters.push({type, name});
    arguments.push(value);
  };
  named("rs_texels", texels);
  pass("texels", builder.type(kVec4), texels.id);
  pass("value", texelType, store.texel());
  if (coordinate.shape.lanes > 2) pass("coordinate", builder.type(coordinate.shape), coordinate.id);
  if (isIndexed) pass("element", builder.type(kInt), rewriter_.descriptors.element(use).id);
  for (const ImageOperand operand : kVariableOperands) {
    if (const Id id = store.optional(operand)) pass("operand", as::Named(module.typeOf(id)).id(), id);
  }

  // Nearly all stores to one image can share a function.
  uint32_t& latest = latest_[{texelType, descriptor}];
  if (latest == 0 || !canShare(functions_[latest - 1].kind, kind)) {
    functions_.push({kind, builder.function("rs_store", kVoid, parameters, [&](Words in) {
                       writeBody(kind, in);
                       return Value();
                     })});
    latest = functions_.size();
  }
  arguments[0] = functions_[latest - 1].function;
  builder.compute(Op::OpFunctionCall, kVoid, arguments);
}

bool StoreFunctions::canShare(const Kind& a, const Kind& b) const {
  return a.store.from(a.store.maskWord()) == b.store.from(b.store.maskWord()) && a.element == b.element &&
         a.coordinate == b.coordinate && a.atMostOne == b.atMostOne;
}

Id StoreFunctions::loadImage(const Descriptor& descriptor, Id element) {
  Builder& builder = rewriter_.builder;
  const Id type = descriptor.imageType.id();
  if (element == 0) return builder.compute(Op::OpLoad, type, descriptor.variable.result());
  const Id pointerType = builder.pointerTo(type, spv::StorageClass::UniformConstant);
  const Id pointer = builder.compute(Op::OpAccessChain, pointerType, {descriptor.variable.result(), element});
  const Id image = builder.compute(Op::OpLoad, type, pointer);
  if (element >= rewriter_.module.idBound()) {
    builder.require(spv::Capability::StorageImageArrayDynamicIndexing);
    rewriter_.markNonUniform({pointer, image});
  }
  return image;
}

void StoreFunctions::writeBody(const Kind& kind, Words parameters) {
  Builder& builder = rewriter_.builder;
  const ImageInstruction store = kind.store;
  const auto next = [&] { return std::exchange(parameters, parameters.drop_front()).front(); };
  const Value texels{&builder, next(), kVec4};
  const Id value = next();
  const Value coordinate{&builder, kind.coordinate.lanes > 2 ? next() : 0, kind.coordinate};
  const Id element = kind.isIndexed ? next() : kind.element;
  Vector<Word> operands(rewriter_.module.pool());
  operands.append(store.from(store.maskWord()));
  for (const ImageOperand operand : kVariableOperands) {
    if (store.optional(operand) != 0) operands[store.wordOf(operand) - store.maskWord()] = next();
  }
  const auto write = [&](Value texel) {
    const Id image = loadImage(rewriter_.findings.images.descriptors[kind.descriptor], element);
    builder.emit(Op::OpImageWrite, {image, withXy(coordinate, toInt(texel)).id, value}, operands);
  };

  const Value first = texels.xy();
  if (kind.atMostOne) return builder.when(all(less(first, texels.zw())), [&] { write(first); });
  // A single loop goes through all rows, because each loop costs the driver's compiler far more than the arithmetic
  // does.
  const Value end = named("end", min(texels.zw(), kFarOutside));
  const Value left = named("first", max(first, 0));
  builder.loop(
      left, [&](Value texel) { return all(less(texel, end)); },
      [&](Value texel) {
        write(texel);
        const Value x = named("x", texel[0] + 1);
        const Value y = texel[1];
        const Value along = join({x, y});
        const Value below = join({left[0], y + 1});
        return select(less(x, end[0]), along, below);
      });
}

}  // namespace renderscale::passes

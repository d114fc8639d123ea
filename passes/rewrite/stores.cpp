// A store becomes a call to a function that writes a rectangle of host texels, most often one. The function names its
// image's descriptor itself, because source languages can't pass every storage image as an argument.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include "passes/emit/texels.hpp"
#include "passes/rewrite/rewriter.hpp"

namespace renderscale::passes {
namespace {

using Values = llvm::ArrayRef<Value>;

/// The texels whose centres lie in this host pixel: itself, unless the image has a scale of its own.
Value texelsOfPixel(Rewriter& rewriter, Value scale) {
  return rewriter.builder.call("rs_texelsOfPixel", kIVec4, {{"scale", scale}}, [&](Values in) {
    const Value ratio = in[0] / rewriter.table.target().xy();
    return ownedTexels(rewriter.pixel.load(Pixel::Part::HostPosition), ratio);
  });
}

/// Copies read different host texels, so they needn't agree on a position that comes from an image. There the first
/// copy writes all of the native texel.
Value texelsToStore(Rewriter& rewriter, Value texel, Position position, Value scale) {
  const Value share = texelsOfCopy(rewriter, texel, position, scale);
  const Value isFromImage = rewriter.phases.isFromImage(position);
  if (!isFromImage) return share;
  const Value isFirst = rewriter.pixel.isFirstCopy();
  return select(isFromImage, select(isFirst, ownedTexels(texel, scale), 0), share);
}

struct StoreFunction {
  Instruction store;
  Id id;
};

class Stores {
public:
  explicit Stores(Rewriter& rewriter)
      : rewriter_(rewriter),
        module_(rewriter.shader.module),
        builder_(rewriter.builder),
        written_(module_.pool()),
        functions_(module_.pool()),
        lastFunction_(module_.pool()) {
    for (const uint32_t texture : llvm::seq(0U, rewriter.plan.textures.descriptors.size())) {
      if (rewriter.plan.textures.descriptors[texture].usage.has(Usage::Write)) written_.push(texture);
    }
  }

  void rewrite(uint32_t index) {
    const Plan& plan = rewriter_.plan;
    const ImageUse& use = plan.textures.uses[index];
    builder_.replace(use.instruction);
    const Value coordinate = rewriter_.texelOf(use);
    const Value scale = rewriter_.scaleOf(use);
    const Value texels = plan.resolution.dispatch == Dispatch::Replicated
                             ? texelsToStore(rewriter_, coordinate.xy(), plan.coordinates.position[index], scale)
                             : texelsOfPixel(rewriter_, scale);
    if (use.origins.isOne()) return call(use, use.origins.texture, coordinate, texels);
    const Value chosen = rewriter_.descriptors.texture(use);
    for (const uint32_t texture : written_) {
      if (plan.textures.descriptors[texture].imageType.offset() != use.imageType.offset()) continue;
      call(use, texture, coordinate, select(equal(chosen, texture), texels, 0));
    }
  }

private:
  void call(const ImageUse& use, uint32_t texture, Value coordinate, Value texels) {
    const ImageInstruction store = use.instruction;
    const Descriptor& descriptor = rewriter_.plan.textures.descriptors[texture];
    const bool isIndexed = isArray(pointeeOf(module_, descriptor.variable));
    Vector<Builder::Parameter> parameters(module_.pool());
    Vector<Id> arguments(module_.pool());
    arguments.push(0);
    const auto pass = [&](std::string_view name, Id type, Id value) {
      parameters.push({type, name});
      arguments.push(value);
    };
    pass("texels", builder_.type(kIVec4), texels.id);
    pass("coordinate", builder_.type(coordinate.shape), coordinate.id);
    pass("value", module_.typeOf(store[3])[1], store[3]);
    if (isIndexed) pass("element", builder_.type(kInt), rewriter_.descriptors.element(use).id);
    for (const ImageOperand operand : kVariableOperands) {
      if (const Id id = store.optional(operand)) pass("operand", module_.typeOf(id)[1], id);
    }

    // Stores with the same operands can share a function; all but rare ones have the same.
    uint32_t& last = lastFunction_[{texture, parameters[2].type}];
    if (last == 0 || !isSameShape(functions_[last - 1].store, store)) {
      const Id function = builder_.function("rs_store", kVoid, parameters, [&](Words in) {
        writeTexels(store, descriptor, coordinate.shape, isIndexed, in);
        return Value();
      });
      functions_.push({store, function});
      last = functions_.size();
    }
    arguments[0] = functions_[last - 1].id;
    builder_.compute(Op::OpFunctionCall, kVoid, arguments);
  }

  [[nodiscard]] bool isSameShape(Instruction a, Instruction b) const {
    return a.from(4) == b.from(4) && shapeOf(module_.typeOf(a[2])).lanes == shapeOf(module_.typeOf(b[2])).lanes;
  }

  Id loadImage(const Descriptor& descriptor, Id element) {
    const Id type = descriptor.imageType[1];
    if (element == 0) return builder_.compute(Op::OpLoad, type, descriptor.variable.result());
    const Id pointerType = builder_.pointerTo(type, spv::StorageClass::UniformConstant);
    const Id pointer = builder_.compute(Op::OpAccessChain, pointerType, {descriptor.variable.result(), element});
    const Id image = builder_.compute(Op::OpLoad, type, pointer);
    rewriter_.markNonUniform({pointer, image});
    return image;
  }

  void writeTexels(ImageInstruction store, const Descriptor& descriptor, Shape coordinate, bool isIndexed, Words in) {
    const Value texels{&builder_, in[0], kIVec4};
    const std::array edges{texels[0], texels[1], texels[2], texels[3]};
    builder_.loop(edges[1], edges[3], [&](Value y) {
      builder_.loop(edges[0], edges[2], [&](Value x) {
        ImageWords words(module_, store);
        words[1] = loadImage(descriptor, isIndexed ? in[3] : 0);
        words[2] = withXy({&builder_, in[1], coordinate}, join({x, y})).id;
        words[3] = in[2];
        size_t next = isIndexed ? 4 : 3;
        for (const ImageOperand operand : kVariableOperands) {
          if (store.optional(operand) != 0) words[store.wordOf(operand)] = in[next++];
        }
        words.dropTexelOffset();
        words.emit(builder_);
      });
    });
  }

  static constexpr std::array kVariableOperands{ImageOperand::Lod, ImageOperand::Sample};

  Rewriter& rewriter_;
  const Module& module_;
  Builder& builder_;
  Vector<uint32_t> written_;
  Vector<StoreFunction> functions_;
  Map lastFunction_;  // for a texture and a texel type, counted from 1
};

}  // namespace

// Copy n takes the nth texel, counted the way that the coordinate runs, and the last copy any that are left.
Value texelsOfCopy(Rewriter& rewriter, Value texel, Position position, Value scale) {
  Builder& builder = rewriter.builder;
  const Value direction = rewriter.phases.direction(position);
  return builder.call(
      "rs_texelsOfCopy", kIVec4, {{"texel", texel}, {"direction", direction}, {"scale", scale}}, [&](Values in) {
        const Value owned = ownedTexels(in[0], in[2]);
        const Value first = owned.xy();
        const Value end = owned.zw();
        const Value count = end - first;
        const Value axes = abs(in[1]);
        const Value yAxis = axes[1];
        const Value transposed = less(yAxis, axes[0]);
        const auto along = [&](Pixel::Part part) {
          const Value own = rewriter.pixel.load(part);
          return select(transposed, builder.compute(Op::OpVectorShuffle, kIVec2, {own.id, own.id, 1, 0}), own);
        };
        const Value copy = along(Pixel::Part::Copy);
        const Value next = copy + 1;
        const Value from = min(copy, count);
        const Value one = min(next, count);
        const Value to = select(equal(next, along(Pixel::Part::Copies)), count, one);
        const Value forwards = join({first + from, first + to});
        const Value backwards = join({end - to, end - from});
        return select(less(join({in[1], in[1]}), 0), backwards, forwards);
      });
}

void rewriteStores(Rewriter& rewriter) {
  if (!rewriter.plan.features.has(Feature::ImageStore)) return;
  Stores stores(rewriter);
  rewriter.forEachUse(Feature::ImageStore, [&](uint32_t index) { stores.rewrite(index); });
}

}  // namespace renderscale::passes

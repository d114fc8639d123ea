// Samples and gathers change only in their coordinate. An offset stays in the instruction, where it counts host
// texels, and the coordinate makes up the difference; at scale 1 that is 0, so no bit changes.
#include <llvm/ADT/Sequence.h>

#include "passes/emit/texels.hpp"
#include "passes/rewrite/rewriter.hpp"

namespace renderscale::passes {
namespace {

using Values = llvm::ArrayRef<Value>;

// Where the four components of a gather lie in its footprint.
constexpr std::array<std::array<int, 2>, 4> kCorners{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}};

class Sampling {
public:
  Sampling(Rewriter& rewriter, uint32_t index)
      : rewriter_(rewriter),
        builder_(rewriter.builder),
        use_(rewriter.plan.textures.uses[index]),
        instruction_(use_.instruction),
        rewrites_(rewriter.plan.rewrites[index]),
        index_(index) {}

  void rewrite() {
    builder_.replace(instruction_);
    coordinate_ = builder_.import(instruction_.coordinate());
    native_ = coordinate_.xy();
    if (rewrites_.has(Feature::Dispatch)) native_ = shifted(native_);
    if (rewrites_ != Feature::Dispatch) entry_ = rewriter_.entryOf(use_);

    const bool offsetsDiffer = rewrites_.has(Feature::SampleOffset) && instruction_.gatherOffsets() != 0;
    if (rewrites_.has(Feature::Gather) || offsetsDiffer) return gatherEachComponent();
    const Id offset = instruction_.texelOffset();
    emitAt(hostCoordinate(rewrites_.has(Feature::SampleOffset) ? builder_.import(offset).xy() : Value()),
           instruction_.result());
  }

private:
  Value shifted(Value xy) {
    const Value shift = rewriter_.shifts.shift(rewriter_.plan.coordinates.position[index_]);
    return builder_.call("rs_shifted", kVec2, {{"coordinate", xy}, {"shift", shift}}, [&](Values in) {
      // An infinity on the way leaves no shift to speak of.
      const Value moved = in[0] + select(isNan(in[1]), 0, in[1]);
      return select(all(equal(rewriter_.table.target().xy(), 1)), in[0], moved);
    });
  }

  /// The divisor of a projective coordinate follows x and y.
  Value projected(Value xy) { return instruction_.projects() ? xy * coordinate_[2] : xy; }
  Value unprojected(Value xy) { return instruction_.projects() ? xy / coordinate_[2] : xy; }

  Value hostCoordinate(Value offset) {
    const Value host = rewrites_.has(Feature::Unnormalized) ? native_ * entry_.xy() : native_;
    if (!offset) return host;
    const Value lack = use_.isUnnormalized() ? entry_.xy() - 1 : texelSizeDifference();
    return host + projected(toFloat(offset) * lack);
  }

  /// How much wider a native texel is than a host texel, at the level that is sampled.
  Value texelSizeDifference() {
    const Value level = sampledLevel();
    return builder_.call("rs_offsetStep", kVec2, {{"entry", entry_}, {"level", level}}, [](Values in) {
      const Value native = nativeSize(in[0], in[1]);
      const Value host = hostSize(in[0], in[1]);
      const Value wider = host - native;
      return wider / (host * native);
    });
  }

  /// The nearest level to the one that the sampler picks.
  Value sampledLevel() {
    const Id lod = instruction_.level();
    const bool isImplicit = lod == 0 && instruction_.wordOf(ImageOperand::Grad) == 0;
    const bool mayQuery = rewriter_.shader.options.levelQueries;
    const bool isBase = lod != 0 && numericConstant(rewriter_.shader.module, lod, 0) == 0;
    if (use_.is(ImageAction::Gather) || isBase || (isImplicit && !mayQuery)) return builder_.constant(kInt, 0);

    if (mayQuery) builder_.require(spv::Capability::ImageQuery);
    Value level = isImplicit ? implicitLevel() : lod != 0 ? builder_.import(lod) : levelOfGradients();
    const Id least = instruction_.optional(ImageOperand::MinLod);
    if (least != 0) level = max(level, builder_.import(least));
    // The sampler's own choice is within the image's levels already.
    const bool isSamplers = isImplicit && least == 0 && instruction_.wordOf(ImageOperand::Bias) == 0;
    if (mayQuery && !isSamplers) level = min(level, lastLevel());
    return toInt(max(level, 0) + 0.5);
  }

  Value lastLevel() {
    const Id image = builder_.compute(Op::OpImage, use_.imageType[1], instruction_.image());
    rewriter_.markNonUniform(image);
    return toFloat(builder_.compute(Op::OpImageQueryLevels, kInt, image) - 1);
  }

  Value levelOfGradients() {
    const uint32_t first = instruction_.wordOf(ImageOperand::Grad);
    const Value size = hostSize(entry_, {});
    const Value across = length(builder_.import(instruction_[first]).xy() * size);
    const Value down = length(builder_.import(instruction_[first + 1]).xy() * size);
    return log2(max(max(across, down), 1));
  }

  Value implicitLevel() {
    const Value levels = builder_.compute(Op::OpImageQueryLod, kVec2, {instruction_.image(), unprojected(native_).id});
    const Id bias = instruction_.optional(ImageOperand::Bias);
    if (bias == 0) return levels[0];
    const Value unclamped = levels[1];
    return unclamped + builder_.import(bias);
  }

  Value offsetOfComponent(uint32_t component) {
    const Module& module = rewriter_.shader.module;
    if (const Id offsets = instruction_.gatherOffsets()) {
      const Instruction type = partType(module, module.typeOf(offsets), 0);
      return builder_.import(builder_.compute(Op::OpCompositeExtract, type[1], {offsets, component}), type).xy();
    }
    return instruction_.texelOffset() != 0 ? builder_.import(instruction_.texelOffset()).xy() : Value();
  }

  /// The coordinate at which a component of the gather is the host texel for its native one.
  Value footprintCoordinate(uint32_t component, Value offset) {
    const auto [x, y] = instruction_.gatherOffsets() != 0 ? std::array{0, 0} : kCorners[component];
    const Value corner = builder_.constant({builder_.constant(kInt, x), builder_.constant(kInt, y)});
    const Value step = offset && rewrites_.has(Feature::SampleOffset) ? corner + offset : corner;
    // A kernel's weights are those of its native texel, so its detail has to come from the texels.
    const bool isKernel = rewriter_.plan.resolution.dispatch != Dispatch::Native;
    const Value phase = isKernel ? rewriter_.pixel.phase() : builder_.constant(kVec2, 0.5);
    const bool normalized = !use_.isUnnormalized();
    return builder_.call(normalized ? "rs_gatherAt" : "rs_gatherAtTexel", kVec2,
                         {{"coordinate", native_}, {"corner", step}, {"phase", phase}, {"entry", entry_}},
                         [&](Values in) {
                           const Value scale = in[3].xy();
                           const Value position = normalized ? in[0] * nativeSize(in[3], {}) : in[0];
                           const Value texel = toInt(floor(position - 0.5)) + in[1];
                           const Value edge = toFloat(hostTexel(texel, in[2], scale) - in[1] + 1);
                           const Value host = normalized ? edge / hostSize(in[3], {}) : edge;
                           return select(equal(scale, 1), in[0], host);
                         });
  }

  void gatherEachComponent() {
    const Module& module = rewriter_.shader.module;
    const Instruction type = instruction_.operand(1);
    const Id laneType = partType(module, instruction_.isSparse() ? partType(module, type, 1) : type, 0)[1];
    Id result = 0;
    for (const uint32_t component : llvm::seq(0U, 4U)) {
      const Value offset = offsetOfComponent(component);
      const Value at = rewrites_.has(Feature::Gather) ? footprintCoordinate(component, offset) : hostCoordinate(offset);
      const Id gathered = emitAt(at, builder_.newId());
      if (component == 0) {
        result = gathered;
        continue;
      }
      // A sparse gather returns its residency code first.
      const std::array<Word, 2> path{1, component};
      const Words indices = Words(path).take_back(instruction_.isSparse() ? 2 : 1);
      const Id lane = builder_.newId();
      const Id next = component == 3 ? instruction_.result() : builder_.newId();
      builder_.emit(Op::OpCompositeExtract, {laneType, lane, gathered}, indices);
      builder_.emit(Op::OpCompositeInsert, {type[1], next, lane, std::exchange(result, next)}, indices);
    }
  }

  Id emitAt(Value xy, Id result) {
    ImageWords words(rewriter_.shader.module, instruction_);
    words[2] = result;
    words[instruction_.coordinateWord()] = withXy(coordinate_, xy).id;
    words.emit(builder_);
    return result;
  }

  Rewriter& rewriter_;
  Builder& builder_;
  const ImageUse& use_;
  ImageInstruction instruction_;
  Flags<Feature> rewrites_;
  uint32_t index_;
  Value coordinate_;
  Value native_;
  Value entry_;
};

}  // namespace

void rewriteSampling(Rewriter& rewriter) {
  rewriter.forEachUse({Feature::SampleOffset, Feature::Unnormalized, Feature::Gather, Feature::Dispatch},
                      [&](uint32_t index) { Sampling(rewriter, index).rewrite(); });
}

}  // namespace renderscale::passes

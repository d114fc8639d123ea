#include "passes/analysis/coordinates.hpp"

#include <cmath>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include "passes/analysis/built_ins.hpp"

namespace renderscale::passes {
namespace {

constexpr Facts kSources = kFromIds | Fact::FromInvocation | Fact::FromImage;
constexpr Facts kPhase = kHistory | Fact::Multiplied;

constexpr Facts kConstant{Fact::Uniform, Fact::Centre};
constexpr Facts kUntraced{Fact::Whole, Fact::Untraced};

bool is(Facts facts, Fact identity) { return (facts & kIdentities) == identity && axisOf(facts); }
bool makePixel(Facts a, Facts b) {
  if (is(b, Fact::IsGroupStart)) std::swap(a, b);
  return is(a, Fact::IsGroupStart) && is(b, Fact::IsLocal) && axisOf(a) == axisOf(b);
}
Facts when(bool condition, Facts facts) { return condition ? facts : Facts(); }

class Rules {
public:
  Rules(const Shader& shader, const Flow& flow) : flow_(flow) {
    if (shader.entries.size() == 1 && shader.stages == Stage::Compute) {
      groupSize_ = groupSizeOf(shader, shader.entries[0]);
    }
    // A kernel that runs along x alone packs both axes into that id.
    idsAreIndices_ = groupSize_.fixed[1] == 1 && llvm::none_of(llvm::seq(0U, flow.size()), [&](NodeId node) {
                       return stepOf(flow, node) == Step::GlobalIdY || stepOf(flow, node) == Step::GroupIdY;
                     });
  }

  Facts operator()(NodeId node, const Vector<Facts>& known) const {
    switch (flow_[node].form) {
      case Form::Undefined: return {};
      case Form::Constant: return kConstant | Fact::IsOther;
      case Form::Unknown: return ofSource(Step::Opaque);
      default: break;
    }
    const Step step = stepOf(flow_, node);
    if (step < Step::Reinterpret) return ofSource(step);
    if (step >= Step::Arithmetic && orsPixel(node, known)) return ofPixel() | (ofAny(node, known) & kSources);
    if (step >= Step::Arithmetic) return ofAny(node, known) | Fact::IsOther;
    const Facts a = known[flow_.input(node, 0)];
    const Facts b = isBinary(step) ? known[flow_.input(node, 1)] : a;
    if (a.empty() || b.empty()) return {};
    return (isBinary(step) ? ofBinary(node, a, b) : ofUnary(node, a)) | ((a | b) & kSources);
  }

private:
  [[nodiscard]] Facts ofSource(Step step) const {
    const bool isY = Flags{Step::FragCoordY, Step::GlobalIdY, Step::LocalIdY, Step::GroupIdY}.has(step);
    const Facts group = isY ? Fact::FromY : Fact::FromX;
    const Facts axis = group | Fact::FromInvocation;
    const Facts id = axis | Fact::Whole;
    switch (step) {
      case Step::Uniform: return kConstant | Fact::IsOther;
      case Step::Interpolated: return {Fact::Continuous, Fact::IsOther};
      case Step::FragCoordX:
      case Step::FragCoordY: return axis | Fact::Continuous | Fact::IsFragCoord;
      case Step::GlobalIdX:
      case Step::GlobalIdY: return ofPixel() | id;
      case Step::LocalIdX:
      case Step::LocalIdY: return id | Fact::Position | Fact::IsLocal | when(idsAreIndices_, Fact::Multiplied);
      case Step::GroupIdX:
      case Step::GroupIdY: return group | kUntraced | Fact::IsGroup | when(idsAreIndices_, Fact::Multiplied);
      case Step::LocalIndex: return kUntraced | Facts{Fact::FromIndex, Fact::FromInvocation, Fact::IsOther};
      default: return kUntraced | Facts{Fact::FromImage, Fact::IsOther};
    }
  }

  [[nodiscard]] Facts ofPixel() const {
    return Facts{Fact::Whole, Fact::Position, Fact::IsPixel} | when(idsAreIndices_, Fact::Multiplied);
  }

  [[nodiscard]] Facts ofUnary(NodeId node, Facts a) const {
    const Step step = stepOf(flow_, node);
    const Facts kept = a & (kKinds | kPhase);
    const Shape result = shapeOf(flow_.module().typeOf(instructionOf(flow_, node)));
    const bool exact = result.width >= (result.isFloat() ? 32 : 16);
    if (step == Step::Reinterpret) return kept | (exact ? a & kIdentities : Fact::IsOther);
    if (step == Step::Fract) return kept | Fact::IsOther;
    if (step == Step::Negate) {
      return (result.isFloat() ? kept : asWhole(a)) | when(a.has(Fact::Whole), Fact::Flipped) | Fact::IsOther;
    }
    if (step == Step::ToFloat)
      return asWhole(a) | (exact && is(a, Fact::IsPixel) ? Fact::IsPixelAsFloat : Fact::IsOther);

    const bool dropsFraction =
        step == Step::Floor && flow_.module().glslOpcode(instructionOf(flow_, node)) != GLSLstd450Ceil;
    const bool fromFragCoord = step == Step::Floor && is(a, Fact::IsFragCoord);
    const bool isPixel = exact && ((fromFragCoord && dropsFraction) || is(a, Fact::IsPixelAsFloat));
    return (a & (kPhase | Fact::Uniform | Fact::Whole)) |
           when(a.has(Fact::Continuous), {Fact::Whole, fromFragCoord ? Fact::Position : Fact::Fraction}) |
           (!isPixel           ? Fact::IsOther
            : result.isFloat() ? Fact::IsPixelAsFloat
                               : Fact::IsPixel);
  }

  /// An operand of integer arithmetic. An untyped register may also hold floats, but then not here.
  static Facts asWhole(Facts a) {
    return (a & kKinds) == Fact::Continuous
               ? kUntraced
               : (a & (kPhase | Fact::Uniform | Fact::Whole)) | when(a.has(Fact::Continuous), Fact::Whole);
  }

  [[nodiscard]] Facts ofBinary(NodeId node, Facts a, Facts b) const {
    const Step step = stepOf(flow_, node);
    if (step == Step::Add && !isFloat(flow_, node) && makePixel(a, b)) return ofPixel();
    Facts result = identityOfBinary(node, a, b);
    if (isRemainder(step, a, b)) b = kConstant;
    if ((a | b).has(Fact::Continuous)) {
      if (isFloat(flow_, node)) {
        result |= Fact::Continuous;
      } else {
        a = asWhole(a);
        b = asWhole(b);
      }
    }
    result |= when(a.has(Fact::Uniform) && b.has(Fact::Uniform), kConstant);
    result |= when(a.has(Fact::Whole) && b.has(Fact::Whole), kUntraced | ((a | b) & Fact::Multiplied));
    if (a.has(Fact::Whole) && b.has(Fact::Uniform)) result |= withK(node, a, 1);
    if (a.has(Fact::Uniform) && b.has(Fact::Whole)) {
      result |= takesKFirst(step) ? withK(node, b, 0) : kUntraced | (b & Fact::Multiplied);
    }
    return result;
  }

  /// The result for a whole value and a uniform input `k`.
  [[nodiscard]] Facts withK(NodeId node, Facts whole, uint32_t k) const {
    const Step step = stepOf(flow_, node);
    const Facts kept = (whole & kPhase) | Fact::Whole;
    if (!isScaling(step)) return kept | when(step == Step::Subtract && k == 0, Fact::Flipped);
    // A tile's start has no phase to scale, and dividing an index picks a row.
    const bool isPerGroup = whole.hasAny(kFromIds) && !whole.has(Fact::FromInvocation);
    if (isPerGroup || (step >= Step::Divide && (whole & kFromIds) == Fact::FromIndex)) return kept;
    if (step >= Step::Divide && !isFloat(flow_, node)) {
      return kept | Fact::Divided | when(whole.has(Fact::Multiplied), Fact::Untraced);
    }
    const auto factor = constantFactor(flow_, node, k);
    if (!factor) return kept | Fact::Multiplied | when(step != Step::ShiftLeft, Fact::Rescaled);
    return kept | when(*factor < 0, Fact::Flipped) | when(std::abs(*factor) != 1, Fact::Multiplied) |
           when(std::abs(*factor) < 1, Fact::Divided);
  }

  /// With groups that are a power of two wide, OR adds a local id just as well.
  [[nodiscard]] bool orsPixel(NodeId node, const Vector<Facts>& known) const {
    if (flow_.inputs(node).size() != 2 || !makePixel(known[flow_.input(node, 0)], known[flow_.input(node, 1)]))
      return false;
    const uint32_t axis = axisOf(known[flow_.input(node, 0)]).value_or(0);
    return instructionOf(flow_, node).is(Op::OpBitwiseOr) && std::has_single_bit(groupSize_.fixed[axis]);
  }

  [[nodiscard]] Fact identityOfBinary(NodeId node, Facts a, Facts b) const {
    if (startsGroup(node, a, 1) || startsGroup(node, b, 0)) return Fact::IsGroupStart;
    const Step step = stepOf(flow_, node);
    if (takesKFirst(step) && (a & kKinds) == Fact::Uniform) std::swap(a, b);
    if ((b & kKinds) != Fact::Uniform) return Fact::IsOther;
    if (step >= Step::Divide) return isFloat(flow_, node) ? Fact::IsOther : Fact::IsQuotient;
    if ((a & kIdentities) != Fact::IsQuotient) return Fact::IsOther;
    return step == Step::Limit ? Fact::IsQuotient : isScaling(step) ? Fact::IsTileStart : Fact::IsOther;
  }

  [[nodiscard]] bool startsGroup(NodeId node, Facts group, uint32_t k) const {
    const Step step = stepOf(flow_, node);
    if (!is(group, Fact::IsGroup) || isFloat(flow_, node)) return false;
    if (step != Step::Multiply && (step != Step::ShiftLeft || k == 0)) return false;
    const uint32_t axis = axisOf(group).value_or(0);
    if (groupSize_.fixed[axis] != 0 && constantFactor(flow_, node, k) == groupSize_.fixed[axis]) return true;
    const Lane size = constantOperandOf(flow_, node, k);
    return step == Step::Multiply && size.id != 0 &&
           (size.id == groupSize_.constants[axis] || (size.id == groupSize_.vector && size.index == axis));
  }

  [[nodiscard]] Facts ofAny(NodeId node, const Vector<Facts>& known) const {
    const Step step = stepOf(flow_, node);
    Facts any;
    bool allUniform = true;
    bool noneContinuous = true;
    for (const Edge& edge : flow_.inputs(node)) {
      if (edge.from == Flow::kUndefined) continue;
      const Facts input = known[edge.from];
      if (input.empty()) return {};
      any |= input;
      allUniform &= input.has(Fact::Uniform);
      noneContinuous &= input.hasAny({Fact::Uniform, Fact::Whole});
    }
    const bool continuous =
        any.has(Fact::Continuous) && step != Step::BufferRead && step != Step::Threshold && isFloat(flow_, node);
    const bool whole =
        continuous ? noneContinuous && any.has(Fact::Whole) : any.hasAny({Fact::Whole, Fact::Continuous});
    const Facts sources = step == Step::ImageRead    ? when(continuous || whole, Fact::FromImage)
                          : step == Step::BufferRead ? any & Fact::FromImage
                                                     : any & (kSources | Fact::Multiplied);
    return sources | when(allUniform, kConstant) | when(whole, kUntraced) | when(continuous, Fact::Continuous);
  }

  const Flow& flow_;
  GroupSize groupSize_;
  bool idsAreIndices_ = false;
};

}  // namespace

bool Coordinates::isOwnPosition(size_t use) const {
  return llvm::all_of(std::array{0U, 1U}, [&](uint32_t axis) {
    const Facts lane = facts[position[use][axis]];
    return is(lane, Fact::IsPixel) && axisOf(lane) == axis;
  });
}

Map::Key Coordinates::identityOf(size_t use) const {
  const Position origin{flow.origin(position[use][0]), flow.origin(position[use][1])};
  if (isOwnPosition(use)) return {~0U, ~0U};
  // All constants share a node, and a cell with several writes changes, so those say nothing.
  const auto isOneValue = [&](NodeId node) { return node > Flow::kUnknown && flow[node].form != Form::Cell; };
  return llvm::all_of(origin, isOneValue) ? Map::Key{origin[0], origin[1]} : Map::Key{0, static_cast<uint32_t>(use)};
}

Coordinates traceCoordinates(const Shader& shader, const Textures& textures,
                             llvm::function_ref<bool(const ImageUse&)> select) {
  Coordinates result(shader);
  if (llvm::none_of(textures.uses, select)) return result;
  for (const ImageUse& use : textures.uses) {
    Position position{Flow::kConstant, Flow::kConstant};
    if (select(use)) {
      const Id coordinate = use.instruction.coordinate();
      for (const uint32_t axis : {0U, 1U}) position[axis] = result.flow.ask(use.instruction, {coordinate, axis});
    }
    result.position.push(position);
  }
  result.flow.complete([&](NodeId node) { describeStep(shader, result.flow, node); });
  result.facts = result.flow.forward<Facts>(Rules(shader, result.flow));
  return result;
}

}  // namespace renderscale::passes

#include "passes/phases/steps.hpp"

#include <cmath>

#include <llvm/ADT/Sequence.h>

#include "ir/operators.hpp"
#include "passes/analysis/built_ins.hpp"

namespace renderscale::passes {
namespace {

// No pixel's position gets this far.
constexpr double kHuge = 32768;

Step arithmeticStep(const Module& module, as::Operation instruction) {
  switch (operatorOf(module, instruction)) {
    case Operator::Reinterpret:
      return isLanewise(module, instruction, instruction.argument(0)) ? Step::Reinterpret : Step::Arithmetic;
    case Operator::ToFloat: return Step::ToFloat;
    case Operator::Floor: return Step::Floor;
    case Operator::Round: return Step::Round;
    case Operator::Fract: return Step::Fract;
    case Operator::Negate: return Step::Negate;
    case Operator::Add:
    case Operator::MultiplyAdd: return Step::Add;
    case Operator::Subtract: return Step::Subtract;
    case Operator::Multiply: return Step::Multiply;
    case Operator::Divide: return Step::Divide;
    case Operator::Modulo: return Step::Modulo;
    case Operator::ShiftLeft: return Step::ShiftLeft;
    case Operator::ShiftRight: return Step::ShiftRight;
    case Operator::Mask:
    case Operator::Limit:
    case Operator::Clamp: return Step::Limit;
    case Operator::Threshold: return Step::Threshold;
    case Operator::Interpolate: return Step::Interpolated;
    // A derivative usually picks a level or a size, which neighbouring pixels share.
    case Operator::Derivative: return Step::Uniform;
    case Operator::ExtractBits:
    case Operator::Mix:
    case Operator::Dot:
    case Operator::Equal:
    case Operator::Compare:
    case Operator::Logic:
    case Operator::SmoothStep:
    case Operator::Wave:
    case Operator::Logarithm:
    case Operator::Normalize:
    case Operator::Measure:
    case Operator::Other: return Step::Arithmetic;
    case Operator::None: break;
  }
  const bool measures =
      instruction.is(Op::OpArrayLength) || within(instruction.op(), Op::OpImageQueryLod, Op::OpImageQuerySamples);
  return measures ? Step::Uniform : Step::Opaque;
}

Step inputStep(const Shader& shader, as::Load load, uint32_t lane) {
  InterfacePart part = interfacePartOf(shader, load.pointer());
  if (shader.lanes.count(part.type) == 0) return Step::Opaque;
  while (shader.lanes.count(part.type) > 1 && !part.type.is(Op::OpTypeVector)) {
    const uint32_t index = shader.lanes.partAt(part.type, lane);
    lane -= shader.lanes.first(part.type, index);
    part = partOf(shader, part, index);
  }
  const auto component = part.component != 0 ? integerConstant(shader.module.definition(part.component)) : lane;
  const auto onAxis = [&](Step x, Step y, Step otherLanes, Step anyLane) {
    if (!component || shader.isExempt(load.result())) return anyLane;
    return *component == 0 ? x : *component == 1 ? y : otherLanes;
  };
  switch (part.builtIn) {
    case BuiltIn::FragCoord:
      if (!shader.wants(Feature::FragCoord)) return Step::Interpolated;
      return onAxis(Step::FragCoordX, Step::FragCoordY, Step::Interpolated, Step::Interpolated);
    case BuiltIn::GlobalInvocationId: return onAxis(Step::GlobalIdX, Step::GlobalIdY, Step::Uniform, Step::LocalIndex);
    case BuiltIn::LocalInvocationId: return onAxis(Step::LocalIdX, Step::LocalIdY, Step::Uniform, Step::LocalIndex);
    case BuiltIn::WorkgroupId: return onAxis(Step::GroupIdX, Step::GroupIdY, Step::Uniform, Step::LocalIndex);
    case BuiltIn::LocalInvocationIndex:
    case BuiltIn::SubgroupId:
    case BuiltIn::SubgroupLocalInvocationId: return Step::LocalIndex;
    default: return shapeOf(innermost(part.type)).isFloat() && !part.flat ? Step::Interpolated : Step::Uniform;
  }
}

class Describer {
public:
  Describer(const Shader& shader, Flow& flow, NodeId node)
      : shader_(shader), flow_(flow), node_(node), instruction_(instructionOf(flow, node)) {}

  void describe() {
    if (instruction_.is(Op::OpLoad)) return describeLoad();
    if (instruction_.is(Op::OpSelect)) return describeSelect();
    if (instruction_.role() == Role::Image) return describeImageRead();
    const Step step = arithmeticStep(shader_.module, instruction_);
    if (Flags{Step::Uniform, Step::Interpolated, Step::Opaque}.has(step)) return define(step);
    const size_t needed = kUnarySteps.has(step) ? 1 : kBinarySteps.has(step) ? 2 : 0;
    for (const Id operand : instruction_.arguments().take_front(needed == 1 ? 1 : 4)) {
      if (isLanewise(shader_.module, instruction_, operand)) {
        addInput({operand, lane()});
      } else {
        addAllLanes(operand);
      }
    }
    if (step == Step::Limit && limitsNoPosition()) {
      inputs_[1] = inputs_[0];
      count_ = 2;
      return define(Step::Saturate);
    }
    if (needed == 2 && count_ == 3) {
      // A clamp is two limits, and a fused multiply-add two steps.
      const Step first = step == Step::Add ? Step::Multiply : Step::Limit;
      inputs_[0] = flow_.addStep(node_, static_cast<uint8_t>(first), {inputs_[0], inputs_[1]});
      inputs_[1] = inputs_[--count_];
    }
    if (step == Step::Subtract && count_ == 2 && isFractionOf(inputs_[1], inputs_[0])) {
      count_ = 1;
      return define(Step::Floor);
    }
    define(count_ == needed || needed == 0 ? step : Step::Arithmetic);
  }

private:
  [[nodiscard]] uint32_t lane() const { return flow_[node_].value.index; }

  [[nodiscard]] std::optional<double> constantArgument(as::Operation user, uint32_t index) const {
    const bool isScalar = shapeOf(shader_.module.typeOf(user.argument(index))).lanes == 1;
    const Lane constant = flow_.constantBehind(user, {user.argument(index), isScalar ? 0 : lane()});
    return constant.id != 0 ? numericConstant(shader_.module, constant.id, constant.index) : std::nullopt;
  }

  /// Translators clamp a float to the range of an integer before they convert it. Such a clamp never changes a
  /// position.
  [[nodiscard]] bool limitsNoPosition() const {
    if (count_ < 2 || inputs_[1] != Flow::kConstant || !shapeOf(flow_, node_).isFloat()) return false;
    const GLSLstd450 opcode = shader_.module.glslOpcode(instruction_);
    const double limit = constantArgument(instruction_, 1).value_or(1);
    if (opcode == GLSLstd450FMin || opcode == GLSLstd450NMin) return limit >= kHuge;
    return limit <= 0 && (count_ == 2 || constantArgument(instruction_, 2) >= kHuge);
  }

  /// Other translators convert first, and then select a constant if the float was out of range.
  void describeSelect() {
    const as::Select select(instruction_);
    const as::Operation test = shader_.module.find(select.condition());
    const Op op = test.op();
    const bool isAbove = op == Op::OpFOrdGreaterThan || op == Op::OpFOrdGreaterThanEqual;
    const bool isRare = op == Op::OpIsNan || op == Op::OpIsInf || (isAbove && constantArgument(test, 1) >= kHuge) ||
                        (op == Op::OpFOrdLessThan && constantArgument(test, 1).value_or(1) <= 0);
    if (!isRare || test.offset() > select.offset() || flow_.trace(select, {select.ifTrue(), lane()}) != Flow::kConstant)
      return;
    addInput({select.ifFalse(), lane()});
    const bool isScalar = shapeOf(shader_.module.typeOf(test)).lanes == 1;
    inputs_[count_++] = flow_.trace(test, {test.argument(0), isScalar ? 0 : lane()});
    define(Step::Saturate);
  }

  /// Whether a node is fract(x) or mod(x, 1), so that x minus it is floor(x).
  [[nodiscard]] bool isFractionOf(NodeId node, NodeId x) const {
    if (flow_[node].form != Form::Operation || Flow::isLeaf(x)) return false;
    const Instruction fraction = instructionOf(flow_, node);
    if (fraction.is(Op::OpFMod)) {
      if (constantArgument(fraction, 1) != 1) return false;
    } else if (shader_.module.glslOpcode(fraction) != GLSLstd450Fract) {
      return false;
    }
    const NodeId argument = flow_.trace(fraction, operandOf(flow_, node, 0));
    // Unoptimized code loads an input again for each use.
    const as::Load a = instructionOf(flow_, argument);
    const as::Load b = instructionOf(flow_, x);
    return argument == x || (a.is(Op::OpLoad) && b.is(Op::OpLoad) && a.pointer() == b.pointer() &&
                             flow_[argument].value.index == flow_[x].value.index &&
                             storageOf(shader_.module.typeOf(a.pointer())) == spv::StorageClass::Input);
  }

  void describeLoad() {
    const Module& module = shader_.module;
    const Id pointer = as::Load(instruction_).pointer();
    const spv::StorageClass storage = storageOf(module.typeOf(pointer));
    if (storage == spv::StorageClass::Input) return define(inputStep(shader_, instruction_, lane()));
    if (storage == spv::StorageClass::Output) return define(Step::Opaque);
    for (const Id index : pathOf(module, pointer)) {
      if (!module.isGlobal(module.definition(index))) addInput({index, 0});
    }
    if (const Instruction root = rootOf(module, pointer); !root.is(Op::OpVariable)) addInput({root.result(), 0});
    define(storage == spv::StorageClass::Workgroup ? Step::ImageRead : Step::BufferRead);
  }

  void describeImageRead() {
    const ImageInstruction image(instruction_);
    if (image.action() == ImageAction::QuerySize) return define(Step::Uniform);
    const as::ImageType imageType = imageTypeIn(shader_.module, shader_.module.typeOf(image.image()));
    if (imageType.dimension() == spv::Dim::SubpassData) return define(Step::Opaque);
    addAllLanes(image.coordinate());
    define(imageType.dimension() == spv::Dim::Buffer ? Step::BufferRead : Step::ImageRead);
  }

  void addInput(Lane lane) {
    if (count_ < kMaxStepInputs) inputs_[count_++] = flow_.trace(instruction_, lane);
  }
  void addAllLanes(Id operand) {
    const uint32_t lanes = std::min<uint32_t>(shader_.lanes.count(shader_.module.typeOf(operand)), kMaxStepInputs);
    for (const uint32_t lane : llvm::seq(0U, lanes)) addInput({operand, lane});
  }
  void define(Step step) { flow_.define(node_, static_cast<uint8_t>(step), {inputs_.data(), count_}); }

  const Shader& shader_;
  Flow& flow_;
  NodeId node_;
  as::Operation instruction_;
  std::array<NodeId, kMaxStepInputs> inputs_;
  size_t count_ = 0;
};

std::optional<double> foldedNumber(const Flow& flow, NodeId operation, uint32_t input, int depth) {
  const NodeId node = flow.input(operation, input);
  if (node == Flow::kConstant) {
    const Lane constant = constantOperandOf(flow, operation, input);
    return constant.id != 0 ? numericConstant(flow.module(), constant.id, constant.index) : std::nullopt;
  }
  if (depth == 0 || !isStep(flow, node, kBinarySteps | Step::Reinterpret) || !shapeOf(flow, node).isInteger())
    return std::nullopt;
  const as::Operation instruction = instructionOf(flow, node);
  const auto a = foldedNumber(flow, node, 0, depth - 1);
  if (!a || !shapeOf(flow.module().typeOf(instruction.argument(0))).isInteger()) return std::nullopt;
  if (stepOf(flow, node) == Step::Reinterpret) return instruction.is(Op::OpBitcast) ? a : std::nullopt;
  const auto b = foldedNumber(flow, node, 1, depth - 1);
  const auto bits = [](double number) {
    return static_cast<Word>(static_cast<int64_t>(std::clamp(number, -0x1p31, 0x1p32)));
  };
  const auto result = b && !std::isnan(*a + *b) ? fold(instruction.op(), bits(*a), bits(*b)) : std::nullopt;
  return result ? std::optional<double>(std::bit_cast<int32_t>(*result)) : std::nullopt;
}

}  // namespace

bool isLanewise(const Module& module, Instruction instruction, Id operand) {
  const uint32_t lanes = shapeOf(module.typeOf(instruction)).lanes;
  return lanes != 0 && lanes == shapeOf(module.typeOf(operand)).lanes && !crossesLanes(operatorOf(module, instruction));
}

void describeStep(const Shader& shader, Flow& flow, NodeId operation) { Describer(shader, flow, operation).describe(); }

uint32_t wordOf(const Flow& flow, NodeId operation, uint32_t input) {
  const as::Operation instruction = instructionOf(flow, operation);
  // If one instruction holds two steps, the outer step's inputs are the inner step and the third operand.
  const NodeId first = flow.inputs(operation).empty() ? Flow::kUndefined : flow.input(operation, 0);
  const bool isOuter =
      input == 1 && flow[first].form == Form::Operation && flow[first].value.id == instruction.result();
  return instruction.firstWord() + input + isOuter;
}

Lane operandOf(const Flow& flow, NodeId operation, uint32_t input) {
  const Instruction instruction = instructionOf(flow, operation);
  const bool isScalar = instruction.is(Op::OpVectorTimesScalar) && input == 1;
  return {instruction[wordOf(flow, operation, input)], isScalar ? 0 : flow[operation].value.index};
}

Lane constantOperandOf(const Flow& flow, NodeId operation, uint32_t input) {
  if (flow.input(operation, input) != Flow::kConstant) return {};
  return flow.constantBehind(instructionOf(flow, operation), operandOf(flow, operation, input));
}

std::optional<double> numberAt(const Flow& flow, NodeId operation, uint32_t input) {
  return foldedNumber(flow, operation, input, 3);
}

std::optional<double> constantFactor(const Flow& flow, NodeId operation, uint32_t input) {
  const auto value = numberAt(flow, operation, input);
  if (!value) return std::nullopt;
  const Step step = stepOf(flow, operation);
  if (step == Step::ShiftLeft || step == Step::ShiftRight) return std::exp2(step == Step::ShiftLeft ? *value : -*value);
  if (step != Step::Divide) return value;
  return *value != 0 ? std::optional(1 / *value) : std::nullopt;
}

}  // namespace renderscale::passes

#include "passes/analysis/steps.hpp"

#include <cmath>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include "passes/analysis/built_ins.hpp"

namespace renderscale::passes {
namespace {

// Enough for two 4x4 matrices.
constexpr size_t kMaxInputs = 32;

Step glslStep(GLSLstd450 opcode) {
  switch (opcode) {
    case GLSLstd450Floor:
    case GLSLstd450Ceil:
    case GLSLstd450Trunc: return Step::Floor;
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return Step::Round;
    case GLSLstd450Fract:
    case GLSLstd450Modf: return Step::Fract;
    case GLSLstd450Step:
    case GLSLstd450FSign: return Step::Threshold;
    case GLSLstd450Fma: return Step::Add;
    case GLSLstd450Bad:
    case GLSLstd450Frexp: return Step::Opaque;
    default: break;
  }
  if (within(opcode, GLSLstd450InterpolateAtCentroid, GLSLstd450InterpolateAtOffset)) return Step::Interpolated;
  const bool limits =
      within(opcode, GLSLstd450FMin, GLSLstd450SClamp) || within(opcode, GLSLstd450NMin, GLSLstd450NClamp);
  return limits ? Step::Limit : Step::Arithmetic;
}

Step arithmeticStep(const Shader& shader, Instruction instruction) {
  switch (instruction.op()) {
    case Op::OpExtInst: return glslStep(shader.module.glslOpcode(instruction));
    case Op::OpBitcast: return isLanewise(shader, instruction, instruction[3]) ? Step::Reinterpret : Step::Arithmetic;
    case Op::OpUConvert:
    case Op::OpSConvert:
    case Op::OpFConvert: return Step::Reinterpret;
    case Op::OpConvertSToF:
    case Op::OpConvertUToF: return Step::ToFloat;
    case Op::OpConvertFToS:
    case Op::OpConvertFToU: return Step::Floor;
    case Op::OpSNegate:
    case Op::OpFNegate:
    case Op::OpNot: return Step::Negate;
    case Op::OpIAdd:
    case Op::OpFAdd: return Step::Add;
    case Op::OpISub:
    case Op::OpFSub: return Step::Subtract;
    case Op::OpBitwiseAnd: return Step::Limit;
    case Op::OpIMul:
    case Op::OpFMul:
    case Op::OpVectorTimesScalar: return Step::Multiply;
    case Op::OpShiftLeftLogical: return Step::ShiftLeft;
    case Op::OpShiftRightLogical:
    case Op::OpShiftRightArithmetic: return Step::ShiftRight;
    case Op::OpTranspose: return Step::Arithmetic;
    case Op::OpArrayLength:
    case Op::OpImageQueryLevels:
    case Op::OpImageQuerySamples: return Step::Uniform;
    default: break;
  }
  if (within(instruction.op(), Op::OpUDiv, Op::OpFDiv)) return Step::Divide;
  if (within(instruction.op(), Op::OpUMod, Op::OpFMod)) return Step::Modulo;
  return within(instruction.op(), Op::OpConvertFToU, Op::OpFwidthCoarse) ? Step::Arithmetic : Step::Opaque;
}

Step inputStep(const Shader& shader, Instruction load, uint32_t lane) {
  InterfacePart part = interfacePartOf(shader, load[3]);
  if (shader.lanes.count(part.type) == 0) return Step::Opaque;
  while (shader.lanes.count(part.type) > 1 && !part.type.is(Op::OpTypeVector)) {
    const uint32_t index = shader.lanes.partAt(part.type, lane);
    lane -= shader.lanes.first(part.type, index);
    part = partOf(shader, part, index);
  }
  const auto component = part.component != 0 ? integerConstant(shader.module.definition(part.component)) : lane;
  const auto onAxis = [&](Step x, Step otherLanes, Step anyLane) {
    if (!component || shader.isExempt(load.result())) return anyLane;
    return *component < 2 ? static_cast<Step>(word(x) + *component) : otherLanes;
  };
  switch (part.builtIn) {
    case BuiltIn::FragCoord:
      if (!shader.wants(Feature::FragCoord)) return Step::Interpolated;
      return onAxis(Step::FragCoordX, Step::Interpolated, Step::Interpolated);
    case BuiltIn::GlobalInvocationId: return onAxis(Step::GlobalIdX, Step::Uniform, Step::LocalIndex);
    case BuiltIn::LocalInvocationId: return onAxis(Step::LocalIdX, Step::Uniform, Step::LocalIndex);
    case BuiltIn::WorkgroupId: return onAxis(Step::GroupIdX, Step::Uniform, Step::LocalIndex);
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
    if (instruction_.role() == Role::Image) return describeImageRead();
    const Step step = arithmeticStep(shader_, instruction_);
    if (step < Step::Reinterpret) return define(step);
    for (const Id operand : instruction_.from(firstOperandWord(instruction_)).take_front(step <= Step::Fract ? 1 : 4)) {
      if (isLanewise(shader_, instruction_, operand)) {
        addInput({operand, flow_[node_].value.index});
      } else {
        addAllLanes(operand);
      }
    }
    if (isBinary(step) && count_ == 3) {
      // A clamp is two limits, and a fused multiply-add two steps.
      const Step first = step == Step::Add ? Step::Multiply : Step::Limit;
      inputs_[0] = flow_.addStep(node_, static_cast<uint8_t>(first), {inputs_[0], inputs_[1]});
      inputs_[1] = inputs_[--count_];
    }
    if (step == Step::Subtract && count_ == 2 && isFractionOf(inputs_[1], inputs_[0])) {
      count_ = 1;
      return define(Step::Floor);
    }
    const bool fits = step >= Step::Arithmetic || count_ == (isBinary(step) ? 2 : 1);
    define(fits ? step : Step::Arithmetic);
  }

private:
  /// Whether a node is fract(x) or mod(x, 1), so that x less it is floor(x).
  [[nodiscard]] bool isFractionOf(NodeId node, NodeId x) const {
    if (flow_[node].form != Form::Operation || x <= Flow::kUnknown) return false;
    const Instruction fraction = instructionOf(flow_, node);
    if (fraction.is(Op::OpFMod)) {
      const Lane divisor = flow_.constantBehind(fraction, operandOf(flow_, node, 1));
      if (divisor.id == 0 || numericConstant(shader_.module, divisor.id, divisor.index) != 1) return false;
    } else if (shader_.module.glslOpcode(fraction) != GLSLstd450Fract) {
      return false;
    }
    const NodeId argument = flow_.trace(fraction, operandOf(flow_, node, 0));
    // Unoptimized code loads an input again for each use.
    const Instruction a = instructionOf(flow_, argument);
    const Instruction b = instructionOf(flow_, x);
    return argument == x || (a.is(Op::OpLoad) && b.is(Op::OpLoad) && a[3] == b[3] &&
                             flow_[argument].value.index == flow_[x].value.index &&
                             storageOf(shader_.module.typeOf(a[3])) == spv::StorageClass::Input);
  }

  void describeLoad() {
    const Module& module = shader_.module;
    const spv::StorageClass storage = storageOf(module.typeOf(instruction_[3]));
    if (storage == spv::StorageClass::Input) return define(inputStep(shader_, instruction_, flow_[node_].value.index));
    if (storage == spv::StorageClass::Output) return define(Step::Opaque);
    for (const Id index : pathOf(module, instruction_[3])) {
      if (!module.isGlobal(module.definition(index))) addInput({index, 0});
    }
    if (const Instruction root = rootOf(module, instruction_[3]); !root.is(Op::OpVariable))
      addInput({root.result(), 0});
    define(storage == spv::StorageClass::Workgroup ? Step::ImageRead : Step::BufferRead);
  }

  void describeImageRead() {
    const ImageInstruction image(instruction_);
    if (image.action() == ImageAction::QuerySize) return define(Step::Uniform);
    const Instruction imageType = imageTypeIn(shader_.module, shader_.module.typeOf(image.image()));
    if (dimensionOf(imageType) == spv::Dim::SubpassData) return define(Step::Opaque);
    addAllLanes(image.coordinate());
    define(dimensionOf(imageType) == spv::Dim::Buffer ? Step::BufferRead : Step::ImageRead);
  }

  void addInput(Lane lane) {
    if (count_ < kMaxInputs) inputs_[count_++] = flow_.trace(instruction_, lane);
  }
  void addAllLanes(Id operand) {
    const uint32_t lanes = std::min<uint32_t>(shader_.lanes.count(shader_.module.typeOf(operand)), kMaxInputs);
    for (const uint32_t lane : llvm::seq(0U, lanes)) addInput({operand, lane});
  }
  void define(Step step) { flow_.define(node_, static_cast<uint8_t>(step), {inputs_.data(), count_}); }

  const Shader& shader_;
  Flow& flow_;
  NodeId node_;
  Instruction instruction_;
  std::array<NodeId, kMaxInputs> inputs_;
  size_t count_ = 0;
};

}  // namespace

bool isLanewise(const Shader& shader, Instruction instruction, Id operand) {
  const Module& module = shader.module;
  if (within(instruction.op(), Op::OpMatrixTimesScalar, Op::OpDot) ||
      within(module.glslOpcode(instruction), GLSLstd450Cross, GLSLstd450Refract)) {
    return false;
  }
  const uint32_t lanes = shapeOf(module.typeOf(instruction)).lanes;
  return lanes != 0 && lanes == shapeOf(module.typeOf(operand)).lanes;
}

void describeStep(const Shader& shader, Flow& flow, NodeId operation) { Describer(shader, flow, operation).describe(); }

Lane operandOf(const Flow& flow, NodeId operation, uint32_t input) {
  const Instruction instruction = instructionOf(flow, operation);
  const bool isScalar = instruction.is(Op::OpVectorTimesScalar) && input == 1;
  return {instruction[firstOperandWord(instruction) + input], isScalar ? 0 : flow[operation].value.index};
}

Lane constantOperandOf(const Flow& flow, NodeId operation, uint32_t input) {
  if (flow.input(operation, input) != Flow::kConstant) return {};
  return flow.constantBehind(instructionOf(flow, operation), operandOf(flow, operation, input));
}

std::optional<double> constantFactor(const Flow& flow, NodeId operation, uint32_t k) {
  const Lane operand = constantOperandOf(flow, operation, k);
  if (operand.id == 0) return std::nullopt;
  const auto value = numericConstant(flow.module(), operand.id, operand.index);
  if (!value) return std::nullopt;
  switch (stepOf(flow, operation)) {
    case Step::ShiftLeft: return std::exp2(*value);
    case Step::ShiftRight: return std::exp2(-*value);
    case Step::Divide: return *value != 0 ? std::optional(1 / *value) : std::nullopt;
    default: return value;
  }
}

}  // namespace renderscale::passes

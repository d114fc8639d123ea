// Sorts the instructions behind a coordinate into the few steps that the phase rules tell apart.
#pragma once

#include "ir/flow.hpp"
#include "passes/analysis/shader.hpp"

namespace renderscale::passes {

// clang-format off
/// Each step with its rule, which rules/rule.hpp declares.
#define RENDERSCALE_STEPS(X) \
  X(Uniform, kUniformRule) \
  X(Interpolated, kInterpolatedRule) \
  X(Opaque, kOpaqueRule)           /* nothing is known, not even that copies of a group agree on it */ \
  X(FragCoordX, kFragCoordRule) \
  X(FragCoordY, kFragCoordRule) \
  X(GlobalIdX, kGlobalIdRule) \
  X(GlobalIdY, kGlobalIdRule) \
  X(LocalIdX, kLocalIdRule) \
  X(LocalIdY, kLocalIdRule) \
  X(GroupIdX, kGroupIdRule) \
  X(GroupIdY, kGroupIdRule) \
  X(LocalIndex, kLocalIndexRule) \
  X(Reinterpret, kReinterpretRule) /* a bitcast, or a change of width */ \
  X(Saturate, kSaturateRule)       /* its first input, unless the second is huge, negative or no number */ \
  X(ToFloat, kToFloatRule) \
  X(Floor, kMakeWholeRule)         /* any way to drop the fraction */ \
  X(Round, kMakeWholeRule) \
  X(Negate, kNegateRule) \
  X(Fract, kFractRule) \
  X(Add, kAddRule) \
  X(Subtract, kSubtractRule) \
  X(Limit, kLimitRule)             /* min, max and masks */ \
  X(Modulo, kModuloRule) \
  X(Multiply, kMultiplyRule) \
  X(ShiftLeft, kMultiplyRule) \
  X(Divide, kDivideRule) \
  X(ShiftRight, kDivideRule) \
  X(Arithmetic, kArithmeticRule)   /* anything else that only computes */ \
  X(Threshold, kArithmeticRule)    /* step and sign, whose floats are whole */ \
  X(BufferRead, kArithmeticRule) \
  X(ImageRead, kArithmeticRule)    /* or shared memory, which may hold what was read from one */
// clang-format on

#define RENDERSCALE_STEP(step, rule) step,
enum class Step : uint8_t { RENDERSCALE_STEPS(RENDERSCALE_STEP) };
#undef RENDERSCALE_STEP

inline constexpr Flags<Step> kAlongY{Step::FragCoordY, Step::GlobalIdY, Step::LocalIdY, Step::GroupIdY};
inline constexpr Flags<Step> kDivisions{Step::Divide, Step::ShiftRight};
inline constexpr Flags<Step> kCommutingSteps{Step::Add, Step::Subtract, Step::Limit, Step::Multiply};
inline constexpr Flags<Step> kBinarySteps = kCommutingSteps | kDivisions | Step::Modulo | Step::ShiftLeft;
inline constexpr Flags<Step> kUnarySteps{Step::Reinterpret, Step::ToFloat, Step::Floor,
                                         Step::Round,       Step::Negate,  Step::Fract};

/// This is enough for two 4x4 matrices.
inline constexpr size_t kMaxStepInputs = 32;

inline Step stepOf(const Flow& flow, NodeId operation) { return static_cast<Step>(flow[operation].step); }
inline bool isStep(const Flow& flow, NodeId node, Flags<Step> steps) {
  return flow[node].form == Form::Operation && steps.has(stepOf(flow, node));
}

/// Whether each lane of an arithmetic result depends only on the same lane of an operand.
bool isLanewise(const Module& module, Instruction instruction, Id operand);

/// Gives an Operation its step and its inputs.
void describeStep(const Shader& shader, Flow& flow, NodeId operation);

/// The instruction of an Operation.
inline as::Operation instructionOf(const Flow& flow, NodeId operation) {
  return flow.module().find(flow[operation].value.id);
}
inline Shape shapeOf(const Flow& flow, NodeId operation) {
  return shapeOf(flow.module().typeOf(instructionOf(flow, operation)));
}

/// For an input of a unary or binary step, the word and the lane of the operand that it stands for.
uint32_t wordOf(const Flow& flow, NodeId operation, uint32_t input);
Lane operandOf(const Flow& flow, NodeId operation, uint32_t input);
/// The constant that such an input is, or a lane with the id 0.
Lane constantOperandOf(const Flow& flow, NodeId operation, uint32_t input);
/// The value of such an input, if it is a constant or comes from a few integer operations on constants.
std::optional<double> numberAt(const Flow& flow, NodeId operation, uint32_t input);
/// The factor by which a product, quotient or shift multiplies, if that input is such a number. For a / 4 it is 0.25.
std::optional<double> constantFactor(const Flow& flow, NodeId operation, uint32_t input);

}  // namespace renderscale::passes

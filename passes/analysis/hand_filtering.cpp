#include "passes/analysis/hand_filtering.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include "passes/analysis/steps.hpp"

namespace renderscale::passes {
namespace {

// This question runs forwards from the gathers, so it gets marks that spread over whole ids. A variable has the marks
// of all that is stored in it, and a function those of what it returns.
using Marks = uint32_t;
constexpr uint32_t kGatherBits = 28;  // further gathers share them
constexpr Marks kGathered = (1U << kGatherBits) - 1;
constexpr Marks kSeen = 1U << 28;      // this round has read the id, so a new mark calls for another
constexpr Marks kPosition = 1U << 29;  // follows the pixel's position
constexpr Marks kFloored = 1U << 30;   // a position made whole
constexpr Marks kWeight = 1U << 31;    // what a position has left over

// Each round carries marks through one more call or loop that leads backwards in the module.
constexpr int kMaxRounds = 16;

class Marker {
public:
  explicit Marker(const Shader& shader)
      : shader_(shader), module_(shader.module), marks_(module_.pool(), module_.idBound()) {}

  void mark(Id id, Marks marks) {
    if (id >= marks_.size() || (marks & ~marks_[id]) == 0) return;
    marks_[id] |= marks;
    unsettled_ |= (marks_[id] & kSeen) != 0;
  }

  /// The gathers that meet a weight.
  Marks run() {
    for (const Offset offset : module_.globalVariables()) {
      const Instruction variable = module_.at(offset);
      if (variable[3] == word(spv::StorageClass::Input)) mark(variable.result(), kPosition);
    }
    for (int round = 0; round < kMaxRounds; ++round) {
      unsettled_ = false;
      for (Marks& marks : marks_) marks &= ~kSeen;
      for (const Instruction instruction : module_.section(Section::Functions)) visit(instruction);
      if (!unsettled_) return weighted_;
    }
    return kGathered;
  }

private:
  Marks of(Word id) { return id < marks_.size() ? (marks_[id] |= kSeen) & ~kSeen : 0; }
  Marks of(Words ids) {
    Marks marks = 0;
    for (const Word id : ids) marks |= of(id);
    return marks;
  }
  static Marks fromPosition(Marks marks, Marks result) { return (marks & kPosition) != 0 ? result : 0; }
  void markMemory(Id pointer, Marks marks) {
    if (marks != 0) mark(rootOf(module_, pointer).result(), marks);
  }

  void visit(Instruction instruction) {
    switch (instruction.op()) {
      case Op::OpFunction: function_ = instruction.result(); return;
      case Op::OpReturnValue: return mark(function_, of(instruction[1]));
      case Op::OpStore:
      case Op::OpCopyMemory: return markMemory(instruction[1], of(instruction[2]));
      case Op::OpFunctionCall: pass(instruction); break;
      default: break;
    }
    if (module_.traits(instruction.op()).resultWord == 2) mark(instruction.result(), marksOf(instruction));
  }

  void pass(Instruction call) {
    const Vector<Instruction> parameters = module_.parametersAround(call.operand(3));
    for (const auto& [parameter, argument] : llvm::zip(parameters, call.from(kFirstArgumentWord))) {
      mark(parameter.result(), of(argument));
      if (isLocal(module_, parameter) && shader_.writes.isWritten(parameter))
        markMemory(argument, of(parameter.result()));
    }
  }

  Marks marksOf(Instruction instruction) {
    const Op op = instruction.op();
    // A deferred pass reads its positions from an image.
    if (instruction.role() == Role::Image)
      return instruction.is(Op::OpImageQuerySizeLod) || op == Op::OpImageQuerySize ? 0 : kPosition;
    if (within(op, Op::OpFunctionCall, Op::OpInBoundsAccessChain) || op == Op::OpCompositeExtract) {
      return op == Op::OpVariable ? 0 : of(instruction[3]);
    }
    if (op == Op::OpVectorShuffle || op == Op::OpCompositeInsert) return of(instruction[3]) | of(instruction[4]);

    const Words operands = instruction.from(firstOperandWord(instruction));
    const Marks marks = of(operands);
    if (marks == 0) return 0;
    const GLSLstd450 glsl = module_.glslOpcode(instruction);
    const bool multiplies = op == Op::OpFMul || within(op, Op::OpVectorTimesScalar, Op::OpDot) ||
                            glsl == GLSLstd450FMix || glsl == GLSLstd450Fma;
    if (multiplies) noteProduct(glsl == GLSLstd450Fma ? operands.take_front(2) : operands);

    if (within(glsl, GLSLstd450Sin, GLSLstd450Tan)) return marks & ~kPosition;  // the start of noise
    if (within(op, Op::OpUMod, Op::OpFMod) || op == Op::OpBitwiseAnd || glsl == GLSLstd450Fract ||
        glsl == GLSLstd450Modf || glsl == GLSLstd450ModfStruct) {
      return marks | fromPosition(marks, kWeight);
    }
    if (within(op, Op::OpConvertFToU, Op::OpConvertFToS) || within(glsl, GLSLstd450Round, GLSLstd450Trunc) ||
        within(glsl, GLSLstd450Floor, GLSLstd450Ceil)) {
      return marks | fromPosition(marks, kFloored);
    }
    const bool subtractsFloor = (op == Op::OpFSub || op == Op::OpFAdd || glsl == GLSLstd450Fma) &&
                                (marks & kFloored) != 0 &&
                                llvm::count_if(operands, [&](Word id) { return (of(id) & kPosition) != 0; }) > 1;
    return subtractsFloor ? marks | kWeight : marks;
  }

  void noteProduct(Words factors) {
    for (const size_t weight : llvm::seq<size_t>(0, std::min<size_t>(factors.size(), 3))) {
      if ((of(factors[weight]) & kWeight) == 0) continue;
      weighted_ |= (of(factors.take_front(weight)) | of(factors.drop_front(weight + 1))) & kGathered;
    }
  }

  const Shader& shader_;
  const Module& module_;
  Vector<Marks> marks_;
  Marks weighted_ = 0;
  Id function_ = 0;
  bool unsettled_ = false;
};

}  // namespace

Vector<bool> findHandFilteredGathers(const Shader& shader, const Textures& textures) {
  const auto isGather = [](const ImageUse& use) { return use.is(ImageAction::Gather) && use.isFlat(); };
  Vector<bool> filtered(shader.module.pool(), textures.uses.size());
  if (llvm::none_of(textures.uses, isGather)) return filtered;

  Marker marker(shader);
  const auto forEachGather = [&](auto visit) {
    for (uint32_t index = 0, count = 0; index < textures.uses.size(); ++index) {
      if (isGather(textures.uses[index])) visit(index, 1U << count++ % kGatherBits);
    }
  };
  forEachGather([&](uint32_t index, Marks bit) { marker.mark(textures.uses[index].instruction.result(), bit); });
  const Marks weighted = marker.run();
  forEachGather([&](uint32_t index, Marks bit) { filtered[index] = (weighted & bit) != 0; });
  return filtered;
}

}  // namespace renderscale::passes

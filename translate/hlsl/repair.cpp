#include "translate/hlsl/repair.hpp"

#include <map>
#include <set>
#include <stdexcept>
#include <unordered_map>

#include <GLSL.std.450.h>

#include "translate/common/instructions.hpp"
#include "translate/hlsl/respell.hpp"

namespace renderscale::translate {
namespace {

class HlslRepair {
public:
  HlslRepair(const Words& words, bool marksProducts)
      : words_(words), marksProducts_(marksProducts), head_(words.begin(), words.begin() + kHeaderWords) {}

  Words run() && {
    forEachInstruction(words_, [&](spv::Op opcode, Operands operands) {
      survey(opcode, operands);
      findFactors(opcode, operands);
    });
    bool inCode = false;
    forEachInstruction(words_, [&](spv::Op opcode, Operands operands) {
      inCode |= opcode == spv::OpFunction;
      inCode ? repair(opcode, operands) : declare(opcode, operands);
    });
    head_.insert(head_.end(), code_.begin(), code_.end());
    return std::move(head_);
  }

private:
  struct Shape {
    spv::Op opcode = spv::OpNop;
    uint32_t part = 0;  ///< the type of a component or a column; for a scalar, its width
    uint32_t count = 0;
  };

  void survey(spv::Op opcode, Operands operands) {
    if (opcode == spv::OpEntryPoint) entryPoint_ = operands[1];
    if (opcode == spv::OpFunction) function_ = operands[1];
    if (opcode == spv::OpStore && function_ == entryPoint_) initialized_.insert(operands[0]);
    if (opcode == spv::OpTypeBool) shapes_[operands[0]] = {opcode};
    if (opcode == spv::OpTypeInt || opcode == spv::OpTypeFloat) shapes_[operands[0]] = {opcode, operands[1]};
    if (opcode == spv::OpTypeVector || opcode == spv::OpTypeMatrix)
      shapes_[operands[0]] = {opcode, operands[1], operands[2]};
    if ((opcode == spv::OpTypeInt && operands[2] == 0) ||
        (opcode == spv::OpTypeVector && unsigned_.contains(operands[1])))
      unsigned_.insert(operands[0]);
    if (opcode == spv::OpTypePointer) pointees_[operands[0]] = operands[2];
    if (opcode == spv::OpTypeImage || opcode == spv::OpTypeSampler || opcode == spv::OpTypeSampledImage)
      opaque_.insert(operands[0]);
    if (opcode == spv::OpTypeStruct || opcode == spv::OpTypeArray) {
      for (const uint32_t part : operands.subspan(1))
        if (opaque_.contains(part)) opaque_.insert(operands[0]);
    }
    if (opcode == spv::OpConstant) constants_[operands[1]] = operands[2];
    // Notes the type of each numeric value. An instruction whose first operand is a numeric type nearly always has its
    // result as the second. Declarations of types and decorations are the exceptions that matter.
    if (operands.size() > 1 && shapes_.contains(operands[0]) && opcode > spv::OpTypeForwardPointer &&
        (opcode < spv::OpDecorate || opcode > spv::OpGroupMemberDecorate))
      types_[operands[1]] = operands[0];
  }

  /// respell() added factors of 1 to the source. This follows them from their variables to the values that are loaded
  /// from those, and notes each matrix product that kProductMark marks as a real mul().
  void findFactors(spv::Op opcode, Operands operands) {
    if (opcode == spv::OpName) {
      const std::string name = stringAt(operands.subspan(1));
      if (name == kUnknownOne || name == kProductMark) factors_[operands[0]] = name == kProductMark;
    } else if (opcode == spv::OpLoad || opcode == spv::OpConvertSToF) {
      if (factors_.contains(operands[2])) factors_[operands[1]] = factors_[operands[2]];
    } else if (opcode == spv::OpMatrixTimesScalar && factors_.contains(operands[3]) && factors_[operands[3]]) {
      matrixProducts_.insert(operands[2]);
    }
  }

  uint32_t newId() { return head_[kBoundWord]++; }

  uint32_t compute(spv::Op opcode, uint32_t type, Words operands, uint32_t id = 0) {
    operands.insert(operands.begin(), {type, id != 0 ? id : newId()});
    append(code_, opcode, operands);
    return operands[1];
  }

  /// A 32-bit integer, or a vector that has it in every component.
  uint32_t constant(uint32_t type, uint32_t value) {
    const Shape shape = shapes_[type];
    uint32_t& id = addedConstants_[{type, value}];
    if (id != 0) return id;
    const bool isVector = shape.opcode == spv::OpTypeVector;
    Words operands = isVector ? Words(shape.count, constant(shape.part, value)) : Words{value};
    operands.insert(operands.begin(), {type, id = newId()});
    append(head_, isVector ? spv::OpConstantComposite : spv::OpConstant, operands);
    return id;
  }

  Shape scalarOf(uint32_t type) {
    return shapes_[type].opcode == spv::OpTypeVector ? shapes_[shapes_[type].part] : shapes_[type];
  }

  /// SPIR-V 1.4 dropped the old way to declare a storage buffer, and for HLSL glslang knows no other. legalize() then
  /// corrects the pointers into the buffer.
  void modernizeBuffer(spv::Op opcode, Words& operands) {
    constexpr uint32_t kFirstWithoutBufferBlock = 0x10400;
    if (head_[kVersionWord] < kFirstWithoutBufferBlock) return;
    if (opcode == spv::OpDecorate && operands[1] == spv::DecorationBufferBlock) {
      operands[1] = spv::DecorationBlock;
      buffers_.insert(operands[0]);
    } else if ((opcode == spv::OpTypeArray || opcode == spv::OpTypeRuntimeArray) && buffers_.contains(operands[1])) {
      buffers_.insert(operands[0]);
    } else if (opcode == spv::OpTypePointer && buffers_.contains(operands[2])) {
      operands[1] = spv::StorageClassStorageBuffer;
    } else if (opcode == spv::OpVariable && buffers_.contains(pointees_[operands[0]])) {
      operands[2] = spv::StorageClassStorageBuffer;
    }
  }

  void declare(spv::Op opcode, Operands given) {
    Words operands(given.begin(), given.end());
    modernizeBuffer(opcode, operands);
    // A static variable with no initializer starts as zero. glslang stores the initializers at the entry point's start.
    const bool isUnset = opcode == spv::OpVariable && operands[2] == spv::StorageClassPrivate && operands.size() == 3 &&
                         !initialized_.contains(operands[1]) && !opaque_.contains(pointees_[operands[0]]);
    if (!isUnset) return append(head_, opcode, operands);
    const uint32_t zero = newId();
    append(head_, spv::OpConstantNull, {pointees_[operands[0]], zero});
    append(head_, opcode, {operands[0], operands[1], operands[2], zero});
  }

  void repair(spv::Op opcode, Operands given) {
    Words operands(given.begin(), given.end());
    switch (opcode) {
      // A remainder has the sign of the dividend: -7 % 3 is -1, where GLSL's mod() gives 2.
      case spv::OpFMod: opcode = spv::OpFRem; break;
      case spv::OpSMod: opcode = spv::OpSRem; break;
      case spv::OpShiftLeftLogical:
      case spv::OpShiftRightLogical:
      case spv::OpShiftRightArithmetic: operands[3] = wrappedCount(operands[0], operands[3]); break;
      case spv::OpStore:
        if (factors_.contains(operands[0])) return;
        break;
      case spv::OpLoad:
        if (factors_.contains(operands[2]))
          return append(code_, spv::OpCopyObject, {operands[0], operands[1], constant(operands[0], 1)});
        break;
      case spv::OpFMul:
      case spv::OpVectorTimesScalar:
      case spv::OpMatrixTimesScalar:
        if (factors_.contains(operands[3])) return append(code_, spv::OpCopyObject, given.first(3));
        break;
      case spv::OpMatrixTimesMatrix:
        // A product without the mark of mul() was a `*` in the source, which multiplies element by element.
        if (!marksProducts_ || matrixProducts_.contains(operands[1])) break;
        if (types_[operands[2]] != types_[operands[3]])
          throw std::runtime_error(
              "`*` and ldexp() need matrices of one size; cast them, or use mul() for their product");
        opcode = spv::OpFMul;
        break;
      case spv::OpAny:
      case spv::OpAll: return anyOrAll(opcode, operands);
      case spv::OpDot:
        if (shapes_[operands[0]].opcode == spv::OpTypeInt) return integerDot(operands);
        break;
      case spv::OpExtInst:
        if (shapes_[operands[0]].opcode == spv::OpTypeMatrix) return byColumns(opcode, operands, 4);
        // An unsigned number is never negative, however large.
        if (operands.size() == 5 && operands[3] == GLSLstd450SAbs && unsigned_.contains(operands[0]))
          return append(code_, spv::OpCopyObject, {operands[0], operands[1], operands[4]});
        break;
      // WavePrefixSum() and its like leave out the lane's own value.
      case spv::OpGroupNonUniformBallotBitCount:
      case spv::OpGroupNonUniformIAdd:
      case spv::OpGroupNonUniformFAdd:
      case spv::OpGroupNonUniformIMul:
      case spv::OpGroupNonUniformFMul:
        if (operands[3] == spv::GroupOperationInclusiveScan) operands[3] = spv::GroupOperationExclusiveScan;
        break;
      default: break;
    }
    const bool takesNoMatrix = opcode == spv::OpFRem || opcode == spv::OpFMul ||
                               (opcode >= spv::OpFOrdEqual && opcode <= spv::OpFUnordGreaterThanEqual) ||
                               (opcode >= spv::OpDPdx && opcode <= spv::OpFwidthCoarse);
    if (takesNoMatrix && shapes_[operands[0]].opcode == spv::OpTypeMatrix) return byColumns(opcode, operands, 2);
    append(code_, opcode, operands);
  }

  /// Only the low five bits of a shift's count matter, so 1 << 33 is 2. SPIR-V leaves that undefined.
  uint32_t wrappedCount(uint32_t resultType, uint32_t count) {
    const uint32_t mask = scalarOf(resultType).part - 1;
    const uint32_t type = types_[count];
    if (scalarOf(type).part != 32 || (constants_.contains(count) && constants_[count] <= mask)) return count;
    return compute(spv::OpBitwiseAnd, type, {count, constant(type, mask)});
  }

  /// HLSL's any() and all() also take scalars and matrices, but SPIR-V's take only vectors.
  void anyOrAll(spv::Op opcode, const Words& operands) {
    const uint32_t boolean = operands[0];
    const Shape shape = shapes_[types_[operands[2]]];
    if (shape.opcode == spv::OpTypeVector) return append(code_, opcode, operands);
    uint32_t result = operands[2];
    for (uint32_t i = 0; i < shape.count; ++i) {
      const uint32_t column =
          compute(opcode, boolean, {compute(spv::OpCompositeExtract, shape.part, {operands[2], i})});
      result = i == 0 ? column
                      : compute(opcode == spv::OpAny ? spv::OpLogicalOr : spv::OpLogicalAnd, boolean, {result, column});
    }
    compute(spv::OpCopyObject, boolean, {result}, operands[1]);
  }

  /// SPIR-V's dot product takes only floats.
  void integerDot(const Words& operands) {
    const uint32_t scalar = operands[0];
    const uint32_t vector = types_[operands[2]];
    const uint32_t products = compute(spv::OpIMul, vector, {operands[2], operands[3]});
    uint32_t sum = compute(spv::OpCompositeExtract, scalar, {products, 0});
    for (uint32_t i = 1; i < shapes_[vector].count; ++i)
      sum = compute(spv::OpIAdd, scalar, {sum, compute(spv::OpCompositeExtract, scalar, {products, i})});
    compute(spv::OpCopyObject, scalar, {sum}, operands[1]);
  }

  /// HLSL's functions take matrices too, but SPIR-V's take at most vectors. So this applies the instruction to each
  /// column. The arguments start at operand `first`.
  void byColumns(spv::Op opcode, const Words& operands, size_t first) {
    const Shape matrix = shapes_[operands[0]];
    Words columns;
    for (uint32_t column = 0; column < matrix.count; ++column) {
      Words arguments(operands.begin() + 2, operands.end());
      for (uint32_t& argument : std::span(arguments).subspan(first - 2)) {
        const Shape shape = shapes_[types_[argument]];
        if (shape.opcode == spv::OpTypeMatrix && scalarOf(shape.part).opcode != spv::OpTypeBool) {
          argument = compute(spv::OpCompositeExtract, shape.part, {argument, column});
        } else if (scalarOf(matrix.part).opcode == spv::OpTypeBool) {
          // To make booleans of a matrix, glslang compares it with a zero of the wrong type.
          append(head_, spv::OpConstantNull, {shapes_[types_[operands[first]]].part, argument = newId()});
        } else if (shape.opcode != spv::OpTypeVector) {
          argument = compute(spv::OpCompositeConstruct, matrix.part, Words(shapes_[matrix.part].count, argument));
        }
      }
      columns.push_back(compute(opcode, matrix.part, arguments));
    }
    compute(spv::OpCompositeConstruct, operands[0], columns, operands[1]);
  }

  const Words& words_;
  bool marksProducts_;
  Words head_;  ///< the result's header and declarations
  Words code_;  ///< the result's functions
  uint32_t entryPoint_ = 0;
  uint32_t function_ = 0;
  std::unordered_map<uint32_t, Shape> shapes_;        ///< of the numeric types
  std::unordered_map<uint32_t, uint32_t> types_;      ///< of the numeric values
  std::unordered_map<uint32_t, uint32_t> pointees_;   ///< of the pointer types
  std::unordered_map<uint32_t, uint32_t> constants_;  ///< the values of the scalar constants
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> addedConstants_;
  std::unordered_map<uint32_t, bool> factors_;  ///< the ids of added factors; true for those that mark a mul()
  std::set<uint32_t> matrixProducts_;
  std::set<uint32_t> buffers_;  ///< the types of storage buffers, and of arrays of them
  std::set<uint32_t> initialized_;
  std::set<uint32_t> unsigned_;
  std::set<uint32_t> opaque_;  ///< the types that are or hold a texture or a sampler
};

}  // namespace

Words repairHlsl(const Words& words, bool marksProducts) { return HlslRepair(words, marksProducts).run(); }

Words withDefinedRemainders(const Words& words) {
  Words result(words.begin(), words.begin() + kHeaderWords);
  forEachInstruction(words, [&](spv::Op opcode, Operands operands) {
    if (opcode != spv::OpSRem) return append(result, opcode, operands);
    const uint32_t quotient = result[kBoundWord]++;
    const uint32_t multiple = result[kBoundWord]++;
    append(result, spv::OpSDiv, {operands[0], quotient, operands[2], operands[3]});
    append(result, spv::OpIMul, {operands[0], multiple, quotient, operands[3]});
    append(result, spv::OpISub, {operands[0], operands[1], operands[2], multiple});
  });
  return result;
}

}  // namespace renderscale::translate

#include "ir/opcodes.hpp"

#include "ir/image_instruction.hpp"

namespace renderscale::ir {
namespace {

Role roleOf(Op op) {
  if (isImageOpcode(op)) return Role::Image;
  if (within(op, Op::OpTypeVoid, Op::OpTypeVector) || op == Op::OpTypeFunction) return Role::UniqueType;
  // Like subpass inputs, these read the fragment's own pixel.
  if (within(op, kOpColorAttachmentRead, kOpStencilAttachmentRead)) return Role::None;
  if (within(op, kOpConstantReplicate, kOpConstructReplicate)) return Role::None;
  if (within(op, Op::OpAtomicLoad, Op::OpAtomicXor)) return Role::Atomic;
  if (within(op, Op::OpGroupAll, Op::OpGroupSMax) ||
      within(op, Op::OpGroupNonUniformElect, Op::OpGroupNonUniformQuadSwap)) {
    return Role::Cooperation;
  }
  switch (op) {
    case Op::OpVariable: return Role::Variable;
    case Op::OpLoad: return Role::Load;
    case Op::OpStore:
    case Op::OpCopyMemory:
    case Op::OpFunctionCall:
    case Op::OpReturnValue:
    case Op::OpExtInst:
    case Op::OpBranch:
    case Op::OpBranchConditional:
    case Op::OpSwitch:
    case Op::OpLabel: return Role::Effect;
    case Op::OpAtomicFAddEXT:
    case Op::OpAtomicFMinEXT:
    case Op::OpAtomicFMaxEXT: return Role::Atomic;
    case Op::OpControlBarrier: return Role::Cooperation;
    case Op::OpFunction:
    case Op::OpFunctionEnd: return Role::Boundary;
    case Op::OpCopyMemorySized:
    case Op::OpPtrAccessChain:
    case Op::OpInBoundsPtrAccessChain: return Role::Foreign;
    case Op::OpDecorateString:
    case Op::OpMemberDecorateString:
    case Op::OpTerminateInvocation:
    case Op::OpDemoteToHelperInvocation:
    case Op::OpIsHelperInvocationEXT:
    case Op::OpRayQueryProceedKHR:
    case Op::OpRayQueryInitializeKHR: return Role::None;
    default: return op <= Op::OpPtrDiff ? Role::None : Role::Foreign;
  }
}

Section sectionOf(Op op) {
  switch (op) {
    case Op::OpCapability: return Section::Capabilities;
    case Op::OpExtension:
    case Op::OpExtInstImport: return Section::Imports;
    case Op::OpMemoryModel: return Section::MemoryModel;
    case Op::OpEntryPoint: return Section::EntryPoints;
    case Op::OpExecutionMode:
    case Op::OpExecutionModeId: return Section::ExecutionModes;
    case Op::OpModuleProcessed: return Section::Processes;
    case Op::OpDecorateId:
    case Op::OpDecorateString:
    case Op::OpMemberDecorateString: return Section::Annotations;
    default: break;
  }
  if (within(op, Op::OpSourceContinued, Op::OpString)) return Section::Names;
  if (within(op, Op::OpDecorate, Op::OpGroupMemberDecorate)) return Section::Annotations;
  return Section::Declarations;
}

OpcodeTraits traitsOf(Op op) {
  bool hasResult = false;
  bool hasType = false;
  spv::HasResultAndType(op, &hasResult, &hasType);
  hasType |= op == kOpUntypedVariable || within(op, kOpColorAttachmentRead, kOpStencilAttachmentRead) ||
             within(op, kOpConstantReplicate, kOpConstructReplicate);
  hasResult |= hasType || op == kOpTypeUntypedPointer;
  return {static_cast<uint8_t>(hasResult + hasType), roleOf(op), sectionOf(op)};
}

}  // namespace

const std::array<OpcodeTraits, kOpcodeRows>& opcodeTraits() {
  static const auto kTable = [] {
    std::array<OpcodeTraits, kOpcodeRows> rows;
    for (Word op = 0; op + 1 < kOpcodeRows; ++op) rows[op] = traitsOf(static_cast<Op>(op));
    return rows;
  }();
  return kTable;
}

}  // namespace renderscale::ir

#include "ir/module.hpp"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>

#include "ir/views.hpp"

namespace renderscale::ir {
namespace {

static_assert(std::endian::native == std::endian::little, "strings are read in place");

std::string opcodeText(Op op) { return "opcode " + std::to_string(word(op)); }

}  // namespace

std::string_view Instruction::string(uint32_t index) const {
  const Words rest = from(index);
  const std::string_view bytes(reinterpret_cast<const char*>(rest.data()), rest.size() * sizeof(Word));
  const size_t length = bytes.find('\0');
  if (length == std::string_view::npos && *this) module_->fail(offset_, "a string has no end");
  return bytes.substr(0, length);
}

GLSLstd450 Module::glslOpcode(Instruction instruction) const {
  if (!instruction.is(Op::OpExtInst)) return GLSLstd450Bad;
  const as::ExtInst call(instruction);
  const bool isGlsl = call.set() == glslImport_ || as::Import(definition(call.set())).name() == "GLSL.std.450";
  return isGlsl && call.number() < GLSLstd450Count ? static_cast<GLSLstd450>(call.number()) : GLSLstd450Bad;
}

Function Module::functionAround(Offset offset) const {
  const Function* found =
      std::ranges::partition_point(functions_, [&](Function function) { return function.end <= offset; });
  return found != functions_.end() && found->begin <= offset ? *found : Function{};
}

Vector<Instruction> Module::parametersAround(Instruction instruction) const {
  Vector<Instruction> parameters(pool());
  const Function function = functionAround(instruction.offset());
  uint32_t count = 0;
  for (const Instruction next : between(function.begin, function.end)) {
    if (next.is(Op::OpLabel)) break;
    if (next.is(Op::OpFunctionParameter)) parameters.push(next);
    // SPIR-V allows 255 parameters, and each may come with an OpLine.
    if (++count < 1024) continue;
    exceed(function.begin, "a function has too many parameters");
    break;
  }
  return parameters;
}

bool Module::declares(spv::Capability capability) const {
  for (const Instruction instruction : section(Section::Capabilities)) {
    if (instruction.is(Op::OpCapability) && instruction[1] == word(capability)) return true;
  }
  return false;
}

void Module::fail(Offset offset, std::string_view cause) const {
  if (!fault_)
    fault_ = Fault{Fault::Kind::Malformed, std::min(offset, static_cast<Offset>(words_.size())), std::string(cause)};
}

void Module::exceed(Offset offset, std::string_view cause) const {
  if (!fault_)
    fault_ = Fault{Fault::Kind::TooLarge, std::min(offset, static_cast<Offset>(words_.size())), std::string(cause)};
}

void Module::undefined(Id id) const {
  if (fault_ || (hasForeign_ && id < idBound())) return;
  // A read doesn't say which instruction it was for, so the message names the first one that could use the id.
  Offset user = 0;
  for (const Instruction instruction : between(beginOf(Section::Declarations), endOf(Section::Functions))) {
    if (user == 0 && llvm::is_contained(instruction.from(1), id)) user = instruction.offset();
  }
  fail(user, "id " + std::to_string(id) + " is used but never defined");
}

void Module::missingOperand(Instruction instruction) const {
  if (instruction && !fault_) fail(instruction.offset(), opcodeText(instruction.op()) + " lacks an operand");
}

}  // namespace renderscale::ir

// Where the shader reads and writes built-ins.
#pragma once

#include "passes/analysis/shader.hpp"

namespace renderscale::passes {

using spv::BuiltIn;

inline constexpr std::array kKernelIds{BuiltIn::GlobalInvocationId, BuiltIn::LocalInvocationId, BuiltIn::WorkgroupId,
                                       BuiltIn::NumWorkgroups};

/// How many of a type's members to search for built-ins. Their blocks are small; the bound keeps malformed ones cheap.
inline uint32_t builtInMembers(as::StructType type) {
  return type.is(Op::OpTypeStruct) ? std::min(type.memberCount(), 32U) : 0;
}

/// What a pointer to an input or output leads to.
struct InterfacePart {
  as::Named type;
  BuiltIn builtIn = BuiltIn::Max;  ///< that it is, or is part of, or is an array of
  Id component = 0;                ///< the index, if it is one lane of a vector
  bool flat = false;
};

bool isInterface(const Module& module, Id pointer);
InterfacePart interfacePartOf(const Shader& shader, Id pointer);
/// The member or element of a part.
InterfacePart partOf(const Shader& shader, InterfacePart whole, uint32_t index);
/// Whether a part is the x or y of a built-in, or has them in it. Nothing else depends on the resolution.
bool holds(const Shader& shader, InterfacePart part, BuiltIn builtIn);

/// The loads, stores and copies that move such a part, but for exempt loads.
void forEachAccess(const Shader& shader, BuiltIn builtIn, llvm::function_ref<void(Instruction)> visit);
/// The global variables that hold it.
void forEachVariable(const Shader& shader, BuiltIn builtIn, llvm::function_ref<void(as::Variable)> visit);
/// Whether transform feedback writes this output to a buffer.
bool isCaptured(const Shader& shader, BuiltIn builtIn);

/// A kernel's group size in x and y.
struct GroupSize {
  std::array<uint32_t, 2> fixed{};  ///< 0 where it can be specialized
  std::array<Id, 2> constants{};    ///< 0 where only a literal gives it
  Id vector = 0;                    ///< gl_WorkGroupSize
};

GroupSize groupSizeOf(const Shader& shader, EntryPoint kernel);

}  // namespace renderscale::passes

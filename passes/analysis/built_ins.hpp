// Where the shader reads and writes the built-ins that count pixels or invocations.
#pragma once

#include "passes/shader.hpp"

namespace renderscale::passes {

using spv::BuiltIn;

inline constexpr Flags<BuiltIn> kKernelIds{BuiltIn::GlobalInvocationId, BuiltIn::LocalInvocationId,
                                           BuiltIn::WorkgroupId, BuiltIn::NumWorkgroups};

/// Flags<BuiltIn> holds only those numbered below 32, which all of ours are.
inline Flags<BuiltIn> asFlags(BuiltIn builtIn) { return word(builtIn) < 32 ? builtIn : Flags<BuiltIn>(); }

/// How many of a type's members to search for built-ins. Their blocks are small; the bound keeps malformed ones cheap.
inline uint32_t builtInMembers(Instruction type) {
  return type.is(Op::OpTypeStruct) ? std::min(type.size() - 2, 32U) : 0;
}

/// What a pointer to an input or output leads to.
struct InterfacePart {
  Instruction type;
  BuiltIn builtIn = BuiltIn::Max;  ///< that it is, or is part of, or is an array of
  Id component = 0;                ///< the index, if it is one lane of a vector
  bool flat = false;
};

InterfacePart interfacePartOf(const Shader& shader, Id pointer);
/// The member or element of a part.
InterfacePart partOf(const Shader& shader, InterfacePart whole, uint32_t index);

/// An OpLoad, OpStore or OpCopyMemory, and the built-ins in what it moves.
struct BuiltInAccess {
  Instruction instruction;
  Flags<BuiltIn> builtIns;
};

/// The accesses that involve any of `wanted`, but for exempt loads.
Vector<BuiltInAccess> findBuiltInAccesses(const Shader& shader, Flags<BuiltIn> wanted);

/// A kernel's group size in x and y.
struct GroupSize {
  std::array<uint32_t, 2> fixed{};  ///< 0 where it can be specialized
  std::array<Id, 2> constants{};    ///< 0 where only a literal gives it
  Id vector = 0;                    ///< gl_WorkGroupSize
};

GroupSize groupSizeOf(const Shader& shader, EntryPoint kernel);

}  // namespace renderscale::passes

// What the scan needs to know about each opcode.
#pragma once

#include <array>
#include <cstdint>

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.hpp11>

namespace renderscale::ir {

using Id = uint32_t;
using Word = uint32_t;
using Op = spv::Op;

template <class Enum>
constexpr Word word(Enum value) {
  return static_cast<Word>(value);
}

// Opcodes that are newer than the oldest headers that we build with.
inline constexpr Op kOpColorAttachmentRead{4160};
inline constexpr Op kOpStencilAttachmentRead{4162};
inline constexpr Op kOpTypeUntypedPointer{4417};
inline constexpr Op kOpUntypedVariable{4418};
inline constexpr Op kOpConstantReplicate{4461};
inline constexpr Op kOpSpecConstantReplicate{4462};
inline constexpr Op kOpConstructReplicate{4463};

/// The parts of a module, in the order that SPIR-V prescribes.
enum class Section : uint8_t {
  Capabilities,
  Imports,  ///< with extensions
  MemoryModel,
  EntryPoints,
  ExecutionModes,
  Names,  ///< with sources and strings
  Processes,
  Annotations,
  Declarations,
  Functions,
};

/// The kind of an instruction, which decides the list that the scan notes it in. The common kinds come first.
enum class Role : uint8_t {
  None,
  Variable,
  UniqueType,  ///< a scalar, vector or function type, of which SPIR-V allows only one declaration
  Load,
  Effect,  ///< may change a variable, pass values between functions, or lead to or start a block
  Image,   ///< reads, writes or measures an image
  Atomic,
  Cooperation,  ///< barriers and subgroup operations
  Foreign,      ///< an extension whose meaning we don't know
  Boundary,     ///< starts or ends a function
};

struct alignas(4) OpcodeTraits {
  uint8_t resultWord = 0;  ///< where the result id is: 0 for none, 2 if a result type comes first
  Role role = Role::Foreign;
  Section section = Section::Declarations;
};

/// Whether the scan needs to do no more than note where it is.
constexpr bool isCommon(Role role) { return role <= Role::Effect; }

/// Higher opcodes are all Foreign, and share the last row.
inline constexpr Word kOpcodeRows = 8192;
const std::array<OpcodeTraits, kOpcodeRows>& opcodeTraits();

/// Whether a value lies in an inclusive range, such as a run of enumerators.
template <class Enum>
constexpr bool within(Enum value, Enum first, Enum last) {
  return value >= first && value <= last;
}

}  // namespace renderscale::ir

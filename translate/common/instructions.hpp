// Just enough of SPIR-V's form to make small changes to a module whose instruction lengths have been checked.
#pragma once

#include <span>

#include <spirv.hpp>

#include "translate/common/module.hpp"

namespace renderscale::translate {

inline constexpr size_t kVersionWord = 1;
inline constexpr size_t kBoundWord = 3;  ///< holds the lowest unused id
inline constexpr size_t kHeaderWords = 5;

/// The words of an instruction after its first.
using Operands = std::span<const uint32_t>;

/// Calls `visit(opcode, operands)` for each instruction. The operands can be changed if `words` can.
template <class AllWords, class Visit>
void forEachInstruction(AllWords& words, Visit visit) {
  for (size_t at = kHeaderWords; at < words.size();) {
    const size_t length = words[at] >> spv::WordCountShift;
    if (length == 0 || length > words.size() - at) return;
    visit(static_cast<spv::Op>(words[at] & spv::OpCodeMask), std::span(words).subspan(at + 1, length - 1));
    at += length;
  }
}

inline void append(Words& words, spv::Op opcode, Operands operands) {
  words.push_back(static_cast<uint32_t>(operands.size() + 1) << spv::WordCountShift | opcode);
  words.insert(words.end(), operands.begin(), operands.end());
}

inline void append(Words& words, spv::Op opcode, std::initializer_list<uint32_t> operands) {
  append(words, opcode, Operands(operands.begin(), operands.size()));
}

/// The string that starts at the first of these operands.
inline std::string stringAt(Operands operands) {
  const std::string_view bytes(reinterpret_cast<const char*>(operands.data()), operands.size_bytes());
  return std::string(bytes.substr(0, bytes.find('\0')));
}

}  // namespace renderscale::translate

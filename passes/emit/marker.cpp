#include "passes/emit/marker.hpp"

#include "passes/emit/scale_table.hpp"

namespace renderscale::passes {
namespace {

// "rndr" and "scal". Two unused constants in a row survive the stripping of names; names survive optimizers, and a
// trip through source code.
constexpr std::array<Word, 2> kMarker{0x72646E72, 0x6C616373};

}  // namespace

void markAsPatched(Builder& builder) {
  for (const Word value : kMarker) builder.constant(kUInt, value);
}

Instruction findMarker(const Module& module) {
  for (const Instruction name : module.section(Section::Names)) {
    if (!name.is(Op::OpName)) continue;
    const std::string_view text = name.string(2);
    // glslang puts the parameter types after a function's name.
    if (text == kTableTypeName || text.substr(0, text.find('(')) == kEntryFunctionName) return name;
  }
  Word previous = 0;
  for (const Instruction constant : module.section(Section::Declarations)) {
    const Word value = constant.is(Op::OpConstant) ? constant[3] : 0;
    if (std::exchange(previous, value) == kMarker[0] && value == kMarker[1]) return constant;
  }
  return module.at(0);
}

}  // namespace renderscale::passes

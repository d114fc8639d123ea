#include "passes/table/marker.hpp"

#include "passes/table/scale_table.hpp"

namespace renderscale::passes {
namespace {

// These spell "rndr" and "scal". A patched module has two marks. Two unused constants at the end of the declarations
// survive the stripping of names. Our names survive optimizers, and a trip through source code.
constexpr std::array<Word, 2> kMarker{0x72646E72, 0x6C616373};

}  // namespace

void markAsPatched(Builder& builder) {
  for (const Word value : kMarker) builder.constant(kUInt, value);
}

Offset findMarker(const Module& module) {
  // Each constant is four words long, and ends with its value.
  const Offset end = module.endOf(Section::Declarations);
  if (end > 8 && module.words()[end - 5] == kMarker[0] && module.words()[end - 1] == kMarker[1]) return end - 8;
  for (const as::Name name : module.section(Section::Names)) {
    if (name.size() < 3) continue;
    const auto opensWith = [&](std::string_view text) {
      return std::memcmp(name.textWords().data(), text.data(), 4) == 0;
    };
    if ((!opensWith(kTableTypeName) && !opensWith(kEntryFunctionName)) || !name.is(Op::OpName)) continue;
    // OpenGL output puts the stage after the table's name, and glslang the parameter types after a function's.
    const std::string_view text = name.text();
    if (text.starts_with(kTableTypeName) || text.substr(0, text.find('(')) == kEntryFunctionName) return name.offset();
  }
  return 0;
}

}  // namespace renderscale::passes

#include "passes/plan/built_in_values.hpp"

#include <llvm/ADT/Sequence.h>

namespace renderscale::passes {
namespace {

// An array of vertices is converted one vertex at a time, so its length must be limited.
constexpr uint32_t kMaxVertices = 256;

class Converter {
public:
  Converter(Rewriter& rewriter, BuiltIn builtIn, Conversion conversion)
      : rewriter_(rewriter),
        shader_(rewriter.findings.shader),
        builder_(rewriter.builder),
        builtIn_(builtIn),
        conversion_(conversion) {}

  /// Takes a value that was loaded from a pointer, or is to be stored there, and converts the built-in inside it.
  Id through(Id pointer, Id value, Towards towards) {
    if (!isInterface(shader_.module, pointer)) return value;
    const InterfacePart part = interfacePartOf(shader_, pointer);
    return holds(shader_, part, builtIn_) ? convert(part, value, towards, 0) : value;
  }

private:
  /// A built-in lies at most inside a block inside an array, so the recursion is shallow.
  Id convert(InterfacePart part, Id value, Towards towards, int depth) {
    if (shapeOf(part.type).lanes != 0) return convertOne(part, value, towards);
    const bool isBlock = part.type.is(Op::OpTypeStruct);
    const uint32_t count = isBlock ? builtInMembers(part.type) : lengthOf(part.type).value_or(kMaxVertices + 1);
    if (count > kMaxVertices || depth > 1) {
      shader_.module.exceed(builder_.cursor().offset(), "built-ins of more than 256 vertices are copied at once");
      return value;
    }
    for (const uint32_t index : llvm::seq(0U, count)) {
      const InterfacePart inner = partOf(shader_, part, index);
      if (isBlock && inner.builtIn != builtIn_) continue;
      const Id old = builder_.compute(Op::OpCompositeExtract, inner.type.id(), {value, index});
      const Id converted = convert(inner, old, towards, depth + 1);
      value = builder_.compute(Op::OpCompositeInsert, part.type.id(), {converted, value, index});
    }
    return value;
  }

  Id convertOne(InterfacePart part, Id id, Towards towards) {
    const Value given = builder_.import(id, part.type);
    const Value converted = conversion_(rewriter_, given.shape.lanes > 2 ? given.xy() : given, towards);
    if (const Shape shape = shapeOf(part.type); shape.lanes > 2 && shape.width == 32)
      return withXy({&builder_, id, shape}, ir::convert(converted, shape.scalar)).id;
    if (part.component == 0) return builder_.exportAs(part.type, withXy(given, converted));
    if (const auto lane = integerConstant(shader_.module.find(part.component)))
      return builder_.exportAs(part.type, converted[*lane]);
    const Value lanes = join({converted, given, given});
    return builder_.exportAs(part.type,
                             builder_.compute(Op::OpVectorExtractDynamic, given.shape, {lanes.id, part.component}));
  }

  Rewriter& rewriter_;
  const Shader& shader_;
  Builder& builder_;
  BuiltIn builtIn_;
  Conversion conversion_;
};

}  // namespace

Id convertStored(Rewriter& rewriter, Id pointer, Id value, BuiltIn builtIn, Conversion convert) {
  return Converter(rewriter, builtIn, convert).through(pointer, value, Towards::Host);
}

void convertBuiltIn(Rewriter& rewriter, Instruction access, BuiltIn builtIn, Conversion convert) {
  Converter converter(rewriter, builtIn, convert);
  Changes& changes = rewriter.changes;
  if (access.is(Op::OpLoad)) {
    const Id pointer = as::Load(access).pointer();
    rewriter.builder.name(access.result(), "rs_native");
    return changes.convertResult(access, [&](Id given) { return converter.through(pointer, given, Towards::Native); });
  }
  const as::Store store(access);
  Id value = changes.word(store, as::Store::kValueWord);
  if (store.is(Op::OpCopyMemory)) {
    // A copy becomes a load and a store, unless the rewrite of another built-in has already split it.
    if (value == store.value()) {
      const as::Named type = pointeeOf(rewriter.module, rewriter.module.definition(value));
      value = rewriter.builder.compute(Op::OpLoad, type.id(), value);
      changes.become(store, Op::OpStore, {store.pointer(), value});
    }
    value = converter.through(store.value(), value, Towards::Native);
  }
  changes.setWord(store, as::Store::kValueWord, converter.through(store.pointer(), value, Towards::Host));
}

}  // namespace renderscale::passes

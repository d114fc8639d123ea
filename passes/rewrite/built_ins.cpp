// Loads of gl_FragCoord and of a kernel's ids get the native x and y. gl_PointSize is native inside each stage and
// in host pixels between them, so a geometry shader that passes it on doesn't scale it twice.
#include <llvm/ADT/Sequence.h>

#include "passes/rewrite/rewriter.hpp"

namespace renderscale::passes {
namespace {

// A whole array of vertices is converted one by one.
constexpr uint32_t kMaxVertices = 256;

Pixel::Part nativePartOf(BuiltIn builtIn) {
  switch (builtIn) {
    case BuiltIn::GlobalInvocationId: return Pixel::Part::GlobalId;
    case BuiltIn::LocalInvocationId: return Pixel::Part::LocalId;
    case BuiltIn::WorkgroupId: return Pixel::Part::GroupId;
    case BuiltIn::NumWorkgroups: return Pixel::Part::GroupCount;
    default: return Pixel::Part::FragCoord;
  }
}

enum class Towards : uint8_t { Native, Host };

class Converter {
public:
  Converter(Rewriter& rewriter, Flags<BuiltIn> builtIns)
      : rewriter_(rewriter), builder_(rewriter.builder), builtIns_(builtIns) {}

  /// A value that was loaded from a pointer, or is to be stored there, with the built-ins in it converted.
  Id through(Id pointer, Id value, Towards towards) {
    const Shader& shader = rewriter_.shader;
    const spv::StorageClass storage = storageOf(shader.module.typeOf(pointer));
    if (storage != spv::StorageClass::Input && storage != spv::StorageClass::Output) return value;
    return convert(interfacePartOf(shader, pointer), value, towards, 0);
  }

private:
  /// Built-ins lie at most in a block in an array, so the depth is small.
  Id convert(InterfacePart part, Id value, Towards towards, int depth) {
    const bool isWanted = asFlags(part.builtIn).hasAny(builtIns_);
    if (shapeOf(part.type).lanes != 0) return isWanted ? convertOne(part, value, towards) : value;
    const bool isBlock = part.type.is(Op::OpTypeStruct);
    if (!isWanted && (depth > 1 || part.builtIn != BuiltIn::Max)) return value;
    const uint32_t count = isBlock ? part.type.size() - 2 : lengthOf(part.type).value_or(kMaxVertices + 1);
    if (count > kMaxVertices || depth > 1) {
      rewriter_.shader.module.exceed(builder_.cursor().offset(),
                                     "built-ins of more than 256 vertices are copied at once");
      return value;
    }
    for (const uint32_t index : llvm::seq(0U, count)) {
      const InterfacePart inner = partOf(rewriter_.shader, part, index);
      if (isBlock && !asFlags(inner.builtIn).hasAny(builtIns_)) continue;
      const Id old = builder_.compute(Op::OpCompositeExtract, inner.type[1], {value, index});
      const Id converted = convert(inner, old, towards, depth + 1);
      value = builder_.compute(Op::OpCompositeInsert, part.type[1], {converted, value, index});
    }
    return value;
  }

  Id convertOne(InterfacePart part, Id id, Towards towards) {
    const Value given = builder_.import(id, part.type);
    if (part.builtIn == BuiltIn::PointSize) {
      const Value scale = rewriter_.table.target()[0];
      return builder_.exportAs(part.type, towards == Towards::Host ? given * scale : given / scale);
    }
    const Value native = rewriter_.pixel.load(nativePartOf(part.builtIn));
    if (part.component == 0) return builder_.exportAs(part.type, withXy(given, native));
    if (const auto lane = integerConstant(rewriter_.shader.module.find(part.component))) {
      return builder_.exportAs(part.type, *lane < 2 ? native[*lane] : given);
    }
    const Value lanes = join({native, given, given});
    return builder_.exportAs(part.type,
                             builder_.compute(Op::OpVectorExtractDynamic, given.shape, {lanes.id, part.component}));
  }

  Rewriter& rewriter_;
  Builder& builder_;
  Flags<BuiltIn> builtIns_;
};

}  // namespace

void rewriteBuiltIns(Rewriter& rewriter) {
  const Module& module = rewriter.shader.module;
  Builder& builder = rewriter.builder;
  for (const auto& [instruction, builtIns] : rewriter.plan.builtIns) {
    if (module.fault()) return;
    Converter converter(rewriter, builtIns);
    if (instruction.is(Op::OpLoad)) {
      const Id native = converter.through(instruction[3], builder.renumber(instruction), Towards::Native);
      builder.emit(Op::OpCopyObject, {instruction.type(), instruction.result(), native});
    } else if (instruction.is(Op::OpStore)) {
      builder.replace(instruction);
      builder.emit(Op::OpStore, {instruction[1], converter.through(instruction[1], instruction[2], Towards::Host)},
                   instruction.from(3));
    } else {
      builder.replace(instruction);
      const Id given = builder.compute(Op::OpLoad, pointeeOf(module, instruction.operand(2))[1], instruction[2]);
      const Id native = converter.through(instruction[2], given, Towards::Native);
      builder.emit(Op::OpStore, {instruction[1], converter.through(instruction[1], native, Towards::Host)});
    }
  }
}

}  // namespace renderscale::passes

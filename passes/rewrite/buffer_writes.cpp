// In a replicated kernel, only the first copy of each group writes to buffers. Each write moves to a function of its
// own, which rebuilds the pointer because SPIR-V can't pass one to a buffer.
#include "passes/rewrite/rewriter.hpp"

namespace renderscale::passes {
namespace {

void guard(Rewriter& rewriter, Instruction write) {
  const Module& module = rewriter.shader.module;
  Builder& builder = rewriter.builder;
  const uint32_t pointerWord = pointerWordOf(write);
  const Id pointer = write[pointerWord];
  const Instruction root = rootOf(module, pointer);

  // The root and its indices, then the operands that are ids. Those from inside a function become parameters.
  Vector<Id> ids(module.pool());
  ids.push(root.result());
  ids.append(pathOf(module, pointer));
  const uint32_t chainSize = ids.size();
  const Words operands = write.is(Op::OpStore) ? write.from(2).take_front(1) : write.from(pointerWord + 1);
  ids.append(operands);
  Vector<Builder::Parameter> parameters(module.pool());
  Vector<Id> arguments(module.pool(), 1);
  const auto isPassed = [&](Id id) { return !module.isGlobal(module.definition(id)); };
  for (const Id id : ids) {
    if (!isPassed(id)) continue;
    parameters.push({module.typeOf(id)[1], "operand"});
    arguments.push(id);
  }

  builder.replace(write);
  arguments[0] = builder.function("rs_writeOnce", kVoid, parameters, [&](Words in) {
    size_t next = 0;
    for (Id& id : ids) id = isPassed(id) ? in[next++] : id;
    builder.when(rewriter.pixel.isFirstCopy(), [&] {
      const Id target = builder.compute(Op::OpAccessChain, module.typeOf(pointer)[1], Words(ids).take_front(chainSize));
      if (isArray(pointeeOf(module, root))) rewriter.markNonUniform(target);
      ids[chainSize - 1] = target;
      const Words moved = Words(ids).drop_front(chainSize - 1);
      if (pointerWord == 3) {
        builder.compute(write.op(), write.type(), moved);
      } else {
        builder.emit(write.op(), moved, write.from(2 + static_cast<uint32_t>(operands.size())));
      }
    });
    return Value();
  });
  builder.compute(Op::OpFunctionCall, kVoid, arguments);
  // Nothing uses the result, but a name or a decoration may mention it.
  if (pointerWord == 3) builder.emit(Op::OpUndef, {write.type(), write.result()});
}

}  // namespace

void guardBufferWrites(Rewriter& rewriter) {
  if (rewriter.plan.resolution.dispatch != Dispatch::Replicated) return;
  const Module& module = rewriter.shader.module;
  for (const Offset offset : rewriter.plan.effects.bufferWrites) {
    if (!module.fault()) guard(rewriter, module.at(offset));
  }
}

}  // namespace renderscale::passes

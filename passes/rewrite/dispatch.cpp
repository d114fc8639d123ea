// A scaled kernel runs once for each host texel, and a replicated one runs once for each phase. Either must still see
// the native ids. emit/pixel.cpp computes those, and this rewrite hands them to the kernel. It also keeps the kernel's
// buffer writes from happening more often than they did.
#include "passes/plan/built_in_values.hpp"
#include "passes/rewrite/rewrites.hpp"

namespace renderscale::passes {
namespace {

template <Pixel::Part Which>
Value nativeId(Rewriter& rewriter, Value /*given*/, Towards /*towards*/) {
  return rewriter.pixel.load(Which);
}

void sampleAtPhase(Rewriter& rewriter, const Site& site) {
  const ImageUse& use = rewriter.useAt(site);
  const ImageInstruction sample = use.instruction;
  const Value moved = rewriter.idShifts.moved(sample, sample.coordinate(), rewriter.coordinate(use), {0, 1});
  rewriter.setOperand(sample, sample.coordinateWord(), moved);
}

/// Only the first copy of a group writes to buffers. The write moves into a new function, which has to rebuild the
/// pointer, because SPIR-V can't pass a pointer to a buffer as an argument.
void writeOnce(Rewriter& rewriter, const Site& site) {
  const Module& module = rewriter.module;
  Builder& builder = rewriter.builder;
  const Instruction write = site.instruction;
  const uint32_t pointerWord = pointerWordOf(write);
  const bool hasResult = module.traits(write.op()).resultWord != 0;
  const Id pointer = write[pointerWord];
  const Instruction root = rootOf(module, pointer);

  // Collect the root, its indices, and the operands that are ids. Those that are not global become parameters.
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
    parameters.push({as::Named(module.typeOf(id)).id(), "operand"});
    arguments.push(id);
  }

  rewriter.changes.drop(write);
  arguments[0] = builder.function("rs_writeOnce", kVoid, parameters, [&](Words in) {
    size_t next = 0;
    for (Id& id : ids) id = isPassed(id) ? in[next++] : id;
    builder.when(rewriter.pixel.isFirstCopy(), [&] {
      const Id target =
          builder.compute(Op::OpAccessChain, as::Named(module.typeOf(pointer)).id(), Words(ids).take_front(chainSize));
      if (isArray(pointeeOf(module, root))) rewriter.markNonUniform(target);
      ids[chainSize - 1] = target;
      const Words moved = Words(ids).drop_front(chainSize - 1);
      if (hasResult) {
        builder.compute(write.op(), write.type(), moved);
      } else {
        builder.emit(write.op(), moved, write.from(2 + static_cast<uint32_t>(operands.size())));
      }
    });
    return Value();
  });
  builder.compute(Op::OpFunctionCall, kVoid, arguments);
  // Nothing uses the result, but a name or a decoration may mention it.
  if (hasResult) builder.emit(Op::OpUndef, {write.type(), write.result()});
}

}  // namespace

void planDispatch(const Findings& findings, Plan& plan) {
  const Dispatch dispatch = findings.scaling.dispatch;
  if (dispatch == Dispatch::Native) return;
  plan.add({findings.shader.entries[0]});
  planBuiltIn<nativeId<Pixel::Part::GlobalId>>(findings, plan, BuiltIn::GlobalInvocationId);
  planBuiltIn<nativeId<Pixel::Part::LocalId>>(findings, plan, BuiltIn::LocalInvocationId);
  planBuiltIn<nativeId<Pixel::Part::GroupId>>(findings, plan, BuiltIn::WorkgroupId);
  planBuiltIn<nativeId<Pixel::Part::GroupCount>>(findings, plan, BuiltIn::NumWorkgroups);
  for (uint32_t index = 0; index < findings.images.uses.size(); ++index) {
    const ImageUse& use = findings.images.uses[index];
    const bool followsIds =
        findings.coordinates.factsOf(findings.coordinates.position[index]).has(Fact::FromInvocation);
    if (use.samples() && followsIds && !plan.featuresOf(index).has(Feature::Gather))
      plan.add({.instruction = use.instruction, .apply = sampleAtPhase, .index = index, .isImageUse = true});
  }
  if (dispatch != Dispatch::Replicated) return;
  for (const Offset write : findings.effects.bufferWrites) plan.add({findings.shader.module.at(write), writeOnce});
}

}  // namespace renderscale::passes

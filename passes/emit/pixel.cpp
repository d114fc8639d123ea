#include "passes/emit/pixel.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include "passes/emit/texels.hpp"

namespace renderscale::passes {
namespace {

struct PartVariable {
  std::string_view name;
  Shape shape;
  double initial;
};

// In the order of Pixel::Part.
constexpr std::array<PartVariable, 10> kParts{{
    {"rs_pixelPhase", kVec2, 0.5},
    {"rs_hostPixel", kIVec2, 0},
    {"rs_copy", kIVec2, 0},
    {"rs_copies", kIVec2, 1},
    {"rs_hasPixels", {Scalar::Bool, 2}, 0},
    {"rs_fragCoord", kVec2, 0},
    {"rs_globalId", kIVec2, 0},
    {"rs_localId", kIVec2, 0},
    {"rs_groupId", kIVec2, 0},
    {"rs_groupCount", kIVec2, 0},
}};

/// For counts, which are never negative: unsigned division is the cheaper one.
Value divide(Value count, Value by) {
  const Value dividend = toUInt(count);
  return toInt(dividend / toUInt(by));
}

}  // namespace

Pixel::Pixel(const Shader& shader, Builder& builder, ScaleTable& table, Dispatch dispatch)
    : shader_(shader), builder_(builder), table_(table), dispatch_(dispatch), newInputs_(shader.module.pool()) {}

Variable Pixel::variable(Part part) {
  Variable& known = variables_[word(part)];
  const auto [name, shape, initial] = kParts[word(part)];
  if (!known) known = builder_.privateVariable(name, builder_.constant(shape, initial));
  return known;
}

Value Pixel::phase() {
  return builder_.oncePerFunction(variable(Part::Phase).id, kVec2, [&] { return load(Part::Phase); });
}

Value Pixel::phase(uint32_t axis) {
  if (axisKeys_[axis] == 0) axisKeys_[axis] = builder_.newId();
  return builder_.oncePerFunction(axisKeys_[axis], kFloat, [&] { return phase()[axis]; });
}

void Pixel::set(Part part, llvm::function_ref<Value()> make) {
  if (const Variable target = variables_[word(part)]) builder_.store(target, make());
}

/// The x and y of a built-in as the device gives it. An entry point may have only one variable for each.
Value Pixel::input(EntryPoint entry, BuiltIn builtIn, Shape shape) {
  const Module& module = shader_.module;
  const auto loadAs = [&](Id pointer, Instruction type) {
    return builder_.import(builder_.compute(Op::OpLoad, type[1], pointer), type).xy();
  };
  for (const Id id : shader_.decorations.mentions(builtIn) ? entry.variables() : Words()) {
    const Instruction type = pointeeOf(module, module.definition(id));
    if (shader_.decorations.builtIn(id) == builtIn) return loadAs(id, type);
    for (const uint32_t member : llvm::seq(0U, builtInMembers(type))) {
      if (shader_.decorations.builtIn(type[1], member) != builtIn) continue;
      const Id pointerType = builder_.pointerTo(type[2 + member], spv::StorageClass::Input);
      return loadAs(builder_.compute(Op::OpAccessChain, pointerType, {id, builder_.constant(kInt, member).id}),
                    type.operand(2 + member));
    }
  }
  Id& id = newInputs_[{word(builtIn)}];
  if (id == 0) {
    const Id pointerType = builder_.pointerTo(builder_.type(shape), spv::StorageClass::Input);
    id = builder_.newId();
    builder_.declare(Op::OpVariable, {pointerType, id, word(spv::StorageClass::Input)});
    builder_.decorate(id, spv::Decoration::BuiltIn, word(builtIn));
  }
  builder_.useInput(entry.function(), id);
  const Value value = builder_.load({id, shape}).xy();
  return shape.isFloat() ? value : toInt(value);
}

Value Pixel::groupSize(EntryPoint entry) {
  const GroupSize size = groupSizeOf(shader_, entry);
  const auto on = [&](uint32_t axis) {
    return size.fixed[axis] != 0 ? builder_.constant(kInt, size.fixed[axis]) : builder_.import(size.constants[axis]);
  };
  return join({on(0), on(1)});
}

void Pixel::writeFragmentPrologue(EntryPoint entry) {
  const Value host = input(entry, BuiltIn::FragCoord, kVec4);
  const Value native = host / table_.target().xy();
  set(Part::FragCoord, [&] { return native; });
  // This is fract(), but drivers share its two conversions with those of the usual fetch.
  set(Part::Phase, [&] { return native - toFloat(toInt(native)); });
  set(Part::HostPosition, [&] { return toInt(host); });
}

void Pixel::writeScaledEntry(EntryPoint entry) {
  const Id wrapper = builder_.function("", kVoid, {}, [&](Words) {
    const Value target = table_.target();
    const Value scale = target.xy();
    const Value size = groupSize(entry);
    const Value host = input(entry, BuiltIn::GlobalInvocationId, kUVec3);
    const Value id = ownerOf(host, scale);
    // An entry with scale 1 need not hold the counts, and then no invocation is past the grid.
    const Value count = toInt(target.zw());
    const Value isNative = equal(scale, 1);
    set(Part::Phase, [&] {
      const Value texel = toFloat(id);
      return phaseIn(texel, toFloat(host), scale);
    });
    set(Part::HostPosition, [&] { return host; });
    set(Part::GlobalId, [&] { return id; });
    set(Part::LocalId, [&] { return id - divide(id, size) * size; });
    set(Part::GroupId, [&] { return divide(id, size); });
    set(Part::GroupCount, [&] { return select(isNative, input(entry, BuiltIn::NumWorkgroups, kUVec3), count); });
    builder_.when(all(less(id, count * size) | isNative),
                  [&] { builder_.compute(Op::OpFunctionCall, kVoid, entry.function()); });
    return Value();
  });
  builder_.redirectEntry(entry.function(), wrapper);
}

void Pixel::writeReplicatedPrologue(EntryPoint entry) {
  const Value target = table_.target();
  const Value scale = target.xy();
  const Value copies = toInt(ceil(scale));
  // Copies of a group are neighbours, so they find each other's texels in the cache.
  const Value launched = input(entry, BuiltIn::WorkgroupId, kUVec3);
  const Value group = divide(launched, copies);
  const Value copy = launched - group * copies;
  const Value local = input(entry, BuiltIn::LocalInvocationId, kUVec3);
  const Value id = group * groupSize(entry) + local;
  set(Part::Phase, [&] {
    // A copy for which the texel has no host texel left repeats the last. Below scale 1 it may have none at all.
    const Value texel = toFloat(id);
    const Value last = firstOwnedTexel(texel + 1, scale) - 1;
    const Value first = firstOwnedTexel(texel, scale);
    const Value phase = phaseIn(texel, min(first + toFloat(copy), last), scale);
    return select(less(last, first), 0.5, phase);
  });
  set(Part::Copy, [&] { return copy; });
  set(Part::Copies, [&] { return copies; });
  set(Part::GlobalId, [&] { return id; });
  set(Part::LocalId, [&] { return local; });
  set(Part::GroupId, [&] { return group; });
  set(Part::GroupCount, [&] { return divide(input(entry, BuiltIn::NumWorkgroups, kUVec3), copies); });
}

void Pixel::writePrologues() {
  const Module& module = shader_.module;
  if (dispatch_ != Dispatch::Scaled && llvm::none_of(variables_, [](Variable used) { return !!used; })) return;
  Map done(module.pool());
  for (const EntryPoint entry : shader_.entries) {
    const bool isKernel = stageOf(entry) == Stage::Compute && dispatch_ != Dispatch::Native;
    if ((!isKernel && stageOf(entry) != Stage::Fragment) || std::exchange(done[{entry.function()}], 1) != 0) continue;
    builder_.moveTo(builder_.prologueOf(module.functionAround(module.find(entry.function()).offset())));
    set(Part::HasPixels, [&] { return builder_.constant({Scalar::Bool, 2}, 1); });
    if (!isKernel) {
      writeFragmentPrologue(entry);
    } else if (dispatch_ == Dispatch::Scaled) {
      writeScaledEntry(entry);
    } else {
      writeReplicatedPrologue(entry);
    }
  }
}

}  // namespace renderscale::passes

#include "passes/emit/pixel.hpp"

#include <algorithm>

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
constexpr std::array<PartVariable, word(Pixel::Part::GroupCount) + 1> kParts{{
    {"rs_pixelPhase", kVec2, 0.5},
    {"rs_toCentre", kVec2, 0},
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

/// Divides in floats, which GPUs do far faster than integers. It is exact for counts below a million.
Value divide(Value count, Value by) { return toInt((toFloat(count) + 0.5) / by); }

}  // namespace

Pixel::Pixel(const Shader& shader, Builder& builder, ScaleTable& table, Setting setting)
    : shader_(shader), builder_(builder), table_(table), setting_(setting), newInputs_(shader.module.pool()) {}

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

Value Pixel::toleranceIfEnlarged(double tolerance) {
  const Value scale = table_.targetScale();
  const Value across = scale[0];
  return min(max(across, scale[1]) - 1, tolerance);
}

Value Pixel::perPixel(Value condition) {
  const Value isInside = less(-1, load(Part::HostPosition)[0]);  // always true
  return condition & isInside;
}

void Pixel::set(Part part, llvm::function_ref<Value()> make) {
  if (const Variable target = variables_[word(part)]) builder_.store(target, make());
}

/// The x and y of a built-in, as the device gives it. An entry point may have only one variable for each built-in, so
/// this uses the shader's own if there is one.
Value Pixel::input(EntryPoint entry, BuiltIn builtIn, Shape shape) {
  const Module& module = shader_.module;
  const auto loadAs = [&](Id pointer, as::Named type) {
    return builder_.import(builder_.compute(Op::OpLoad, type.id(), pointer), type).xy();
  };
  for (const Id id : shader_.decorations.mentions(builtIn) ? entry.variables() : Words()) {
    const as::StructType type = pointeeOf(module, module.definition(id));
    if (shader_.decorations.builtIn(id) == builtIn) return loadAs(id, type);
    for (const uint32_t member : llvm::seq(0U, builtInMembers(type))) {
      if (shader_.decorations.builtIn(type.id(), member) != builtIn) continue;
      const Id pointerType = builder_.pointerTo(type.memberId(member), spv::StorageClass::Input);
      return loadAs(builder_.compute(Op::OpAccessChain, pointerType, {id, builder_.constant(kInt, member).id}),
                    module.definition(type.memberId(member)));
    }
  }
  Id& id = newInputs_[builtIn];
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
  const Value scale = table_.targetScale();
  const Value native = named("rs_position", nativePosition(host, scale));
  set(Part::FragCoord, [&] { return native; });
  set(Part::Phase, [&] { return fract(native); });
  // Under sample shading, a fragment is off centre even at scale 1, and must stay where it is.
  set(Part::ToCentre, [&] {
    const Value toCentre = 0.5 - fract(native);
    return select(equal(scale, 1), 0, toCentre);
  });
  set(Part::HostPosition, [&] { return toInt(host); });
}

void Pixel::writeScaledEntry(EntryPoint entry) {
  const Id wrapper = builder_.function("", kVoid, {}, [&](Words) {
    const Value scale = gridScale();
    const Value size = groupSize(entry);
    const Value host = named("rs_hostId", input(entry, BuiltIn::GlobalInvocationId, kUVec3));
    const Value native = named("rs_position", nativePosition(toFloat(host) + 0.5, scale));
    const Value id = toInt(native);
    // An entry with scale 1 need not hold the group counts, but then no invocation is past the grid.
    const Value target = table_.target();
    const Value count = target.zw();
    const Value isNative = named("rs_isNative", equal(target.xy(), 1));
    const auto group = [&] {
      const Value dividend = toUInt(id);
      return toInt(dividend / toUInt(size));
    };
    set(Part::Phase, [&] { return fract(native); });
    set(Part::HostPosition, [&] { return host; });
    set(Part::GlobalId, [&] { return id; });
    set(Part::LocalId, [&] { return id - group() * size; });
    set(Part::GroupId, group);
    set(Part::GroupCount, [&] {
      const Value launched = input(entry, BuiltIn::NumWorkgroups, kUVec3);
      return select(isNative, launched, toInt(count));
    });
    builder_.when(all(named("rs_isInside", less(native, count * toFloat(size))) | isNative),
                  [&] { builder_.compute(Op::OpFunctionCall, kVoid, entry.function()); });
    return Value();
  });
  builder_.redirectEntry(entry.function(), wrapper);
}

void Pixel::writeReplicatedPrologue(EntryPoint entry) {
  const Value scale = table_.targetScale();
  const Value copies = named("rs_side", ceil(scale));
  // The copies of a group are launched as neighbours, so they find each other's texels in the cache.
  const Value launched = named("rs_hostGroup", input(entry, BuiltIn::WorkgroupId, kUVec3));
  const Value group = named("rs_group", divide(launched, copies));
  const Value copy = named("rs_which", launched - group * toInt(copies));
  const Value local = named("rs_local", input(entry, BuiltIn::LocalInvocationId, kUVec3));
  const Value id = named("rs_id", group * groupSize(entry) + local);
  set(Part::Phase, [&] {
    // Copy n takes the nth host texel of each native one, or the last if there are fewer. Below scale 1 there may be
    // none.
    const Value least = named("rs_least", max(scale, 1));
    const Value last = least - 0.5;
    const Value ofCopy = min(toFloat(copy) + 0.5, last) / least;
    return setting_.phaseIsOfCopy ? ofCopy : exactPhase(named("rs_texel", toFloat(id)), ofCopy, scale);
  });
  set(Part::Copy, [&] { return copy; });
  set(Part::Copies, [&] { return toInt(copies); });
  set(Part::GlobalId, [&] { return id; });
  set(Part::LocalId, [&] { return local; });
  set(Part::GroupId, [&] { return group; });
  set(Part::GroupCount, [&] { return divide(input(entry, BuiltIn::NumWorkgroups, kUVec3), copies); });
}

void Pixel::writePrologues() {
  const Module& module = shader_.module;
  if (setting_.dispatch != Dispatch::Scaled && std::ranges::none_of(variables_, [](Variable used) { return !!used; }))
    return;
  Set<Id> done(module.pool());
  for (const EntryPoint entry : shader_.entries) {
    const bool isKernel = stageOf(entry) == Stage::Compute && setting_.dispatch != Dispatch::Native;
    if ((!isKernel && stageOf(entry) != Stage::Fragment) || !done.add(entry.function())) continue;
    builder_.moveTo(builder_.prologueOf(module.functionNamed(entry.function())));
    set(Part::HasPixels, [&] { return builder_.constant({Scalar::Bool, 2}, 1); });
    if (!isKernel) {
      writeFragmentPrologue(entry);
    } else if (setting_.dispatch == Dispatch::Scaled) {
      writeScaledEntry(entry);
    } else {
      writeReplicatedPrologue(entry);
    }
  }
}

}  // namespace renderscale::passes

#include "ir/builder.hpp"

#include <algorithm>

namespace renderscale::ir {
namespace {

constexpr size_t kMaxHelperParameters = 8;
// Only a malformed module, which declares one function type over and over, has more collisions than this.
constexpr uint32_t kMaxCollisions = 16;

Word hashOf(Words words) {
  Word hash = 1;
  for (const Word next : words) hash = hash * 0x01000193 + next;
  return hash;
}

}  // namespace

Value Value::operator[](uint32_t lane) const {
  return shape.lanes == 1 ? *this : builder->compute(Op::OpCompositeExtract, shape.times(1), {id, lane});
}

Value Value::xy() const {
  return shape.lanes == 2 ? *this : builder->compute(Op::OpVectorShuffle, shape.times(2), {id, id, 0, 1});
}

Value Value::zw() const { return builder->compute(Op::OpVectorShuffle, shape.times(2), {id, id, 2, 3}); }

// SPIR-V allows pointer types and constants to be declared twice, so the module's own need not be looked up.
Builder::Builder(const Module& module)
    : Editor(module),
      pointers_(module.pool()),
      constants_(module.pool()),
      perFunction_(module.pool()),
      functionTypes_(module.pool()),
      signatures_(module.pool()),
      helpers_(module.pool()) {
  for (const Offset offset : module.uniqueTypes()) {
    const as::Named declaration = module.at(offset);
    if (!declaration.is(Op::OpTypeFunction)) {
      const Shape shape = shapeOf(declaration);
      if (shape.width == 32 && (shape != kVoid || declaration.is(Op::OpTypeVoid)))
        types_[slotOf(shape)] = declaration.id();
    } else {
      SignatureKey key{hashOf(declaration.from(2)), 1};
      while (functionTypes_.find(key) && key.attempt < kMaxCollisions) ++key.attempt;
      functionTypes_[key] = signatures_.size();
      signatures_.push(declaration.size() - 2);
      signatures_.append(declaration.from(1));
    }
  }
}

void Builder::writeType(Shape shape, Id lane, void (Editor::*sink)(Op, Words, Words)) {
  Id& id = types_[slotOf(shape)];
  if (id == 0) id = newId();
  if (lane != 0) return (this->*sink)(Op::OpTypeVector, id, {lane, shape.lanes});
  if (shape.isInteger()) return (this->*sink)(Op::OpTypeInt, id, {32, shape.scalar == Scalar::Int});
  if (shape.isFloat()) return (this->*sink)(Op::OpTypeFloat, id, 32);
  (this->*sink)(shape == kVoid ? Op::OpTypeVoid : Op::OpTypeBool, id, {});
}

Id Builder::typeAtCursor(Shape shape) {
  const as::Named declaration = module().find(types_[slotOf(shape)]);
  if (declaration && declaration.offset() < cursor().offset()) return declaration.id();
  if (declaration) {
    const CursorAt restore(*this, cursor());
    replace(declaration);
  }
  writeType(shape, shape.lanes > 1 ? typeAtCursor(shape.times(1)) : 0, &Editor::emit);
  return types_[slotOf(shape)];
}

Id Builder::pointerTo(Id pointee, spv::StorageClass storage) {
  Id& id = pointers_[{pointee, storage}];
  if (id == 0) {
    id = newId();
    declare(Op::OpTypePointer, {id, word(storage), pointee});
  }
  return id;
}

/// Each signature is kept as its length, the type's id, the result type and the parameter types.
Id Builder::functionType(Words signature) {
  SignatureKey key{hashOf(signature), 1};
  for (; const auto at = functionTypes_.find(key); ++key.attempt) {
    if (Words(signatures_.begin() + *at + 2, signatures_[*at]) == signature) return signatures_[*at + 1];
  }
  const Id id = newId();
  declare(Op::OpTypeFunction, id, signature);
  functionTypes_[key] = signatures_.size();
  signatures_.append({static_cast<Word>(signature.size()), id});
  signatures_.append(signature);
  return id;
}

Value Builder::constant(Shape shape, double number) {
  const Word bits = shape.isFloat() ? std::bit_cast<Word>(static_cast<float>(number))
                                    : static_cast<Word>(static_cast<int64_t>(number));
  const ConstantKey key{type(shape), bits};
  if (const auto known = constants_.find(key)) return {this, *known, shape};
  Value made{this, 0, shape};
  if (shape.lanes > 1) {
    const Value lane = constant(shape.times(1), number);
    made = constant(llvm::ArrayRef<Value>({lane, lane, lane, lane}).take_front(shape.lanes));
  } else {
    made.id = newId();
    if (shape == kBool) {
      declare(bits != 0 ? Op::OpConstantTrue : Op::OpConstantFalse, {key.type, made.id});
    } else {
      declare(Op::OpConstant, {key.type, made.id, bits});
    }
  }
  constants_[key] = made.id;
  return made;
}

Value Builder::constant(llvm::ArrayRef<Value> lanes) {
  const Shape shape = lanes[0].shape.times(lanes.size());
  std::array<Id, 6> operands{type(shape), newId()};
  std::ranges::transform(lanes, operands.begin() + 2, [](Value lane) { return lane.id; });
  declare(Op::OpConstantComposite, Words(operands).take_front(2 + lanes.size()));
  return {this, operands[1], shape};
}

Value Builder::import(Id id, Instruction itsType) {
  const Shape from = shapeOf(itsType);
  if (from.lanes == 0) {
    module().fail(cursor().offset(), "id " + std::to_string(id) + " is not a scalar or vector");
    return constant(kVec4, 0);
  }
  Value value{this, id, from.of(from.scalar)};
  if (from.width != 32) {
    const Op convert = from.isFloat() ? Op::OpFConvert : from.scalar == Scalar::Int ? Op::OpSConvert : Op::OpUConvert;
    value = compute(convert, value.shape, id);
  }
  return from.scalar == Scalar::UInt ? compute(Op::OpBitcast, from.of(Scalar::Int), value.id) : value;
}

Id Builder::exportAs(as::Named resultType, Value value) {
  const Shape to = shapeOf(resultType);
  if (to == value.shape) return value.id;
  const Op resize = to.isFloat() ? Op::OpFConvert : to.scalar == Scalar::Int ? Op::OpSConvert : Op::OpUConvert;
  return compute(to.width == 32 ? Op::OpBitcast : resize, resultType.id(), value.id);
}

Variable Builder::privateVariable(std::string_view itsName, Value initial) {
  const Id pointer = pointerTo(type(initial.shape), spv::StorageClass::Private);
  const Id id = declareVariable(pointer, spv::StorageClass::Private, initial.id);
  name(id, itsName);
  return {id, initial.shape};
}

Variable Builder::localVariable(Function function, std::string_view itsName, Value initial) {
  const Id pointer = pointerTo(type(initial.shape), spv::StorageClass::Function);
  const CursorAt at(*this, variablesOf(function));
  const Id id = compute(Op::OpVariable, pointer, {word(spv::StorageClass::Function), initial.id});
  name(id, itsName);
  return {id, initial.shape};
}

Value Builder::oncePerFunction(Id key, Shape shape, llvm::function_ref<Value()> make) {
  const Function function = module().functionAround(cursor().offset());
  if (function.begin == 0 || cursor() < startOf(function)) return make();
  if (const auto id = perFunction_.find({function.begin, key})) return {this, *id, shape};
  const CursorAt at(*this, startOf(function));
  const Value value = make();
  perFunction_[{function.begin, key}] = value.id;
  return value;
}

Id Builder::function(std::string_view itsName, Shape result, llvm::ArrayRef<Parameter> parameters,
                     llvm::function_ref<Value(Words)> body) {
  const CursorAt at(*this, newFunction());
  Vector<Id> ids(module().pool());
  ids.push(type(result));
  for (const Parameter& parameter : parameters) ids.push(parameter.type);
  const Id signature = functionType(ids);
  const Id id = compute(Op::OpFunction, ids[0], {word(spv::FunctionControlMask::MaskNone), signature});
  if (!itsName.empty()) name(id, itsName);
  ids.truncate(0);
  for (const Parameter& parameter : parameters) {
    ids.push(compute(Op::OpFunctionParameter, parameter.type, {}));
    name(ids.back(), parameter.name);
  }
  const Id callersBlock = block_;
  startBlock(newId());
  const Value returned = body(ids);
  emit(returned ? Op::OpReturnValue : Op::OpReturn, returned ? Words(returned.id) : Words());
  emit(Op::OpFunctionEnd, {});
  block_ = callersBlock;
  return id;
}

Value Builder::call(std::string_view itsName, Shape result, std::initializer_list<Argument> arguments,
                    llvm::function_ref<Value(llvm::ArrayRef<Value>)> body) {
  const size_t count = arguments.size();
  assert(count <= kMaxHelperParameters);
  std::array<Id, 1 + kMaxHelperParameters> operands{};
  std::ranges::transform(arguments, operands.begin() + 1, [](const Argument& argument) { return argument.value.id; });
  const Helper* known = std::ranges::find_if(helpers_, [&](const Helper& helper) { return helper.name == itsName; });
  if (known != helpers_.end()) {
    operands[0] = known->function;
  } else {
    std::array<Parameter, kMaxHelperParameters> parameters{};
    std::array<Value, kMaxHelperParameters> values{};
    for (size_t i = 0; const Argument& argument : arguments) {
      values[i] = argument.value;
      parameters[i++] = {type(argument.value.shape), argument.name};
    }
    operands[0] = function(itsName, result, {parameters.data(), count}, [&](Words ids) {
      for (size_t i = 0; i < count; ++i) values[i].id = ids[i];
      return body({values.data(), count});
    });
    helpers_.push({itsName, operands[0]});
  }
  return compute(Op::OpFunctionCall, result, {operands.data(), 1 + count});
}

void Builder::startBlock(Id label) {
  assert(cursor().offset() > module().endOf(Section::Functions) && "the module's own blocks are never split");
  emit(Op::OpLabel, label);
  block_ = label;
}

void Builder::when(Value condition, llvm::function_ref<void()> body) {
  const Id taken = newId();
  const Id merge = newId();
  emit(Op::OpSelectionMerge, {merge, word(spv::SelectionControlMask::MaskNone)});
  emit(Op::OpBranchConditional, {condition.id, taken, merge});
  startBlock(taken);
  body();
  emit(Op::OpBranch, merge);
  startBlock(merge);
}

Value Builder::choose(Value condition, Value then, llvm::function_ref<Value()> otherwise) {
  const Id entry = block_;
  const Id other = newId();
  const Id merge = newId();
  emit(Op::OpSelectionMerge, {merge, word(spv::SelectionControlMask::DontFlatten)});
  emit(Op::OpBranchConditional, {condition.id, merge, other});
  startBlock(other);
  const Value made = otherwise();
  const Id last = block_;
  emit(Op::OpBranch, merge);
  startBlock(merge);
  const Value chosen = compute(Op::OpPhi, then.shape, {then.id, entry, made.id, last});
  name(chosen.id, "result");
  return chosen;
}

void Builder::loop(Value first, llvm::function_ref<Value(Value)> holds, llvm::function_ref<Value(Value)> body) {
  const std::array ids{newId(), newId(), newId(), newId(), newId()};
  const auto [header, inside, step, merge, next] = ids;
  const Id entry = block_;
  emit(Op::OpBranch, header);
  startBlock(header);
  const Value counter = compute(Op::OpPhi, first.shape, {first.id, entry, next, step});
  name(counter.id, "at");
  name(next, "next");
  const Value more = holds(counter);
  emit(Op::OpLoopMerge, {merge, step, word(spv::LoopControlMask::DontUnroll)});
  emit(Op::OpBranchConditional, {more.id, inside, merge});
  startBlock(inside);
  emit(Op::OpCopyObject, {type(first.shape), next, body(counter).id});
  emit(Op::OpBranch, step);
  startBlock(step);
  emit(Op::OpBranch, header);
  startBlock(merge);
}

}  // namespace renderscale::ir

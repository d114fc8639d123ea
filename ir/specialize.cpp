#include "ir/specialize.hpp"

#include "ir/types.hpp"

namespace renderscale::ir {
namespace {

class Specializer {
public:
  explicit Specializer(const Module& module)
      : module_(module), words_(module.pool()), values_(module.pool()), reached_(module.pool()), open_(module.pool()) {
    words_.append(module.words());
  }

  void fixConstants(llvm::function_ref<std::optional<Word>(Word)> valueOf) {
    const Decorations decorations(module_, {spv::Decoration::SpecId});
    for (const as::Operation constant : module_.section(Section::Declarations)) {
      if (constant.is(Op::OpSpecConstantOp)) {
        fix(constant,
            evaluate(static_cast<Op>(constant.argument(0)), constant.arguments().drop_front(constant.size() > 3)));
      } else if (within(constant.op(), Op::OpSpecConstantTrue, Op::OpSpecConstant)) {
        const auto id = decorations.find(constant.result(), spv::Decoration::SpecId);
        fix(constant, id ? valueOf(*id) : std::nullopt);
      }
    }
  }

  void blankUnreachedCode() {
    for (const EntryPoint entry : entryPoints(module_)) reach(entry.function());
    while (!open_.empty()) follow(module_.at(open_.pop()));
    bool isReached = true;
    for (const Instruction instruction : module_.section(Section::Functions)) {
      if (instruction.is(Op::OpLabel)) isReached = reached_.has(as::Named(instruction).id());
      const Role role = instruction.role();
      const bool acts = role == Role::Image || role == Role::Atomic || role == Role::Cooperation ||
                        instruction.is(Op::OpStore) || instruction.is(Op::OpCopyMemory) || instruction.is(Op::OpLoad);
      if (isReached || !acts) continue;
      setOpcode(instruction, module_.traits(instruction.op()).resultWord == 2 ? Op::OpUndef : Op::OpNop);
    }
  }

  Vector<Word> take() { return std::move(words_); }

private:
  void setOpcode(Instruction instruction, Op op) {
    words_[instruction.offset()] = instruction.size() << spv::WordCountShift | word(op);
  }

  void fix(as::Operation constant, std::optional<Word> value) {
    const Shape shape = shapeOf(module_.typeOf(constant));
    if (!value || shape.lanes != 1 || shape.width != 32) return;
    values_[constant.result()] = shape.scalar == Scalar::Bool ? *value != 0 : *value;
    if (shape.scalar == Scalar::Bool || constant.arguments().empty()) return;
    setOpcode(constant, Op::OpConstant);
    words_[constant.offset() + constant.firstWord()] = *value;
  }

  [[nodiscard]] std::optional<Word> known(Id id) const {
    const Instruction definition = module_.find(id);
    if (within(definition.op(), Op::OpConstantTrue, Op::OpConstantFalse)) return definition.is(Op::OpConstantTrue);
    const auto value = values_.find(id);
    return value || shapeOf(module_.typeOf(definition)).width != 32 ? value : integerConstant(definition);
  }

  /// The operations by which shaders test a constant or take a field of it.
  [[nodiscard]] std::optional<Word> evaluate(Op op, Words operands) const {
    if (operands.empty()) return std::nullopt;
    const auto first = known(operands.front());
    const auto last = known(operands.back());
    if (op == Op::OpLogicalAnd && (first.value_or(1) == 0 || last.value_or(1) == 0)) return 0;
    if (op == Op::OpLogicalOr && (first.value_or(0) != 0 || last.value_or(0) != 0)) return 1;
    if (op == Op::OpSelect && first && operands.size() == 3) return known(operands[first.value_or(0) != 0 ? 1 : 2]);
    if (!first || !last) return std::nullopt;
    return op == Op::OpLogicalNot ? first.value_or(0) == 0 : fold(op, first.value_or(0), last.value_or(0));
  }

  void reach(Id target) {
    const Instruction start = module_.find(target);
    if ((start.is(Op::OpLabel) || start.is(Op::OpFunction)) && reached_.add(target)) open_.push(start.offset());
  }

  /// From a block's or function's start to the next label.
  void follow(Instruction start) {
    for (const Instruction next : module_.between(start.end(), module_.endOf(Section::Functions))) {
      if (next.is(Op::OpLabel) && start.is(Op::OpFunction)) reach(as::Named(next).id());
      if (next.is(Op::OpLabel) || next.is(Op::OpFunctionEnd)) return;
      if (next.is(Op::OpFunctionCall)) reach(as::Call(next).function());
      if (within(next.op(), Op::OpBranch, Op::OpSwitch)) followBranch(next);
      if (module_.traits(next.op()).resultWord != 2 || shapeOf(module_.typeOf(next)).lanes != 1) continue;
      if (const auto value = evaluate(next.op(), as::Operation(next).arguments())) values_[next.result()] = *value;
    }
  }

  void followBranch(as::Branch branch) {
    const Words targets = branch.targets();
    const auto value = targets.empty() ? std::nullopt : known(branch.condition());
    if (!value) {
      for (const Word id : branch.from(1)) reach(id);
      return;
    }
    if (branch.is(Op::OpBranchConditional)) return reach(targets[*value == 0 && targets.size() > 1]);
    // A switch has its default, and then pairs of a value and a block.
    for (size_t pair = 1; pair + 1 < targets.size(); pair += 2) {
      if (targets[pair] == *value) return reach(targets[pair + 1]);
    }
    reach(targets[0]);
  }

  const Module& module_;
  Vector<Word> words_;
  Map<Id, Word> values_;
  Set<Id> reached_;
  Vector<Offset> open_;
};

}  // namespace

Vector<Word> specialize(const Module& module, llvm::function_ref<std::optional<Word>(Word)> valueOf) {
  Specializer specializer(module);
  specializer.fixConstants(valueOf);
  specializer.blankUnreachedCode();
  return specializer.take();
}

}  // namespace renderscale::ir

// Runs through the shader once, like an interpreter that has traces in place of values. It enters each call, so that a
// helper is seen with each caller's arguments. It goes round each outer loop twice, so that a tap in the loop is seen
// to be added to another. traces.hpp moves the traces around, and meanings.cpp says what arithmetic does to them.
#include "passes/analysis/built_ins.hpp"
#include "passes/analysis/grid/traces.hpp"

namespace renderscale::passes {
namespace {

using spv::StorageClass;

constexpr int kMaxCallDepth = 32;

LaneMarks alongAxes(Marks marks) {
  LaneMarks lanes(marks);
  lanes.add(Mark::X, maskOf(0) | maskOf(2));
  lanes.add(Mark::Y, maskOf(1) | maskOf(3));
  return lanes;
}

LaneMarks marksOfInput(const Shader& shader, as::Variable variable) {
  const Instruction type = innermost(pointeeOf(shader.module, variable));
  switch (shader.decorations.builtIn(variable.result())) {
    case BuiltIn::FragCoord: {
      LaneMarks marks = alongAxes(Mark::FragCoord);
      marks.set(~kXy, LaneMarks(kPosition | Mark::Curved));
      return marks;
    }
    case BuiltIn::GlobalInvocationId: return alongAxes(Mark::Whole);
    case BuiltIn::WorkgroupId:
    case BuiltIn::LocalInvocationId:
    case BuiltIn::LocalInvocationIndex: return alongAxes({Mark::Whole, Mark::Scrambled});
    case BuiltIn::PointCoord: return LaneMarks(kPosition | Mark::Curved);
    case BuiltIn::Max: break;
    default: return {};
  }
  const Shape shape = shapeOf(type);
  if (shape.isInteger() || shader.decorations.has(variable.result(), spv::Decoration::Flat)) return {};
  return shape.lanes == 1 ? LaneMarks(Mark::X) : alongAxes({});
}

/// A filter whose table of weights has a negative one sharpens.
bool hasNegativeWeight(const Module& module, Id constant) {
  const as::Operation table = module.find(constant);
  if (!table.is(Op::OpConstantComposite) || !isArray(module.typeOf(table))) return false;
  return std::ranges::any_of(table.arguments().take_front(32), [&](Id weight) {
    return module.find(weight).is(Op::OpConstant) && numericConstant(module, weight, 0).value_or(0) < 0;
  });
}

/// The state of one call of a function.
struct Frame {
  int depth = 0;
  bool isConditional = false;  ///< the call is in a branch or a loop
  uint32_t firstOverwritten = 0;
  Offset block = 0;
  Offset branchesUntil = 0;
  Offset loopStart = 0;  ///< of the outer loop, until it has been round once
  Offset loopEnd = 0;
  Offset merge = 0;  ///< of the selection whose branch comes next
  Trace guard{};     ///< the condition of the last branch that has marks
  Offset guardUntil = 0;
  Trace result{};

  [[nodiscard]] bool isInBranch() const { return isConditional || block < branchesUntil; }
  [[nodiscard]] bool isGuarded() const { return block < guardUntil; }
};

class Sweep {
public:
  Sweep(const Shader& shader, const Images& images, Grid& grid)
      : shader_(shader),
        module_(shader.module),
        grid_(grid),
        meanings_(shader, images),
        traces_(shader, meanings_),
        overwritten_(module_.pool()),
        outputs_(module_.pool()),
        pickedDescriptors_(module_.pool()),
        entered_(module_.pool()),
        budget_(4096 + 2 * static_cast<int64_t>(module_.words().size())) {
    for (const Offset offset : module_.globalVariables()) declare(module_.at(offset));
  }

  void run() {
    for (const EntryPoint entry : shader_.entries) {
      const Stage stage = stageOf(entry);
      if ((stage == Stage::Fragment || stage == Stage::Compute) && entered_.add(entry.function()))
        run(module_.functionNamed(entry.function()), {}, {});
    }
    meanings_.report(grid_);
    grid_.picksDescriptorByGroup = shader_.stages.has(Stage::Compute) && anyPickMustBeUniform();
  }

private:
  struct Overwritten {
    Id variable;
    Trace trace;
  };

  void declare(as::Variable variable) {
    const Id id = variable.result();
    Trace trace{.recipe = id};
    Place::Kind kind = Place::Local;
    switch (variable.storage()) {
      case StorageClass::Input: trace.marks = marksOfInput(shader_, variable); break;
      case StorageClass::Function:
      case StorageClass::Private:
        if (variable.initializer() != 0 && hasNegativeWeight(module_, variable.initializer()))
          trace.marks.add(Mark::Negative);
        break;
      case StorageClass::Workgroup: kind = Place::Shared; break;
      case StorageClass::Output:
        kind = shader_.decorations.builtIn(id) == BuiltIn::FragDepth ? Place::Depth : Place::Output;
        if (kind == Place::Output) outputs_.push(id);
        break;
      default: kind = isArray(pointeeOf(module_, variable)) ? Place::Descriptors : Place::Resource;
    }
    trace.place = Place{id, kind, Place::kWhole}.packed();
    traces_[id] = trace;
  }

  Trace follow(as::AccessChain chain) {
    if (Place::of(traces_[chain.base()]).kind == Place::Descriptors && !chain.indices().empty() &&
        traces_[chain.indices()[0]].has(kVarying)) {
      pickedDescriptors_.push(chain.offset());
    }
    return traces_.follow(chain);
  }

  /// An index into a descriptor array must be the same in a whole group, unless it is decorated NonUniform.
  [[nodiscard]] bool anyPickMustBeUniform() const {
    if (pickedDescriptors_.empty()) return false;
    Set<Id> marked(module_.pool());
    for (const as::Decoration decoration : module_.section(Section::Annotations)) {
      if (decoration.is(Op::OpDecorate) && decoration.kind() == spv::Decoration::NonUniform)
        marked.add(decoration.target());
    }
    return std::ranges::any_of(pickedDescriptors_, [&](Offset offset) {
      const as::AccessChain chain = module_.at(offset);
      return !marked.has(chain.result()) && !marked.has(chain.indices()[0]);
    });
  }

  Trace chosen(Trace value, const Trace& condition) {
    if (!condition.marks.empty()) meanings_.choose(value, condition);
    return value;
  }

  [[gnu::always_inline]] void store(const Frame& frame, as::Store write) {
    const Place place = Place::of(traces_[write.pointer()]);
    if (!place.isVariable()) return;
    Trace value = write.is(Op::OpStore) ? traces_.valueOf(write.value()) : traces_.load(write.value());
    if (value.recipe == write.value() && hasNegativeWeight(module_, write.value())) value.marks.add(Mark::Negative);
    if (place.kind == Place::Output && write.is(Op::OpStore)) meanings_.storeOutput(write, value);
    if (frame.isGuarded()) meanings_.choose(value, frame.guard);
    if (place.kind == Place::Depth) return meanings_.writeDepth(value);
    const Trace& old = traces_[place.root];
    if (frame.isInBranch() && !old.marks.empty()) overwritten_.push({place.root, old});
    traces_.store(write.pointer(), value);
  }

  void operate(as::Operation instruction, Operator which) {
    const Words arguments = instruction.arguments();
    Trace result{.recipe = word(instruction.op()) + (word(which) << 16)};
    for (const Id argument : arguments) traces_.absorb(result, argument);
    Trace& defined = traces_[instruction.result()] = result;
    if (result.marks.empty()) return;
    const auto operand = [&](size_t index) { return &traces_[index < arguments.size() ? arguments[index] : 0]; };
    meanings_.operate(defined, instruction, which, {operand(0), operand(1), operand(2)});
  }

  Trace call(const Frame& frame, as::Call call) {
    if (frame.depth < kMaxCallDepth && (entered_.add(call.function()) || budget_ > 0)) {
      const Frame inner{.depth = frame.depth + 1, .isConditional = frame.isInBranch()};
      return run(module_.functionNamed(call.function()), call.arguments(), inner);
    }
    // The budget is used up, so assume that the rest of a huge call tree just passes its arguments on.
    Trace result;
    for (const Id argument : call.arguments())
      result.join(traces_[argument].place != 0 ? traces_.load(argument) : traces_[argument]);
    result.marks = LaneMarks(result.marks.any() | when(result.has(kVarying), Mark::Curved));
    return result;
  }

  /// Returns the offset at which to go on. A store in a branch may not happen, so after its block the variable may also
  /// have its old trace.
  Offset enterBlock(Frame& frame, Instruction label) {
    while (frame.block < frame.branchesUntil && overwritten_.size() > frame.firstOverwritten) {
      const Overwritten old = overwritten_.pop();
      traces_[old.variable].join(old.trace);
    }
    frame.firstOverwritten = overwritten_.size();
    frame.block = label.offset();
    if (frame.loopStart == 0 || frame.block < frame.loopEnd) return label.end();
    budget_ -= frame.block - frame.loopStart;
    frame.loopEnd = frame.block;
    return std::exchange(frame.loopStart, 0);
  }

  void openConstruct(Frame& frame, as::Merge merge) const {
    const Offset end = module_.find(merge.block()).offset();
    frame.branchesUntil = std::max(frame.branchesUntil, end);
    frame.merge = merge.is(Op::OpSelectionMerge) ? end : 0;
    if (merge.is(Op::OpSelectionMerge) || frame.block < frame.loopEnd || end <= merge.offset()) return;
    frame.loopStart = frame.block;
    frame.loopEnd = end;
  }

  void branch(Frame& frame, as::Branch branch) {
    const Trace& condition = traces_[branch.condition()];
    if (frame.merge != 0 && !condition.marks.empty()) {
      frame.guard = condition;
      frame.guardUntil = frame.merge;
    }
    frame.merge = 0;
  }

  Trace phi(const Frame& frame, as::Phi phi) {
    Trace value;
    for (const uint32_t index : llvm::seq(0U, phi.count())) traces_.absorb(value, phi.value(index));
    return frame.block == frame.guardUntil ? chosen(value, frame.guard) : value;
  }

  Trace select(as::Select select) {
    Trace value = traces_.valueOf(select.ifTrue());
    traces_.absorb(value, select.ifFalse());
    return chosen(value, traces_[select.condition()]);
  }

  /// Picking a channel by an index counts as taking a texel apart.
  Trace pickLane(as::Extract pick) {
    Trace value = traces_.valueOf(pick.composite());
    value.marks = LaneMarks(value.marks.any() | when(value.taps != 0, Mark::Split));
    return chosen(value, traces_[pick.dynamicIndex()]);
  }

  /// For instructions that neither move values nor do arithmetic.
  void visitRare(const Frame& frame, as::Operation instruction) {
    Trace value;
    if (instruction.role() == Role::Image) {
      const std::span<const Offset> all = module_.imageInstructions();
      const auto use = static_cast<uint32_t>(std::ranges::lower_bound(all, instruction.offset()) - all.begin());
      value = meanings_.useImage(
          use, [&](Id id) -> const Trace& { return traces_[id]; }, frame.isInBranch());
    } else if (instruction.is(Op::OpControlBarrier)) {
      grid_.branchesAroundBarrier |= frame.isInBranch() || hasLeftEarly_;
    } else if (instruction.role() == Role::Cooperation && instruction.arguments().size() > 1) {
      value = traces_.valueOf(instruction.argument(1));
      if (within(instruction.op(), Op::OpGroupNonUniformQuadBroadcast, Op::OpGroupNonUniformQuadSwap))
        Meanings::readQuad(value);
    }
    if (module_.traits(instruction.op()).resultWord == 2) traces_[instruction.result()] = value;
  }

  void leave(Frame& frame, as::Return exit) {
    hasLeftEarly_ |= frame.block < frame.branchesUntil && exit.is(Op::OpReturn);
    if (exit.is(Op::OpReturnValue)) {
      const Trace value = traces_.valueOf(exit.value());
      frame.result.join(frame.isGuarded() ? chosen(value, frame.guard) : value);
    } else if (frame.depth == 0) {
      for (const Id output : outputs_) meanings_.taps().write(traces_[output]);
    }
  }

  Trace run(Function function, Words arguments, Frame frame) {
    budget_ -= function.end - function.begin;
    frame.firstOverwritten = overwritten_.size();
    for (Offset next = function.begin; next < function.end;) {
      const as::Operation instruction = module_.at(next);
      next = instruction.end();
      const auto define = [&](const Trace& value) { traces_[instruction.result()] = value; };
      switch (instruction.op()) {
        case Op::OpLoad: define(traces_.load(as::Load(instruction).pointer())); break;
        case Op::OpStore:
        case Op::OpCopyMemory: store(frame, instruction); break;
        case Op::OpAccessChain:
        case Op::OpInBoundsAccessChain: define(follow(instruction)); break;
        case Op::OpVariable: declare(instruction); break;
        case Op::OpCompositeExtract: define(traces_.extract(instruction)); break;
        case Op::OpCompositeInsert:
        case Op::OpVectorInsertDynamic: define(traces_.insert(instruction)); break;
        case Op::OpVectorShuffle: define(traces_.shuffle(instruction)); break;
        case Op::OpCompositeConstruct: define(traces_.construct(instruction)); break;
        case Op::OpCopyObject:
        case Op::OpCopyLogical:
        case Op::OpImage:
        case Op::OpSampledImage: define(traces_.copyOf(instruction.argument(0))); break;
        case Op::OpVectorExtractDynamic: define(pickLane(instruction)); break;
        case Op::OpSelect: define(select(instruction)); break;
        case Op::OpPhi: define(phi(frame, instruction)); break;
        case Op::OpFunctionParameter:
          define(arguments.empty() ? Trace() : traces_.copyOf(arguments.front()));
          arguments = arguments.drop_front(!arguments.empty());
          break;
        case Op::OpFunctionCall: define(call(frame, instruction)); break;
        case Op::OpLabel: next = enterBlock(frame, instruction); break;
        case Op::OpSelectionMerge:
        case Op::OpLoopMerge: openConstruct(frame, instruction); break;
        case Op::OpBranchConditional:
        case Op::OpSwitch: branch(frame, instruction); break;
        case Op::OpReturn:
        case Op::OpReturnValue: leave(frame, instruction); break;
        case Op::OpKill:
        case Op::OpTerminateInvocation:
        case Op::OpDemoteToHelperInvocation: meanings_.taps().noteDetail(); break;
        default:
          if (const Operator which = operatorOf(module_, instruction); which != Operator::None) {
            operate(instruction, which);
          } else if (!isCommon(instruction.role())) {
            visitRare(frame, instruction);
          }
      }
    }
    return frame.result;
  }

  const Shader& shader_;
  const Module& module_;
  Grid& grid_;
  Meanings meanings_;
  Traces traces_;
  Vector<Overwritten> overwritten_;
  Vector<Id> outputs_;
  Vector<Offset> pickedDescriptors_;
  Set<Id> entered_;
  bool hasLeftEarly_ = false;
  int64_t budget_;  // how many more words may be visited by entering functions again
};

/// Only a shader that may run at host resolution can meet the finer grid.
bool mayAssume(const Shader& shader, const Images& images) {
  if (shader.stages.has(Stage::Fragment)) return true;
  return shader.stages.has(Stage::Compute) && std::ranges::any_of(images.uses, [](const ImageUse& use) {
           return use.is(ImageAction::Write) && use.isFlat();
         });
}

}  // namespace

Grid findGrid(const Shader& shader, const Images& images) {
  Grid grid(shader.module.pool());
  grid.fates.resize(images.uses.size());
  if (mayAssume(shader, images)) Sweep(shader, images, grid).run();
  return grid;
}

}  // namespace renderscale::passes

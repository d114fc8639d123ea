// Runs through the shader once with traces in place of values. It enters each call, so that a helper is seen with each
// caller's arguments, and goes round each outer loop twice, so that a tap in it meets another. This file moves traces
// through composites, variables and calls; meanings.cpp says what arithmetic does to them.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include "passes/analysis/built_ins.hpp"
#include "passes/analysis/grid/meanings.hpp"

namespace renderscale::passes {
namespace {

using spv::StorageClass;

constexpr int kMaxCallDepth = 32;
constexpr Marks kWithTaps{Mark::Texel, Mark::Compared, Mark::Derivative};

/// What a pointer leads to, packed into Trace::place.
struct Place {
  enum Kind : uint32_t { Resource, Descriptors, Local, Output, Depth, Shared };
  static constexpr uint32_t kWhole = 4;
  static constexpr uint32_t kSomePart = 5;

  uint32_t root : 24;
  uint32_t kind : 4;
  uint32_t lane : 4;  ///< of a vector, or one of the two above

  [[nodiscard]] bool isVariable() const { return kind >= Local; }
};

Place placeOf(const Trace& pointer) { return std::bit_cast<Place>(pointer.place); }
uint32_t pack(Id root, uint32_t kind, uint32_t lane) { return root | kind << 24 | lane << 28; }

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

class Sweep {
public:
  Sweep(const Shader& shader, const Images& images, Grid& grid)
      : shader_(shader),
        module_(shader.module),
        grid_(grid),
        meanings_(shader, images),
        traces_(module_.pool()),
        overwritten_(module_.pool()),
        outputs_(module_.pool()),
        entered_(module_.pool()),
        budget_(4096 + 2 * static_cast<int64_t>(module_.words().size())) {
    std::memset(static_cast<void*>(traces_.extend(module_.idBound())), 0, module_.idBound() * sizeof(Trace));
    for (const Offset offset : module_.globalVariables()) declare(module_.at(offset));
  }

  void run() {
    for (const EntryPoint entry : shader_.entries) {
      const Stage stage = stageOf(entry);
      if ((stage == Stage::Fragment || stage == Stage::Compute) && entered_.add(entry.function()))
        run(module_.functionNamed(entry.function()), {}, {});
    }
    meanings_.report(grid_);
  }

private:
  struct Overwritten {
    Id variable;
    Trace trace;
  };
  /// One run of a function.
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
  };

  /// Constants have no trace but their id. What is no id gets that of 0.
  Trace& at(Word id) { return traces_[id < traces_.size() ? id : 0]; }
  void absorb(Trace& trace, Word id) {
    const Trace& other = at(id);
    if (other.marks.empty()) {
      trace.recipe = combine(trace.recipe, other.recipe != 0 ? other.recipe : id);
    } else {
      trace.join(other);
    }
  }
  Trace valueOf(Word id) {
    Trace trace = at(id);
    if (trace.recipe == 0) trace.recipe = id;
    return trace;
  }

  /// A table of weights with a negative one sharpens.
  void markNegative(Trace& trace, Id constant) const {
    const as::Operation table = module_.find(constant);
    if (!table.is(Op::OpConstantComposite) || !isArray(module_.typeOf(table))) return;
    const auto isNegative = [&](Id weight) {
      return numericConstant(module_, weight, 0) < 0.0 && !module_.find(weight).is(Op::OpConstantComposite);
    };
    if (llvm::any_of(table.arguments().take_front(32), isNegative)) trace.marks.add(Mark::Negative);
  }

  void declare(as::Variable variable) {
    const Id id = variable.result();
    Trace trace{.recipe = id};
    Place::Kind kind = Place::Local;
    switch (variable.storage()) {
      case StorageClass::Input: trace.marks = marksOfInput(shader_, variable); break;
      case StorageClass::Function:
      case StorageClass::Private: markNegative(trace, variable.initializer()); break;
      case StorageClass::Workgroup: kind = Place::Shared; break;
      case StorageClass::Output:
        kind = shader_.decorations.builtIn(id) == BuiltIn::FragDepth ? Place::Depth : Place::Output;
        if (kind == Place::Output) outputs_.push(id);
        break;
      default: kind = isArray(pointeeOf(module_, variable)) ? Place::Descriptors : Place::Resource;
    }
    trace.place = pack(id, kind, Place::kWhole);
    at(id) = trace;
  }

  /// A chain's own marks are those of its indices.
  void follow(as::AccessChain chain) {
    const Trace& base = at(chain.base());
    const Place from = placeOf(base);
    const bool isRoot = from.root == chain.base();
    Trace trace = isRoot ? Trace{.recipe = chain.base()} : base;
    const Words indices = chain.indices();
    for (const Id index : indices) absorb(trace, index);
    if (!trace.marks.empty()) trace.marks = LaneMarks(trace.marks.any() | when(trace.has(kVarying), Mark::Curved));
    if (from.kind == Place::Descriptors && !indices.empty() && at(indices[0]).has(kVarying))
      notePickedDescriptor(chain);

    uint32_t lane = indices.empty() ? from.lane : Place::kSomePart;
    if (from.isVariable() && from.lane == Place::kWhole && indices.size() == 1 &&
        pointeeOf(module_, module_.find(from.root)).is(Op::OpTypeVector)) {
      lane = std::min(integerConstant(module_.find(indices[0])).value_or(lane), lane);
    }
    trace.place = pack(from.root, from.isVariable() ? from.kind : Place::Resource, lane);
    at(chain.result()) = trace;
  }

  void notePickedDescriptor(as::AccessChain chain) {
    // With this capability the shader marks the indices that need not be uniform, and has no use for whole groups.
    if (!knowsNonUniform_) {
      knowsNonUniform_ = true;
      for (const as::Decoration decoration : module_.section(Section::Annotations)) {
        if (decoration.is(Op::OpDecorate) && decoration.kind() == spv::Decoration::NonUniform)
          nonUniform_.add(decoration.target());
      }
    }
    grid_.picksDescriptorByGroup |= !nonUniform_.has(chain.result()) && !nonUniform_.has(chain.indices()[0]);
  }

  /// The lane of a scalar that lies somewhere in a variable, if its last index says.
  [[nodiscard]] std::optional<uint32_t> lastLane(Id pointer) const {
    const as::AccessChain chain = module_.find(pointer);
    if (!chain.is(Op::OpAccessChain) || chain.indices().size() < 2) return std::nullopt;
    if (shapeOf(pointeeOf(module_, chain)).lanes != 1) return std::nullopt;
    return integerConstant(module_.find(chain.indices().back()));
  }

  Trace load(Id pointer) {
    const Trace& address = at(pointer);
    const Place place = placeOf(address);
    Trace value = place.isVariable() ? at(place.root) : address;
    value.place = 0;
    if (!place.isVariable() || place.root == pointer) return value;
    if (place.lane < Place::kWhole) {
      value.marks = LaneMarks(value.marks[place.lane]);
      value.recipe = combine(value.recipe, place.lane);
      return value;
    }
    if (place.lane == Place::kWhole) return value;
    if (const auto lane = value.marks.empty() ? std::nullopt : lastLane(pointer))
      value.marks = LaneMarks(value.marks[*lane]);
    value.recipe = combine(value.recipe, address.recipe);
    if (place.kind == Place::Shared) {
      meanings_.taps().readShared(value, address.recipe);
    } else if (!address.marks.empty()) {
      meanings_.choose(value, address);
    }
    return value;
  }

  void store(const Frame& frame, Id pointer, Trace value) {
    const Place place = placeOf(at(pointer));
    if (!place.isVariable()) return;
    if (frame.block < frame.guardUntil) meanings_.choose(value, frame.guard);
    if (place.kind == Place::Depth) return meanings_.writeDepth(value);
    Trace& variable = at(place.root);
    if (frame.isInBranch() && !variable.marks.empty()) overwritten_.push({place.root, variable});
    value.place = variable.place;
    if (place.lane == Place::kWhole) {
      variable = value;
    } else if (place.lane < Place::kWhole) {
      insertLane(variable, place.lane, value);
    } else {
      if (const auto lane = value.marks.empty() ? std::nullopt : lastLane(pointer)) value.marks.set(~maskOf(*lane), {});
      variable.join(value);
    }
  }

  /// Taps and spots are known for whole values, so they go once no other lane can have them.
  static void insertLane(Trace& vector, uint32_t lane, Trace value) {
    const Marks others = vector.marks.any(~maskOf(lane));
    if (!others.hasAny(kWithTaps)) vector.taps = 0;
    if (others.empty()) vector.spots = 0;
    vector.marks.set(maskOf(lane), {});
    value.marks.set(~maskOf(lane), {});
    vector.join(value);
  }

  Trace extract(as::Extract extract) {
    Trace value = valueOf(extract.composite());
    const Words indices = extract.indices();
    for (const Word index : indices) value.recipe = combine(value.recipe, index);
    if (value.marks.empty() || indices.empty() || shapeOf(module_.typeOf(extract)).lanes != 1) return value;
    const bool isLane = indices.size() > 1 || module_.typeOf(extract.composite()).is(Op::OpTypeVector);
    value.marks = LaneMarks(isLane ? value.marks[indices.back()] : value.marks.any());
    return forgetStale(value);
  }

  static Trace forgetStale(Trace value) {
    if (!value.has(kWithTaps)) value.taps = 0;
    if (value.marks.empty()) value.spots = 0;
    return value;
  }

  Trace insert(as::Insert insert) {
    Trace value = valueOf(insert.composite());
    if (insert.is(Op::OpCompositeInsert) && module_.typeOf(insert).is(Op::OpTypeVector) && !insert.indices().empty()) {
      insertLane(value, insert.indices()[0], valueOf(insert.object()));
    } else {
      absorb(value, insert.object());
    }
    return value;
  }

  Trace shuffle(as::Shuffle shuffle) {
    const Words picks = shuffle.picks().take_front(4);
    const uint32_t count = shader_.lanes.count(module_.typeOf(shuffle.first()));
    Trace value;
    LaneMarks marks;
    if (llvm::any_of(picks, [&](Word pick) { return pick < count; })) absorb(value, shuffle.first());
    if (llvm::any_of(picks, [&](Word pick) { return pick >= count; })) absorb(value, shuffle.second());
    for (uint32_t lane = 0; const Word pick : picks) {
      const Marks picked = pick < count ? at(shuffle.first()).marks[pick] : at(shuffle.second()).marks[pick - count];
      marks.set(kAllLanes << lane++ * 16, LaneMarks(picked));
      value.recipe += pick << lane * 3;
    }
    value.marks = marks;
    return forgetStale(value);
  }

  Trace construct(as::Operation composite) {
    Trace value;
    for (const Id piece : composite.arguments()) absorb(value, piece);
    if (value.marks.empty() || !module_.typeOf(composite).is(Op::OpTypeVector)) return value;
    uint32_t lane = 0;
    for (const Id piece : composite.arguments().take_front(4)) {
      for (const uint32_t from : llvm::seq(0U, shader_.lanes.count(module_.typeOf(piece)))) {
        if (lane < 4) value.marks.set(kAllLanes << lane++ * 16, LaneMarks(at(piece).marks[from]));
      }
    }
    return value;
  }

  Trace choose(Trace value, const Trace& condition) {
    if (!condition.marks.empty()) meanings_.choose(value, condition);
    return value;
  }

  Trace operate(as::Operation instruction, Operator which) {
    const Words arguments = instruction.arguments();
    Trace result{.recipe = word(instruction.op()) + (word(which) << 16)};
    for (const Id argument : arguments) absorb(result, argument);
    if (result.marks.empty()) return result;
    const auto operand = [&](size_t index) { return &at(index < arguments.size() ? arguments[index] : 0); };
    meanings_.operate(result, instruction, which, {operand(0), operand(1), operand(2)});
    return result;
  }

  Trace call(const Frame& frame, as::Call call) {
    if (frame.depth < kMaxCallDepth && (entered_.add(call.function()) || budget_ > 0)) {
      const Frame inner{.depth = frame.depth + 1, .isConditional = frame.isInBranch()};
      return run(module_.functionNamed(call.function()), call.arguments(), inner);
    }
    // The work is bounded, so the rest of a huge call tree only passes its arguments on.
    Trace result;
    for (const Id argument : call.arguments()) result.join(at(argument).place != 0 ? load(argument) : at(argument));
    result.marks = LaneMarks(result.marks.any() | when(result.has(kVarying), Mark::Curved));
    return result;
  }

  /// A store in a branch may not happen, so past its block the variable may have its old value too.
  void enterBlock(Frame& frame, Offset label) {
    while (frame.block < frame.branchesUntil && overwritten_.size() > frame.firstOverwritten) {
      const Overwritten old = overwritten_.pop();
      at(old.variable).join(old.trace);
    }
    frame.firstOverwritten = overwritten_.size();
    frame.block = label;
  }

  void openConstruct(Frame& frame, as::Merge merge) {
    const Offset end = module_.find(merge.block()).offset();
    frame.branchesUntil = std::max(frame.branchesUntil, end);
    frame.merge = merge.is(Op::OpSelectionMerge) ? end : 0;
    if (merge.is(Op::OpSelectionMerge) || frame.block < frame.loopEnd || end <= merge.offset()) return;
    frame.loopStart = frame.block;
    frame.loopEnd = end;
  }

  void branch(Frame& frame, as::Branch branch) {
    const Trace& condition = at(branch.condition());
    if (frame.merge != 0 && !condition.marks.empty()) {
      frame.guard = condition;
      frame.guardUntil = frame.merge;
    }
    frame.merge = 0;
  }

  Trace phi(const Frame& frame, as::Phi phi) {
    Trace value;
    for (const uint32_t index : llvm::seq(0U, phi.count())) absorb(value, phi.value(index));
    return frame.block == frame.guardUntil ? choose(value, frame.guard) : value;
  }

  Trace useImage(const Frame& frame, Instruction instruction) {
    const llvm::ArrayRef<Offset> all = module_.imageInstructions();
    const auto use = static_cast<uint32_t>(llvm::lower_bound(all, instruction.offset()) - all.begin());
    return meanings_.useImage(
        use, [&](Id id) -> const Trace& { return at(id); }, frame.isInBranch());
  }

  /// For what is neither a move nor arithmetic.
  void visitRare(const Frame& frame, as::Operation instruction) {
    const Role role = instruction.role();
    Trace value;
    if (role == Role::Image) {
      value = useImage(frame, instruction);
    } else if (instruction.is(Op::OpControlBarrier)) {
      grid_.branchesAroundBarrier |= frame.isInBranch() || hasLeftEarly_;
    } else if (role == Role::Cooperation && instruction.arguments().size() > 1) {
      value = valueOf(instruction.argument(1));
      if (within(instruction.op(), Op::OpGroupNonUniformQuadBroadcast, Op::OpGroupNonUniformQuadSwap))
        Meanings::readQuad(value);
    }
    if (module_.traits(instruction.op()).resultWord == 2) at(instruction.result()) = value;
  }

  void leave(const Frame& frame) {
    hasLeftEarly_ |= frame.block < frame.branchesUntil;
    if (frame.depth > 0) return;
    for (const Id output : outputs_) meanings_.taps().write(at(output));
  }

  Trace run(Function function, Words arguments, Frame frame) {
    budget_ -= function.end - function.begin;
    frame.firstOverwritten = overwritten_.size();
    for (Offset next = function.begin; next < function.end;) {
      const as::Operation instruction = module_.at(next);
      next = instruction.end();
      const auto define = [&](const Trace& value) { at(instruction.result()) = value; };
      switch (instruction.op()) {
        case Op::OpLoad: define(load(as::Load(instruction).pointer())); break;
        case Op::OpStore: {
          const as::Store write(instruction);
          Trace value = valueOf(write.value());
          if (value.marks.empty()) {
            if (value.recipe == write.value()) markNegative(value, write.value());
          } else if (placeOf(at(write.pointer())).kind == Place::Output) {
            meanings_.storeOutput(write, value);
          }
          store(frame, write.pointer(), value);
          break;
        }
        case Op::OpCopyMemory:
          store(frame, as::Store(instruction).pointer(), load(as::Store(instruction).value()));
          break;
        case Op::OpAccessChain:
        case Op::OpInBoundsAccessChain: follow(instruction); break;
        case Op::OpVariable: declare(instruction); break;
        case Op::OpCompositeExtract: define(extract(instruction)); break;
        case Op::OpCompositeInsert:
        case Op::OpVectorInsertDynamic: define(insert(instruction)); break;
        case Op::OpVectorShuffle: define(shuffle(instruction)); break;
        case Op::OpCompositeConstruct: define(construct(instruction)); break;
        case Op::OpCopyObject:
        case Op::OpCopyLogical:
        case Op::OpImage:
        case Op::OpSampledImage: define(pass(instruction.argument(0))); break;
        case Op::OpVectorExtractDynamic: {
          const as::Extract pick(instruction);
          Trace value = valueOf(pick.composite());
          value.marks = LaneMarks(value.marks.any() | when(value.taps != 0, Mark::Split));
          define(choose(value, at(pick.dynamicIndex())));
          break;
        }
        case Op::OpSelect: {
          const as::Select select(instruction);
          Trace value = valueOf(select.ifTrue());
          absorb(value, select.ifFalse());
          define(choose(value, at(select.condition())));
          break;
        }
        case Op::OpPhi: define(phi(frame, instruction)); break;
        case Op::OpFunctionParameter:
          define(arguments.empty() ? Trace() : pass(arguments.front()));
          arguments = arguments.drop_front(!arguments.empty());
          break;
        case Op::OpFunctionCall: define(call(frame, instruction)); break;
        case Op::OpLabel:
          enterBlock(frame, instruction.offset());
          if (frame.loopStart == 0 || instruction.offset() < frame.loopEnd) break;
          budget_ -= instruction.offset() - frame.loopStart;
          frame.loopEnd = instruction.offset();
          next = std::exchange(frame.loopStart, 0);
          break;
        case Op::OpSelectionMerge:
        case Op::OpLoopMerge: openConstruct(frame, instruction); break;
        case Op::OpBranchConditional:
        case Op::OpSwitch: branch(frame, instruction); break;
        case Op::OpReturnValue: {
          const Trace value = valueOf(as::Return(instruction).value());
          frame.result.join(frame.block < frame.guardUntil ? choose(value, frame.guard) : value);
          break;
        }
        case Op::OpReturn: leave(frame); break;
        case Op::OpKill:
        case Op::OpTerminateInvocation:
        case Op::OpDemoteToHelperInvocation: meanings_.taps().noteDetail(); break;
        default:
          if (const Operator which = operatorOf(module_, instruction); which != Operator::None) {
            define(operate(instruction, which));
          } else if (!isCommon(instruction.role())) {
            visitRare(frame, instruction);
          }
      }
    }
    return frame.result;
  }

  /// A copy of a value or a pointer. A variable's own trace is its content, which a pointer to it must not carry.
  Trace pass(Id id) {
    const Trace& from = at(id);
    return placeOf(from).root == id && from.place != 0 ? Trace{.recipe = id, .place = from.place} : valueOf(id);
  }

  const Shader& shader_;
  const Module& module_;
  Grid& grid_;
  Meanings meanings_;
  Vector<Trace> traces_;  // for each id; of a variable, what it holds
  Vector<Overwritten> overwritten_;
  Vector<Id> outputs_;
  Set<Id> entered_;
  Set<Id> nonUniform_{module_.pool()};
  bool knowsNonUniform_ = false;
  bool hasLeftEarly_ = false;
  int64_t budget_;  // in words
};

/// Without any of these there is nothing to assume.
bool mayAssume(const Shader& shader, const Images& images) {
  if (shader.stages.has(Stage::Fragment)) return true;
  return shader.stages.has(Stage::Compute) &&
         llvm::any_of(images.uses, [](const ImageUse& use) { return use.is(ImageAction::Write) && use.isFlat(); });
}

}  // namespace

Grid findGrid(const Shader& shader, const Images& images) {
  Grid grid(shader.module.pool());
  grid.fates.resize(images.uses.size());
  if (mayAssume(shader, images)) Sweep(shader, images, grid).run();
  return grid;
}

}  // namespace renderscale::passes

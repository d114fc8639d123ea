// Holds the trace of each id, and moves traces through composites, pointers and variables.
#pragma once

#include <algorithm>

#include <llvm/ADT/Sequence.h>

#include "passes/analysis/grid/meanings.hpp"

namespace renderscale::passes {

/// What a pointer leads to. It is kept in Trace::place.
struct Place {
  enum Kind : uint8_t { Resource, Descriptors, Local, Output, Depth, Shared };
  static constexpr uint32_t kWhole = 4;
  static constexpr uint32_t kSomePart = 5;

  Id root;
  Kind kind;
  uint32_t lane;  ///< a lane of a vector, or kWhole or kSomePart

  static Place of(const Trace& pointer) {
    return {pointer.place & kMaxIdBound, static_cast<Kind>(pointer.place >> 24 & 0xF), pointer.place >> 28};
  }
  [[nodiscard]] uint32_t packed() const { return (root & kMaxIdBound) | uint32_t{kind} << 24 | lane << 28; }
  [[nodiscard]] bool isVariable() const { return kind != Resource && kind != Descriptors; }
};

/// Everything here is inline, because the sweep spends most of its time in it.
class Traces {
public:
  Traces(const Shader& shader, Meanings& meanings)
      : shader_(shader), module_(shader.module), meanings_(meanings), traces_(module_.pool()) {
    std::memset(static_cast<void*>(traces_.extend(module_.idBound())), 0, module_.idBound() * sizeof(Trace));
  }

  /// The trace of an id. For a variable it describes the content. A constant's trace is empty, and a word that is not
  /// an id gets the trace of id 0.
  Trace& operator[](Word id) { return traces_[id < traces_.size() ? id : 0]; }

  /// Adds `id` to the things that the value with this trace is made of.
  void absorb(Trace& trace, Word id) {
    const Trace& other = (*this)[id];
    if (other.marks.empty()) {
      trace.recipe = combine(trace.recipe, other.recipe != 0 ? other.recipe : id);
    } else {
      trace.join(other);
    }
  }

  Trace valueOf(Word id) {
    Trace trace = (*this)[id];
    if (trace.recipe == 0) trace.recipe = id;
    return trace;
  }

  /// The trace of a copy of a value or a pointer. A copied pointer to a variable must not carry the variable's content.
  Trace copyOf(Id id) {
    const Trace& from = (*this)[id];
    return from.place != 0 && Place::of(from).root == id ? Trace{.recipe = id, .place = from.place} : valueOf(id);
  }

  /// The marks of an access chain are those of its indices.
  Trace follow(as::AccessChain chain) {
    Trace trace = copyOf(chain.base());
    Place place = Place::of(trace);
    const Words indices = chain.indices();
    for (const Id index : indices) absorb(trace, index);
    if (!trace.marks.empty()) trace.marks = LaneMarks(trace.marks.any() | when(trace.has(kVarying), Mark::Curved));
    if (!place.isVariable()) {
      place.kind = Place::Resource;
    } else if (!indices.empty()) {
      const bool isLane = place.lane == Place::kWhole && indices.size() == 1 &&
                          pointeeOf(module_, module_.find(place.root)).is(Op::OpTypeVector);
      const uint32_t lane = isLane ? integerConstant(module_.find(indices[0])).value_or(~0U) : ~0U;
      place.lane = lane < Place::kWhole ? lane : Place::kSomePart;
    }
    trace.place = place.packed();
    return trace;
  }

  [[gnu::always_inline]] Trace load(Id pointer) {
    const Trace& address = (*this)[pointer];
    const Place place = Place::of(address);
    Trace value = place.isVariable() ? (*this)[place.root] : address;
    value.place = 0;
    if (!place.isVariable() || place.lane == Place::kWhole) return value;
    if (place.lane < Place::kWhole) {
      value.marks = LaneMarks(value.marks[place.lane]);
      value.recipe = combine(value.recipe, place.lane);
      return forgetStale(value);
    }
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

  /// For a pointer into a variable. All elements of an array share one trace.
  void store(Id pointer, Trace value) {
    const Place place = Place::of((*this)[pointer]);
    Trace& variable = (*this)[place.root];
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

  Trace extract(as::Extract extract) {
    Trace value = valueOf(extract.composite());
    const Words indices = extract.indices();
    for (const Word index : indices) value.recipe = combine(value.recipe, index);
    if (value.marks.empty() || indices.empty()) return value;
    if (module_.typeOf(extract.composite()).is(Op::OpTypeVector)) {
      value.marks = LaneMarks(value.marks[indices[0]]);
    } else if (shapeOf(module_.typeOf(extract)).lanes == 1) {
      value.marks = LaneMarks(indices.size() > 1 ? value.marks[indices.back()] : value.marks.any());
    }
    return forgetStale(value);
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
    if (std::ranges::any_of(picks, [&](Word pick) { return pick < count; })) absorb(value, shuffle.first());
    if (std::ranges::any_of(picks, [&](Word pick) { return pick >= count; })) absorb(value, shuffle.second());
    for (uint32_t lane = 0; const Word pick : picks) {
      const Id from = pick < count ? shuffle.first() : shuffle.second();
      marks.set(kAllLanes << lane++ * 16, LaneMarks((*this)[from].marks[pick < count ? pick : pick - count]));
      value.recipe += pick << lane * 3;
    }
    value.marks = marks;
    return forgetStale(value);
  }

  Trace construct(as::Operation composite) {
    Trace value;
    const Words pieces = composite.arguments();
    for (const Id piece : pieces) absorb(value, piece);
    if (value.marks.empty()) return value;
    const Instruction type = module_.typeOf(composite);
    if (!type.is(Op::OpTypeVector)) return value;
    const bool areScalars = pieces.size() == as::SequenceType(type).count();
    uint32_t lane = 0;
    for (const Id piece : pieces.take_front(4)) {
      for (const uint32_t from : llvm::seq(0U, areScalars ? 1 : shader_.lanes.count(module_.typeOf(piece)))) {
        if (lane < 4) value.marks.set(kAllLanes << lane++ * 16, LaneMarks((*this)[piece].marks[from]));
      }
    }
    return value;
  }

private:
  static constexpr Marks kWithTaps{Mark::Texel, Mark::Compared, Mark::Derivative};

  /// The lane of a scalar that lies somewhere inside a variable, if its last index is a constant.
  [[nodiscard]] std::optional<uint32_t> lastLane(Id pointer) const {
    const as::AccessChain chain = module_.find(pointer);
    if (!chain.is(Op::OpAccessChain) || chain.indices().size() < 2) return std::nullopt;
    if (shapeOf(pointeeOf(module_, chain)).lanes != 1) return std::nullopt;
    return integerConstant(module_.find(chain.indices().back()));
  }

  /// Taps and spots are recorded for a whole value, and not for each lane. So drop them once no remaining lane can have
  /// any.
  static Trace forgetStale(Trace value) {
    if (!value.has(kWithTaps)) value.taps = 0;
    if (value.marks.empty()) value.spots = 0;
    return value;
  }

  static void insertLane(Trace& vector, uint32_t lane, Trace value) {
    vector.marks.set(maskOf(lane), {});
    vector = forgetStale(vector);
    value.marks.set(~maskOf(lane), {});
    vector.join(value);
  }

  const Shader& shader_;
  const Module& module_;
  Meanings& meanings_;
  Vector<Trace> traces_;
};

}  // namespace renderscale::passes

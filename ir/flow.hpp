// Where values come from, lane by lane. The graph grows backwards from the lanes that a pass asks about, through all
// that only moves values: composites, selects, phis, local variables and calls. The pass says what the other
// instructions depend on.
#pragma once

#include "ir/editor.hpp"
#include "ir/writes.hpp"

namespace renderscale::ir {

using Lane = Part;
using NodeId = uint32_t;

// clang-format off
#define RENDERSCALE_FORMS(X) \
  X(Undefined) /* no value in particular */ \
  X(Constant)  /* any constant */ \
  X(Unknown)   /* could be anything */ \
  X(Operation) /* the lane `value`, with the inputs that the pass gave */ \
  X(Copy)      /* its one input */ \
  X(Phi)       /* an input for each operand of the phi that defines `value` */ \
  X(Cell)      /* a lane of a variable, parameter or function result; each input is written to it somewhere */ \
  X(Read)      /* what its input, a Cell, holds at this point */ \
  X(Select)    /* the first input if the boolean lane `value` is true, else the second */ \
  X(Pick)      /* the first input if the integer `value.id` equals `value.index`, else the second */
// clang-format on

#define RENDERSCALE_FORM(form) form,
enum class Form : uint16_t { RENDERSCALE_FORMS(RENDERSCALE_FORM) };
#undef RENDERSCALE_FORM

/// Whether a node is any one of its inputs, and computes nothing.
constexpr bool isJoin(Form form) {
  return Flags{Form::Copy, Form::Phi, Form::Cell, Form::Read, Form::Select, Form::Pick}.has(form);
}

struct Node {
  Lane value{};
  Point point{};  ///< the earliest at which the value and all that it needs exist
  uint32_t firstInput = 0;
  uint32_t inputCount = 0;
  uint32_t firstUse = 0;
  Form form = Form::Operation;
  uint16_t step = 0;  ///< for the pass to say what an Operation does
};

struct Edge {
  NodeId from = 0;
  Point point{};  ///< where a Cell is written
  NodeId to = 0;
  uint32_t nextUse = 0;
};

class Flow {
public:
  static constexpr NodeId kUndefined = 0;
  static constexpr NodeId kConstant = 1;
  static constexpr NodeId kUnknown = 2;

  /// All graphs share these three.
  static constexpr bool isLeaf(NodeId node) { return node <= kUnknown; }

  Flow(const Module& module, Lanes& lanes, Writes& writes);

  /// The node for a lane of one of `user`'s operands, each time that it runs. Passes start the graph with this.
  NodeId ask(Instruction user, Lane operand) {
    needEveryRunOf(user);
    return trace(user, operand);
  }
  /// The same for an instruction that is in the graph, as often as it matters there.
  NodeId trace(Instruction user, Lane operand);
  /// The same if it has been traced, and otherwise kUnknown.
  [[nodiscard]] NodeId traced(Instruction user, Lane operand) const;

  /// The lane of a constant that an operand is certain to be, or none with id 0.
  [[nodiscard]] Lane constantBehind(Instruction user, Lane operand) const { return sourceOf(user, operand).constant; }

  /// Follows all traced lanes to their sources. `describe` gets each Operation, and may call define() on it. It also
  /// gets each OpSelect first, which stays a Select unless it is defined.
  void complete(llvm::function_ref<void(NodeId)> describe);
  void define(NodeId operation, uint8_t step, llvm::ArrayRef<NodeId> inputs);
  /// An Operation for an intermediate result inside another.
  NodeId addStep(NodeId operation, uint8_t step, llvm::ArrayRef<NodeId> inputs);

  [[nodiscard]] const Module& module() const { return module_; }
  [[nodiscard]] Lanes& lanes() const { return lanes_; }
  [[nodiscard]] uint32_t size() const { return nodes_.size(); }
  const Node& operator[](NodeId node) const { return nodes_[node]; }
  [[nodiscard]] std::span<const Edge> inputs(NodeId node) const {
    return {edges_.begin() + nodes_[node].firstInput, nodes_[node].inputCount};
  }
  [[nodiscard]] NodeId input(NodeId node, size_t index) const { return inputs(node)[index].from; }
  /// The argument with which a parameter's cell is written by one call.
  [[nodiscard]] static bool isArgumentOf(const Edge& edge, Instruction call) {
    return edge.point == Point::before(call);
  }
  /// The node behind any that have only one source.
  [[nodiscard]] NodeId origin(NodeId node) const;

  /// Spreads sets of facts from inputs to users until nothing changes. `factsOf(node, table)` gives those of
  /// Undefined, Constant, Unknown and Operation nodes; any other has the union of its inputs'.
  template <class Facts, class FactsOf>
  Vector<Facts> forward(FactsOf factsOf) const {
    Vector<Facts> facts(module_.pool(), size());
    for (NodeId leaf = 0; isLeaf(leaf); ++leaf) facts[leaf] = factsOf(leaf, facts);
    // Sources come before their users, as far as the order of discovery tells.
    spread(true, [&](NodeId node, auto revisit) {
      if (!isLeaf(node) && !isJoin(nodes_[node].form) && !absorb(facts[node], factsOf(node, facts))) return;
      for (uint32_t use = nodes_[node].firstUse; use != 0; use = edges_[use - 1].nextUse) {
        const NodeId user = edges_[use - 1].to;
        if (nodes_[user].form == Form::Operation || absorb(facts[user], facts[node])) revisit(user);
      }
    });
    return facts;
  }

  /// Spreads sets of facts from users to inputs.
  template <class Facts>
  Vector<Facts> backward(Vector<Facts> table) const {
    spread(false, [&](NodeId node, auto revisit) {
      for (const Edge& edge : inputs(node)) {
        if (absorb(table[edge.from], table[node])) revisit(edge.from);
      }
    });
    return table;
  }

private:
  /// One lane of the memory behind a pointer, as an instruction sees it at a point.
  struct Site {
    Instruction instruction;
    Point point;
    Id pointer;
  };

  template <class Facts>
  static bool absorb(Facts& facts, Facts more) {
    const Facts before = std::exchange(facts, facts | more);
    return !(facts == before);
  }

  /// Visits each node, the shared leaves first, and again those that a visit asks for.
  template <class Visit>
  void spread(bool newestFirst, Visit visit) const {
    Vector<bool> isDone(module_.pool(), size());
    Vector<NodeId> again(module_.pool());
    const auto run = [&](NodeId node) {
      isDone[node] = true;
      visit(node, [&](NodeId other) {
        if (std::exchange(isDone[other], false)) again.push(other);
      });
    };
    for (NodeId i = 0; i < size(); ++i) run(newestFirst && !isLeaf(i) ? size() + kUnknown - i : i);
    while (!again.empty()) run(again.pop());
  }

  /// Where a lane leads through instructions that need no node: a lane that does, or one of the shared leaves.
  struct Source {
    Lane lane;
    NodeId leaf = kUnknown;
    Lane constant{};
  };
  [[nodiscard]] Source sourceOf(Instruction user, Lane operand) const;
  [[nodiscard]] std::optional<Source> movedFrom(Instruction instruction, uint32_t lane) const;

  NodeId add(Form form, Lane value, Point point, llvm::ArrayRef<NodeId> inputs = {});
  NodeId& nodeFor(Form form, Lane lane) const;
  NodeId pending(Form form, Lane value, Point point);
  void connect(NodeId node, Form form, llvm::ArrayRef<NodeId> inputs);
  void link(NodeId from, NodeId to, Point point = {});
  [[nodiscard]] bool spend(uint32_t work);
  void expand(NodeId node, llvm::function_ref<void(NodeId)> describe);
  NodeId pick(Id index, uint32_t length, Point point, llvm::function_ref<NodeId(uint32_t)> element);

  // In flow_memory.cpp.
  NodeId cell(Id owner, uint32_t lane);
  NodeId read(const Site& site, uint32_t lane);
  void expandCell(NodeId node);
  void addWrite(NodeId node, Instruction write, uint32_t pointerWord);

  // In flow_calls.cpp. A parameter's cell is open until the graph is complete, since more calls may come to matter.
  struct Parameter {
    NodeId cell;
    uint32_t argumentWord;
    uint32_t previous;  ///< of the same function, counted from 1
    bool byPointer;
  };
  void needCall(as::Call call);
  void needEveryRunOf(Instruction instruction);
  void openParameter(NodeId cell, Instruction parameter);
  void addArgument(Parameter parameter, Instruction call);
  void addSource(NodeId cell, Edge source);
  void closeParameters();

  const Module& module_;
  Lanes& lanes_;
  Writes& writes_;
  Vector<Node> nodes_;
  Vector<Edge> edges_;
  Vector<NodeId> pending_;
  Vector<Edge> sources_;  // of the node being expanded
  Vector<Parameter> parameters_;
  Vector<Edge> arguments_;             // of open cells, as lists from Node::firstInput through Edge::nextUse
  Set<Id> needed_;                     // calls, and the functions whose calls all are
  Map<Id, uint32_t> lastParameterOf_;  // a function, counted from 1
  Function lastNeeded_;
  // The node of each lane, or 0. Looking one up makes its place.
  mutable Vector<uint32_t> blockOfId_;
  mutable Vector<NodeId> blocks_;
  mutable Map<Lane, NodeId> otherLanes_;
  int64_t budget_;
};

}  // namespace renderscale::ir

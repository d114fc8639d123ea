// A graph of where values come from. It works lane by lane, where a lane is one scalar or image inside a value.
//
// A pass asks about a few lanes, such as the x and y of a fetch's coordinate, and the graph grows backwards from those.
// Flow itself follows everything that only moves values: composites, selects, phis, local variables and calls. For any
// other instruction it asks the pass what the result depends on.
//
// For example, after `int x = a; if (c) x = b + 1;`, a load of x is a Read of a Cell. The Cell has two inputs, one for
// each store: a, and an Operation whose inputs are b and a Constant.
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

/// Whether a node just passes on one of its inputs, and computes nothing.
constexpr bool isJoin(Form form) {
  return Flags{Form::Copy, Form::Phi, Form::Cell, Form::Read, Form::Select, Form::Pick}.has(form);
}

struct Node {
  Lane value{};
  Point point{};  ///< the earliest place in the code at which the value and everything that it needs exist
  uint32_t firstInput = 0;
  uint32_t inputCount = 0;
  uint32_t firstUse = 0;
  Form form = Form::Operation;
  uint16_t step = 0;  ///< the pass's own number for what an Operation does
};

struct Edge {
  NodeId from = 0;
  Point point{};  ///< for an input of a Cell, the place of that write
  NodeId to = 0;
  uint32_t nextUse = 0;
};

class Flow {
public:
  static constexpr NodeId kUndefined = 0;
  static constexpr NodeId kConstant = 1;
  static constexpr NodeId kUnknown = 2;

  /// The three leaves above exist in every graph.
  static constexpr bool isLeaf(NodeId node) { return node <= kUnknown; }

  Flow(const Module& module, Lanes& lanes, Writes& writes);

  /// Returns the node for a lane of one of `user`'s operands, covering every call that can reach `user`. Passes start
  /// the graph with this.
  NodeId ask(Instruction user, Lane operand) {
    needEveryRunOf(user);
    return trace(user, operand);
  }
  /// The same for an instruction that is already in the graph. It covers only the calls that the graph depends on.
  NodeId trace(Instruction user, Lane operand);
  /// Returns that node if it has been traced already, and otherwise kUnknown.
  [[nodiscard]] NodeId traced(Instruction user, Lane operand) const;

  /// If an operand is certain to be a constant, returns that constant's lane. Otherwise the result has the id 0.
  [[nodiscard]] Lane constantBehind(Instruction user, Lane operand) const { return sourceOf(user, operand).constant; }

  /// Follows all traced lanes back to their sources. It calls `describe` for each Operation, which may call define() on
  /// it. It also offers each OpSelect, which stays a Select unless `describe` defines it.
  void complete(llvm::function_ref<void(NodeId)> describe);
  void define(NodeId operation, uint8_t step, llvm::ArrayRef<NodeId> inputs);
  /// Adds an Operation for an intermediate result of another, such as the product in a fused multiply-add.
  NodeId addStep(NodeId operation, uint8_t step, llvm::ArrayRef<NodeId> inputs);

  [[nodiscard]] const Module& module() const { return module_; }
  [[nodiscard]] Lanes& lanes() const { return lanes_; }
  [[nodiscard]] uint32_t size() const { return nodes_.size(); }
  const Node& operator[](NodeId node) const { return nodes_[node]; }
  [[nodiscard]] std::span<const Edge> inputs(NodeId node) const {
    return {edges_.begin() + nodes_[node].firstInput, nodes_[node].inputCount};
  }
  [[nodiscard]] NodeId input(NodeId node, size_t index) const { return inputs(node)[index].from; }
  /// Whether this input of a parameter's cell is the argument of this call.
  [[nodiscard]] static bool isArgumentOf(const Edge& edge, Instruction call) {
    return edge.point == Point::before(call);
  }
  /// Follows nodes that only pass on their single input, and returns the first that does more.
  [[nodiscard]] NodeId origin(NodeId node) const;

  /// Spreads sets of facts from inputs to users until nothing changes. `factsOf(node, table)` gives the facts of an
  /// Undefined, Constant, Unknown or Operation node. Any other node gets the union of its inputs' facts.
  template <class Facts, class FactsOf>
  Vector<Facts> forward(FactsOf factsOf) const {
    Vector<Facts> facts(module_.pool(), size());
    for (NodeId leaf = 0; isLeaf(leaf); ++leaf) facts[leaf] = factsOf(leaf, facts);
    // The graph was built backwards, so visiting the newest nodes first mostly puts sources before their users.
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

  /// Visits each node once, the leaves first, and then again any node that a visit asks for.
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

  /// Where a lane ends up after following the instructions that need no node: at a lane that needs one, or at a leaf.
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

  // These are in flow_calls.cpp. A parameter's cell stays open until the graph is complete, since more calls may turn
  // out to matter.
  struct Parameter {
    NodeId cell;
    uint32_t argumentWord;
    uint32_t previous;  ///< the previous parameter of the same function, counted from 1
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
  Vector<Edge> arguments_;             // the inputs of open cells, as lists from Node::firstInput through Edge::nextUse
  Set<Id> needed_;                     // the calls that matter, and the functions of which every call matters
  Map<Id, uint32_t> lastParameterOf_;  // for each function, its latest entry in parameters_, counted from 1
  Function lastNeeded_;
  // The node of each lane, or 0. Looking a lane up creates its entry.
  mutable Vector<uint32_t> blockOfId_;
  mutable Vector<NodeId> blocks_;
  mutable Map<Lane, NodeId> otherLanes_;
  int64_t budget_;
};

}  // namespace renderscale::ir

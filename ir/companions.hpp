// A companion is an extra value that travels beside one of the module's own, such as the phase of a coordinate. This
// class writes the code that carries companions along the flow graph.
//
// A phi gets a second phi for its companion, and a variable gets a second "shadow" variable. A parameter or a result
// gets a Private variable, which is enough because shaders don't recurse. Drivers promote the shadows to registers.
#pragma once

#include "ir/builder.hpp"
#include "ir/flow.hpp"

namespace renderscale::ir {

/// A subclass defines one or more fields, each a scalar that a lane can carry, and says how operations change them.
/// Code is written only for the companions that are asked for, and for those that they depend on.
class Companions {
public:
  using Field = uint32_t;
  static constexpr Field kMaxFields = 8;

  Companions(const Flow& flow, Builder& builder);
  Companions(const Companions&) = delete;
  Companions& operator=(const Companions&) = delete;

  /// Returns a node's companion, for use at the cursor. It may return an id whose definition finish() will write.
  Value of(NodeId node, Field field);
  /// Writes what of() has put off: phis, and stores to shadow variables.
  void finish();

protected:
  ~Companions() = default;

  struct Description {
    std::string_view name;
    Shape shape;
    double ofConstants;
  };
  [[nodiscard]] virtual Description describe(Field field) const = 0;
  /// Returns the companion if it is known without following the node's inputs, as it must be for Undefined, Constant
  /// and Unknown nodes. It must write no code at the cursor.
  virtual Value shortcut(NodeId node, Field field) = 0;
  /// Writes the code for an Operation's companion, right after that operation.
  virtual Value compute(NodeId operation, Field field) = 0;

  [[nodiscard]] const Flow& flow() const { return flow_; }
  [[nodiscard]] Builder& builder() const { return builder_; }
  Value ofConstants(Field field) {
    Value& known = ofConstants_[field];
    if (!known) known = builder_.constant(describe(field).shape, describe(field).ofConstants);
    return known;
  }

private:
  struct Promise {
    NodeId node;
    Field field;
    Id id;
  };

  /// The id of a node's companion, or of a cell's shadow variable. It is 0 until that is made.
  Id& made(NodeId node, Field field);
  Value make(NodeId node, Field field);
  Id promise(NodeId node, Field field, Id id);
  Variable shadowOf(NodeId cell, Field field);
  void keep(const Promise& promised);

  const Flow& flow_;
  Builder& builder_;
  Vector<Id> made_;
  std::array<uint32_t, kMaxFields> endOfField_{};  // in made_, once the field is in use
  std::array<Value, kMaxFields> ofConstants_{};
  Vector<Promise> promises_;
  int depth_ = 0;
};

}  // namespace renderscale::ir

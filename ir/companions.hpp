// Carries extra values alongside a module's own. A phi gets a phi, a variable a shadow variable, and a parameter or
// result a Private one, which is enough because shaders don't recurse. Drivers promote the shadows to registers.
#pragma once

#include "ir/builder.hpp"
#include "ir/flow.hpp"

namespace renderscale::ir {

/// A subclass has one or more *fields*, each a scalar that a lane can carry, and says how operations change them.
/// Code is written only for what is asked for, and for what that needs.
class Companions {
public:
  using Field = uint32_t;
  static constexpr Field kMaxFields = 8;

  Companions(const Flow& flow, Builder& builder);
  Companions(const Companions&) = delete;
  Companions& operator=(const Companions&) = delete;

  /// A node's companion, for use at the cursor.
  Value of(NodeId node, Field field);
  /// Writes the phis and the stores to shadows that of() has promised.
  void finish();

protected:
  ~Companions() = default;

  struct Description {
    std::string_view name;
    Shape shape;
    double ofConstants;
  };
  [[nodiscard]] virtual Description describe(Field field) const = 0;
  /// The companion if it needs no tracing, as for all Undefined, Constant and Unknown nodes. Writes no code at the
  /// cursor.
  virtual Value shortcut(NodeId node, Field field) = 0;
  /// Writes the companion of an Operation, right after it.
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

  /// The id of a companion, or of a cell's shadow; 0 until it is made.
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

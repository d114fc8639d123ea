// Makes types, constants, variables and functions, reusing those that exist.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "ir/editor.hpp"
#include "ir/types.hpp"

namespace renderscale::ir {

inline constexpr Shape kBool{Scalar::Bool, 1};
inline constexpr Shape kInt{Scalar::Int, 1};
inline constexpr Shape kIVec2{Scalar::Int, 2};
inline constexpr Shape kIVec4{Scalar::Int, 4};
inline constexpr Shape kUInt{Scalar::UInt, 1};
inline constexpr Shape kUVec3{Scalar::UInt, 3};
inline constexpr Shape kFloat{Scalar::Float, 1};
inline constexpr Shape kVec2{Scalar::Float, 2};
inline constexpr Shape kVec4{Scalar::Float, 4};
inline constexpr Shape kVoid{};

class Builder;

/// A 32-bit scalar or vector in generated code; arithmetic.hpp has the operators.
///
/// Each operation writes its instruction at once, but C++ doesn't fix the order in which arguments are evaluated. In
/// `min(a + 1, b + 1)`, two compilers could write the additions in different orders. So that the output is the same
/// with every compiler, let at most one argument of a call write code, or put the arguments in braces.
struct Value {
  Builder* builder = nullptr;
  Id id = 0;
  Shape shape;

  explicit operator bool() const { return id != 0; }
  Value operator[](uint32_t lane) const;
  [[nodiscard]] Value xy() const;
  [[nodiscard]] Value zw() const;
};

struct Variable {
  Id id = 0;
  Shape shape;

  explicit operator bool() const { return id != 0; }
};

class Builder : public Editor {
public:
  explicit Builder(const Module& module);

  Id type(Shape shape) {
    if (types_[slotOf(shape)] == 0) writeType(shape, shape.lanes > 1 ? type(shape.times(1)) : 0, &Editor::declare);
    return types_[slotOf(shape)];
  }
  /// Like type(), for a cursor among the module's declarations. If the module declares the type only later, or not at
  /// all, it is declared at the cursor. Call it before any call of type().
  Id typeAtCursor(Shape shape);
  Id pointerTo(Id pointee, spv::StorageClass storage);
  /// The same number in each lane.
  Value constant(Shape shape, double number);
  /// A vector of scalar constants.
  Value constant(llvm::ArrayRef<Value> lanes);

  /// Writes an instruction that has a result.
  Id compute(Op op, Id resultType, Words operands) {
    const Id id = newId();
    emit(op, {resultType, id}, operands);
    return id;
  }
  Value compute(Op op, Shape shape, Words operands) { return {this, compute(op, type(shape), operands), shape}; }
  /// Returns one of the module's values, converted to 32 bits for each lane. Integers become signed.
  Value import(Id id) { return import(id, module().typeOf(id)); }
  Value import(Id id, Instruction itsType);
  /// The reverse of import(): converts a value to one of the module's types.
  Id exportAs(as::Named resultType, Value value);

  Variable privateVariable(std::string_view itsName, Value initial);
  Variable localVariable(Function function, std::string_view itsName, Value initial);
  Value load(Variable variable) { return compute(Op::OpLoad, variable.shape, variable.id); }
  void store(Variable variable, Value value) { emit(Op::OpStore, {variable.id, value.id}); }

  /// Calls `make` once for each function, and puts its code at the start of the function that holds the cursor. `key`
  /// is any id that identifies the value. In a prologue or a new function, the code goes at the cursor instead.
  Value oncePerFunction(Id key, Shape shape, llvm::function_ref<Value()> make);

  struct Parameter {
    Id type;
    std::string_view name;
  };
  /// Writes a new function. `body` gets its parameters' ids, and returns its result, or nothing.
  Id function(std::string_view itsName, Shape result, llvm::ArrayRef<Parameter> parameters,
              llvm::function_ref<Value(Words)> body);

  struct Argument {
    std::string_view name;
    Value value;
  };
  /// Calls the function of this name, which `body` writes the first time. The name must be a literal.
  Value call(std::string_view itsName, Shape result, std::initializer_list<Argument> arguments,
             llvm::function_ref<Value(llvm::ArrayRef<Value>)> body);

  // Control flow, for new functions only.
  void when(Value condition, llvm::function_ref<void()> body);
  /// As select(), but `otherwise` runs only if it is needed.
  Value choose(Value condition, Value then, llvm::function_ref<Value()> otherwise);
  /// Runs `body` for as long as `holds` is true of a counter. `body` gets the counter, and returns its next value.
  void loop(Value first, llvm::function_ref<Value(Value)> holds, llvm::function_ref<Value(Value)> body);

private:
  struct Helper {
    std::string_view name;
    Id function;
  };

  struct PointerKey {
    Id pointee;
    spv::StorageClass storage;
  };
  struct ConstantKey {
    Id type;
    Word bits;
  };
  struct FunctionValueKey {
    Offset function;
    Id value;
  };
  struct SignatureKey {
    Word hash;
    uint32_t attempt;  ///< counts the signatures that have this hash
  };

  static size_t slotOf(Shape shape) { return word(shape.scalar) * size_t{5} + shape.lanes; }
  void writeType(Shape shape, Id lane, void (Editor::*sink)(Op, Words, Words));
  Id functionType(Words signature);
  void startBlock(Id label);

  std::array<Id, 25> types_{};
  Map<PointerKey, Id> pointers_;
  Map<ConstantKey, Id> constants_;
  Map<FunctionValueKey, Id> perFunction_;
  Map<SignatureKey, uint32_t> functionTypes_;  // where each is in signatures_
  Vector<Word> signatures_;
  Vector<Helper> helpers_;
  Id block_ = 0;
};

}  // namespace renderscale::ir

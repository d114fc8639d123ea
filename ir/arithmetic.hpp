// GLSL's operators and functions, for generated values. As in GLSL, a number or a scalar that meets a vector applies to
// each lane.
#pragma once

#include "ir/builder.hpp"

namespace renderscale::ir {

/// A value or a number.
class Operand {
public:
  Operand(Value value) : value_(value) {}
  Operand(double number) : number_(number) {}

  [[nodiscard]] const Value& value() const { return value_; }
  /// Returns the operand with as many lanes as `model`. A number also takes on the model's scalar type.
  [[nodiscard]] Value like(Value model) const;

private:
  Value value_;
  double number_ = 0;
};

Value operator+(Operand a, Operand b);
Value operator-(Operand a, Operand b);
Value operator*(Operand a, Operand b);
Value operator/(Operand a, Operand b);
Value operator<<(Operand a, Operand b);
Value operator>>(Operand a, Operand b);
Value operator|(Operand a, Operand b);  ///< of booleans
Value operator&(Operand a, Operand b);  ///< of booleans

Value less(Operand a, Operand b);
Value equal(Operand a, Operand b);
Value all(Value lanes);
/// If both choices are plain numbers, they count as floats.
Value select(Value condition, Operand then, Operand otherwise);

Value min(Operand a, Operand b);
Value max(Operand a, Operand b);
Value clamp(Value x, Operand low, Operand high);
Value abs(Value x);
Value floor(Value x);
Value ceil(Value x);
Value fract(Value x);
Value round(Value x);
Value exp2(Value x);
Value log2(Value x);
Value length(Value x);
/// The change to the next pixel in x (axis 0) or y (1).
Value derivative(Value x, uint32_t axis);

/// Floats lose their fraction.
Value convert(Value x, Scalar to);
inline Value toFloat(Value x) { return convert(x, Scalar::Float); }
inline Value toInt(Value x) { return convert(x, Scalar::Int); }
inline Value toUInt(Value x) { return convert(x, Scalar::UInt); }

/// Names a new value, for when the module is translated to source code. A value that is used only once needs no name.
Value named(std::string_view name, Value value);

/// The lanes of all parts, in one vector.
Value join(llvm::ArrayRef<Value> parts);
/// The vector with its first two lanes replaced.
Value withXy(Value vector, Value xy);

}  // namespace renderscale::ir

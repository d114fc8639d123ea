#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>

namespace renderscale {

/// A set of the values of an enumeration that counts from 0 to at most 31.
template <class Enum>
class Flags {
public:
  constexpr Flags() = default;
  constexpr Flags(Enum value) : bits_(1U << static_cast<unsigned>(value)) {}
  constexpr Flags(std::initializer_list<Enum> values) {
    for (const Enum value : values) *this |= value;
  }

  /// The reverse of bits().
  static constexpr Flags fromBits(uint32_t bits) {
    Flags flags;
    flags.bits_ = bits;
    return flags;
  }

  [[nodiscard]] constexpr bool has(Enum value) const { return hasAny(value); }
  [[nodiscard]] constexpr bool hasAny(Flags other) const { return (bits_ & other.bits_) != 0; }
  [[nodiscard]] constexpr bool hasAll(Flags other) const { return (bits_ & other.bits_) == other.bits_; }
  [[nodiscard]] constexpr Flags without(Flags other) const { return fromBits(bits_ & ~other.bits_); }
  [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }
  /// Bit n stands for the enumerator whose value is n.
  [[nodiscard]] constexpr uint32_t bits() const { return bits_; }

  constexpr Flags& operator|=(Flags other) {
    bits_ |= other.bits_;
    return *this;
  }
  friend constexpr Flags operator|(Flags a, Flags b) { return a |= b; }
  friend constexpr Flags operator&(Flags a, Flags b) {
    a.bits_ &= b.bits_;
    return a;
  }
  friend constexpr bool operator==(Flags, Flags) = default;

  /// Visits the members in rising order.
  class Iterator {
  public:
    constexpr explicit Iterator(uint32_t bits) : rest_(bits) {}
    constexpr Enum operator*() const { return static_cast<Enum>(std::countr_zero(rest_)); }
    constexpr void operator++() { rest_ &= rest_ - 1; }
    friend constexpr bool operator==(Iterator, Iterator) = default;

  private:
    uint32_t rest_;
  };
  [[nodiscard]] constexpr Iterator begin() const { return Iterator(bits_); }
  [[nodiscard]] constexpr Iterator end() const { return Iterator(0); }

private:
  uint32_t bits_ = 0;
};

}  // namespace renderscale

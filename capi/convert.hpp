// The ways in which a value crosses between C and C++: unwrap() takes it in, and wrap() hands it out.
#pragma once

#include <bit>
#include <functional>
#include <optional>
#include <vector>

#include <renderscale/flags.hpp>

#include "capi/arguments.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types

/// Makes a pointer to the opaque type C stand for a pointer to the class Cpp.
#define HANDLE_OF(C, Cpp)                                                               \
  inline auto* unwrap(C* handle) { return reinterpret_cast<Cpp*>(handle); }             \
  inline auto* unwrap(const C* handle) { return reinterpret_cast<const Cpp*>(handle); } \
  inline auto* wrap(Cpp* object) { return reinterpret_cast<C*>(object); }               \
  inline auto* wrap(const Cpp* object) { return reinterpret_cast<const C*>(object); }

/// Two structs with the same members in the same order, so that arrays of them need no copy. The C struct never
/// changes. If the C++ one must change, convert the two member by member instead.
#define TWIN_OF(C, Cpp)                                                    \
  static_assert(sizeof(C) == sizeof(Cpp) && alignof(C) == alignof(Cpp));   \
  HANDLE_OF(C, Cpp)                                                        \
  inline auto unwrap(const C& value) { return std::bit_cast<Cpp>(value); } \
  inline auto wrap(const Cpp& value) { return std::bit_cast<C>(value); }

// NOLINTEND(bugprone-macro-parentheses)

namespace renderscale::capi {

template <class T>
constexpr T orDefault(T value, std::type_identity_t<T> fallback) {
  return value != T{} ? value : fallback;
}

// C keeps 0 for "none" or "default", so such an enumeration counts from 1 there.

template <class Enum>
constexpr uint32_t wrapFromOne(Enum value) {
  return static_cast<uint32_t>(value) + 1;
}
template <class Enum>
constexpr uint32_t wrapFromOne(std::optional<Enum> value) {
  return value ? wrapFromOne(*value) : 0;
}
template <class Enum>
constexpr std::optional<Enum> unwrapFromOne(uint32_t value) {
  return value != 0 ? std::optional(static_cast<Enum>(value - 1)) : std::nullopt;
}

/// Whether all bits stand for enumerators.
template <class Enum>
constexpr bool areAmong(Flags<Enum> all, uint32_t bits) {
  return all.hasAll(Flags<Enum>::fromBits(bits));
}

/// Whether the value is one of the enumerators, going by whether name() knows it.
template <class Enum>
bool hasName(uint32_t value) {
  return value <= UINT8_MAX && !name(static_cast<Enum>(value)).empty();
}

template <class T>
void assignArray(std::vector<T>& to, const T* items, size_t count) {
  to.assign(items, items + count);
}

/// Wraps a C callback so that it gets `user` as its first argument. Empty if the callback is null.
template <class Result, class... Arguments>
std::function<Result(Arguments...)> withUser(Result (*callback)(void*, Arguments...), void* user) {
  if (callback == nullptr) return {};
  return [=](Arguments... arguments) { return callback(user, arguments...); };
}

/// Writes an output struct, but only the members that both this version and the caller's header have.
template <class T>
void fill(T* out, std::type_identity_t<T> value) {
  value.structSize = out->structSize;
  if (value.structSize >= sizeof(T)) [[likely]] {
    *out = value;
  } else {
    std::memcpy(out, &value, value.structSize);
  }
}

}  // namespace renderscale::capi

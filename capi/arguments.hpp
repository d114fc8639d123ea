// Checks what a C caller passes, and words the errors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include <renderscale/c/base.h>

/// Leaves the calling function with this error unless the condition holds.
#define REQUIRE(condition, message) \
  if (!(condition)) return renderscale::capi::refuse(__func__, message)

/// Leaves the calling function, naming the first argument that is null or has a flaw().
#define REQUIRE_VALID(...) \
  if (!renderscale::capi::areValid(__func__, #__VA_ARGS__, __VA_ARGS__)) return renderscale::capi::Refusal()

#define REQUIRE_ARRAY(items, count) \
  REQUIRE(renderscale::capi::isArray(items, count), #items " is null or has an impossible count")

namespace renderscale::capi {

void setLastError(const char* function, std::string_view message);

/// What a function returns for a bad argument.
template <class T>
inline constexpr T kRefused{};
template <>
inline constexpr renderscale_result kRefused<renderscale_result> = RENDERSCALE_ERROR_ARGUMENT;

struct Refusal {
  template <class T>
  operator T() const {
    return kRefused<T>;
  }
};

inline Refusal refuse(const char* function, std::string_view message) {
  setLastError(function, message);
  return {};
}

inline constexpr const char* kBadArray = "has an array that is null or has an impossible count";

/// The limit catches a negative count from a language with signed lengths.
template <class T>
constexpr bool isArray(T* items, size_t count) {
  return count <= (items != nullptr ? PTRDIFF_MAX / sizeof(T) : 0);
}

/// What is wrong with a struct's members, if anything. It is specialized beside the struct's conversion.
template <class T>
const char* flaw(const T&) {
  return nullptr;
}

/// A caller with a newer header may pass a larger struct, as long as it leaves the new members at their defaults.
/// No struct has grown yet, so none is smaller than ours. New members must start at the old sizeof and leave no
/// padding, since callers can't be trusted to zero that.
const char* sizeFlaw(const void* object, size_t size, size_t ourSize);

template <class T>
const char* problem(const T& value) {
  return flaw(value);
}

template <class T>
const char* problem(T* pointer) {
  if (pointer == nullptr) return "is null";
  if constexpr (requires { pointer->structSize; }) {
    if (pointer->structSize != sizeof(T)) {
      if (const char* message = sizeFlaw(pointer, pointer->structSize, sizeof(T))) return message;
    }
  }
  // What a function is to fill may hold anything.
  if constexpr (std::is_const_v<T>) return flaw(*pointer);
  return nullptr;
}

/// `names` lists the arguments, with commas between.
void blame(const char* function, std::string_view names, size_t index, const char* message);

template <class... Arguments>
bool areValid(const char* function, const char* names, const Arguments&... arguments) {
  const char* message = nullptr;
  size_t valid = 0;
  if ((((message = problem(arguments)) == nullptr && ++valid) && ...)) return true;
  blame(function, names, valid, message);
  return false;
}

/// Stands in for options that were left out.
template <class T>
const T* orDefaults(const T* options) {
  static constexpr T kDefaults{.structSize = sizeof(T)};
  return options != nullptr ? options : &kDefaults;
}

}  // namespace renderscale::capi

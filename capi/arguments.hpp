// Checks what a C caller passes, and words the errors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <string_view>
#include <tuple>
#include <type_traits>

#include <renderscale/c/base.h>

#include "capi/first_sizes.hpp"

/// Leaves the calling function with this error unless the condition holds.
#define REQUIRE(condition, message) \
  if (!(condition)) return renderscale::capi::refuse(__func__, message)

/// Leaves the calling function with an error that names the first argument which is null or has a flaw(). If the caller
/// was built with an older header, its input structs are smaller. The pointer to such a struct is then changed to point
/// to a copy of today's size, with the new members zero. The copy lasts as long as the scope.
#define REQUIRE_VALID(...) REQUIRE_VALID_IN(JOIN(room, __LINE__), __VA_ARGS__)
#define REQUIRE_VALID_IN(room, ...)                       \
  decltype(renderscale::capi::roomFor(__VA_ARGS__)) room; \
  if (!renderscale::capi::areValid(room, __func__, #__VA_ARGS__, __VA_ARGS__)) return renderscale::capi::Refusal()
#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b

/// Follows the try block of each function that can allocate.
#define CATCH_EXHAUSTION                                     \
  catch (const std::exception& error) {                      \
    renderscale::capi::setLastError(__func__, error.what()); \
    return renderscale::capi::Exhaustion();                  \
  }

#define REQUIRE_ARRAY(items, count) \
  REQUIRE(renderscale::capi::isArray(items, count), #items " is null or has an impossible count")

namespace renderscale::capi {

void setLastError(std::string_view message);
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

/// What a function returns when the heap has run out, or a thread can't start.
template <class T>
inline constexpr T kExhausted{};
template <>
inline constexpr renderscale_result kExhausted<renderscale_result> = RENDERSCALE_ERROR_OUT_OF_MEMORY;

struct Exhaustion {
  template <class T>
  operator T() const {
    return kExhausted<T>;
  }
};

inline Refusal refuse(const char* function, std::string_view message) {
  setLastError(function, message);
  return {};
}

inline constexpr const char* kBadArray = "has an array that is null or has an impossible count";

/// Whether `items` can be an array of `count` elements. Null is allowed only with a count of 0. The upper limit catches
/// a negative count from a language with signed lengths.
template <class T>
constexpr bool isArray(T* items, size_t count) {
  return count <= (items != nullptr ? PTRDIFF_MAX / sizeof(T) : 0);
}

/// What is wrong with a struct's members, if anything. It is specialized beside the struct's conversion.
template <class T>
const char* flaw(const T&) {
  return nullptr;
}

/// What is wrong with a struct's size, if anything. A caller with an older header passes a smaller struct. One with a
/// newer header may pass a larger one, as long as it leaves the new members at their defaults.
const char* sizeFlaw(const void* object, size_t size, size_t firstSize, size_t ourSize);

template <class T>
concept Sized = requires(T object) {
  object.structSize;
};

/// Room for a copy of an input struct whose size differs from ours. It stays uninitialized otherwise.
template <class Argument>
struct Room {};
template <Sized T>
struct Room<const T*> {
  Room() {}  // NOLINT(modernize-use-equals-default): a tuple would zero it
  T copy;
};
template <class... Arguments>
std::tuple<Room<Arguments>...> roomFor(const Arguments&...);

template <class T>
const char* problem(const T& value, Room<T>&) {
  return flaw(value);
}

template <class T>
const char* problem(T*& pointer, [[maybe_unused]] Room<T*>& room) {
  if (pointer == nullptr) return "is null";
  if constexpr (Sized<T>) {
    if (const size_t size = pointer->structSize; size != sizeof(T)) [[unlikely]] {
      if (const char* message = sizeFlaw(pointer, size, firstSize(pointer), sizeof(T))) return message;
      if constexpr (std::is_const_v<T>) {
        room.copy = {};
        std::memcpy(&room.copy, pointer, size < sizeof(T) ? size : sizeof(T));
        pointer = &room.copy;
      }
    }
  }
  // Only inputs are checked for flaws. A struct that the function is to fill may hold anything.
  if constexpr (std::is_const_v<T>) return flaw(*pointer);
  return nullptr;
}

/// Sets the last error to `message`, about the argument at `index`. `names` lists the arguments, with commas between.
void blame(const char* function, std::string_view names, size_t index, const char* message);

template <class Rooms, class... Arguments>
bool areValid(Rooms& rooms, const char* function, const char* names, Arguments&... arguments) {
  const char* message = nullptr;
  size_t valid = 0;
  const auto check = [&](auto&... room) {
    return (((message = problem(arguments, room)) == nullptr && ++valid) && ...);
  };
  if (std::apply(check, rooms)) return true;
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

#include "capi/arguments.hpp"

#include <algorithm>
#include <cstdio>
#include <span>

namespace renderscale::capi {
namespace {

/// No struct is this large, so a larger structSize means that the caller didn't set it.
constexpr size_t kLargestStruct = 1024;

/// This is no std::string, whose destructor would keep the library loaded until every thread has ended.
thread_local char lastError[1024];

}  // namespace

void setLastError(std::string_view message) {
  std::snprintf(lastError, sizeof lastError, "%.*s", static_cast<int>(message.size()), message.data());
}

void setLastError(const char* function, std::string_view message) {
  std::snprintf(lastError, sizeof lastError, "%s: %.*s", function, static_cast<int>(message.size()), message.data());
}

void blame(const char* function, std::string_view names, size_t index, const char* message) {
  for (; index > 0; --index) names.remove_prefix(names.find(' ') + 1);
  const std::string_view name = names.substr(0, names.find(','));
  std::snprintf(lastError, sizeof lastError, "%s: %.*s %s", function, static_cast<int>(name.size()), name.data(),
                message);
}

const char* sizeFlaw(const void* object, size_t size, size_t firstSize, size_t ourSize) {
  if (size < firstSize || size > kLargestStruct) return "has a structSize that is not its sizeof";
  const auto newer = std::span(static_cast<const char*>(object), size).subspan(std::min(size, ourSize));
  if (std::ranges::any_of(newer, [](char byte) { return byte != 0; })) return "sets a member that this version lacks";
  return nullptr;
}

}  // namespace renderscale::capi

const char* renderscale_last_error() { return renderscale::capi::lastError; }

#include "pipe.hpp"

#include <unistd.h>

namespace renderscale::cli {
namespace {

template <class T>
constexpr bool kIsPlain = std::is_trivially_copyable_v<T>;

/// Visits the fields in the order in which they are sent. The structured binding stops compiling if Outcome gains a
/// field, so none can be forgotten.
void forEachField(auto& result, auto visit) {
  auto& [failed, changed, mismatched, unchecked, gist, messages, table, report, includes, unknownNames] =
      result.outcome;
  [&](auto&... fields) { (visit(fields), ...); }(result.job, failed, changed, mismatched, unchecked, gist, messages,
                                                 table, report, includes, unknownNames);
}

/// Appends a plain value as its bytes, and a string or a vector as its length and then its elements.
template <class T>
void pack(std::string& bytes, const T& value) {
  if constexpr (kIsPlain<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else {
    pack(bytes, value.size());
    if constexpr (std::is_same_v<T, std::string>) {
      bytes += value;
    } else {
      for (const auto& element : value) pack(bytes, element);
    }
  }
}

template <class T>
void unpack(std::string_view& bytes, T& value) {
  const auto take = [&](void* place, size_t size) { bytes.remove_prefix(bytes.copy(static_cast<char*>(place), size)); };
  if constexpr (kIsPlain<T>) {
    take(&value, sizeof value);
  } else {
    size_t length = 0;
    unpack(bytes, length);
    value.resize(length);
    if constexpr (std::is_same_v<T, std::string>) {
      take(value.data(), length);
    } else {
      for (auto& element : value) unpack(bytes, element);
    }
  }
}

/// Calls read() or write() until all bytes are through. False if the pipe ends first.
bool transfer(auto call, int pipe, char* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = call(pipe, bytes + done, size - done);
    if (count <= 0) return false;
    done += static_cast<size_t>(count);
  }
  return true;
}

}  // namespace

bool sendResult(int pipe, const JobResult& result) {
  std::string fields;
  forEachField(result, [&](const auto& field) { pack(fields, field); });
  std::string bytes;
  pack(bytes, fields);
  return transfer(write, pipe, bytes.data(), bytes.size());
}

std::optional<JobResult> receiveResult(int pipe) {
  size_t size = 0;
  if (!transfer(read, pipe, reinterpret_cast<char*>(&size), sizeof size)) return std::nullopt;
  std::string fields(size, '\0');
  if (!transfer(read, pipe, fields.data(), size)) return std::nullopt;
  JobResult result;
  std::string_view rest = fields;
  forEachField(result, [&](auto& field) { unpack(rest, field); });
  return result;
}

}  // namespace renderscale::cli

# Run with -P. Writes OUTPUT, a header with VERSION and a hash of SOURCES, so that cache keys change with the patcher.
set(text "")
foreach(source IN LISTS SOURCES)
  file(READ "${source}" content)
  string(APPEND text "${content}")
endforeach()
string(REPLACE "\r" "" text "${text}")
string(SHA256 hash "${text}")
string(SUBSTRING "${hash}" 0 16 hash)
file(WRITE "${OUTPUT}" "#pragma once

#include <cstdint>

namespace renderscale {

inline constexpr const char* kVersion = \"${VERSION}\";
inline constexpr uint64_t kSourceHash = 0x${hash};

}  // namespace renderscale
")

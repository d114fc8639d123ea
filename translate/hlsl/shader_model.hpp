#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace renderscale::translate {

/// Shader models count tenths: 51 is 5.1.
inline constexpr uint32_t kFirstModelWithLevelQueries = 41;
inline constexpr uint32_t kFirstModelWithSpaces = 51;
inline constexpr uint32_t kFirstModelWithShadowLevelQueries = 68;

struct ModelNeed {
  uint32_t model = 0;
  std::string cause{};  ///< the word in the text that needs it
};

/// The lowest shader model that has all the functions and types that this HLSL names.
ModelNeed modelNeededBy(std::string_view text);

}  // namespace renderscale::translate

#include "host/diagnosis.hpp"

#include <cinttypes>
#include <cstdio>

namespace renderscale::demo {

std::string hashText(uint64_t hash) {
  char text[17];
  std::snprintf(text, sizeof text, "%016" PRIx64, hash);
  return text;
}

void print(const Diagnosis& diagnosis) {
  for (const auto& [texture, state, blame] : diagnosis.textures) {
    const auto [native, host] = state.resolution;
    std::printf("%s: %ux%u at %ux%u, %s%s%s\n", texture.c_str(), native.width, native.height, host.width, host.height,
                std::string(name(state.cause)).c_str(), blame.empty() ? "" : ", ", blame.c_str());
  }
  std::printf("%" PRIu64 " conversions, %" PRIu64 " of them loans\n", diagnosis.statistics.conversions,
              diagnosis.statistics.loans);
}

}  // namespace renderscale::demo

// Seeded choices that are the same on every platform, which those of the standard distributions are not.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <random>
#include <string>

namespace renderscale::test {

class Dice {
public:
  explicit Dice(uint32_t seed) : engine_(seed) {}

  uint32_t below(size_t limit) { return static_cast<uint32_t>(engine_() % limit); }
  bool oneIn(uint32_t count) { return below(count) == 0; }
  template <class Choices>
  const auto& pick(const Choices& choices) {
    return choices[below(std::size(choices))];
  }

private:
  std::mt19937 engine_;
};

/// How many seeds a property test tries.
inline uint32_t seedCount() {
  const char* wanted = std::getenv("RENDERSCALE_SEEDS");
  return wanted != nullptr ? static_cast<uint32_t>(std::stoul(wanted)) : 40;
}

}  // namespace renderscale::test

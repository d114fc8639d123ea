// The modules that the patcher's benchmarks run on: the user's, and generated ones of any size.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace renderscale::bench {

struct Module {
  std::string name;
  std::vector<uint32_t> words;

  [[nodiscard]] size_t bytes() const { return words.size() * sizeof(uint32_t); }
};

/// Every .spv file below the folder, by name. Exits with a message if there is none.
std::vector<Module> loadModules(const std::filesystem::path& folder);

/// The ways in which a generated module can grow, such as "call_depth".
std::vector<std::string_view> growthShapes();
inline constexpr std::array kGrowthSteps{100, 1000, 10000, 100000};

/// A fragment shader that needs patching, with `steps` repeats of the shape's code.
Module generateModule(std::string_view shape, int steps);

}  // namespace renderscale::bench

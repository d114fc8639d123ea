// Golden files. With RENDERSCALE_UPDATE_GOLDEN=1 in the environment, tests rewrite them first.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>

#include <gtest/gtest.h>

namespace renderscale::test {

inline std::string readFile(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("can't read " + path.string());
  return {std::istreambuf_iterator<char>(file), {}};
}

inline void expectGolden(const std::filesystem::path& path, const std::string& actual) {
  if (std::getenv("RENDERSCALE_UPDATE_GOLDEN") != nullptr) std::ofstream(path, std::ios::binary) << actual;
  EXPECT_EQ(readFile(path), actual) << path << " differs; RENDERSCALE_UPDATE_GOLDEN=1 rewrites it";
}

}  // namespace renderscale::test

// With RENDERSCALE_RECORDING=FOLDER, each answer of glslang and SPIRV-Tools is kept there under a hash of its question.
// That lets tests run on systems that lack the tools, and gives the fuzzer all of the tests' modules.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "support/spirv.hpp"

namespace renderscale::test {

/// The file for an answer, Words or text, to a question made of numbers and of strings or spans.
template <class Answer, class... Parts>
std::filesystem::path recordOf(const char* folder, const Parts&... question) {
  uint64_t hash = 0xCBF29CE484222325;  // FNV-1a, since std::hash differs by system
  const auto add = [&](auto number) { hash = (hash ^ static_cast<uint32_t>(number)) * 0x100000001B3; };
  const auto addPart = [&](const auto& part) {
    if constexpr (requires { std::begin(part); }) {
      for (const auto element : part) add(static_cast<std::make_unsigned_t<decltype(element)>>(element));
    } else {
      add(part);
    }
  };
  (addPart(question), ...);
  return std::filesystem::path(folder) / (std::to_string(hash) + (std::is_same_v<Answer, Words> ? ".spv" : ".txt"));
}

template <class Answer, class... Parts>
Answer recorded(Answer answer, const Parts&... question) {
  if (const char* folder = std::getenv("RENDERSCALE_RECORDING")) {
    std::ofstream file(recordOf<Answer>(folder, question...), std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.write(reinterpret_cast<const char*>(answer.data()),
               static_cast<std::streamsize>(std::span(answer).size_bytes()));
  }
  return answer;
}

template <class Answer, class... Parts>
Answer replayed(const Parts&... question) {
  const char* folder = std::getenv("RENDERSCALE_RECORDING");
  if (!folder) throw std::runtime_error("RENDERSCALE_RECORDING is not set");
  const std::filesystem::path path = recordOf<Answer>(folder, question...);
  Answer answer(std::filesystem::file_size(path) / sizeof(typename Answer::value_type), 0);
  std::ifstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit);
  file.read(reinterpret_cast<char*>(answer.data()), static_cast<std::streamsize>(std::span(answer).size_bytes()));
  return answer;
}

}  // namespace renderscale::test

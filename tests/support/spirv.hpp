// Makes and checks SPIR-V with glslang and SPIRV-Tools. Failures throw std::runtime_error with the tool's log.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <renderscale/translate.hpp>  // for Stage alone

namespace renderscale::test {

using Words = std::vector<uint32_t>;
inline constexpr size_t kBoundWord = 3;  ///< holds the lowest unused id

struct Shader {
  Stage stage = Stage::Fragment;
  Words words;
  std::string entryPoint = "main";
};

/// The shapes in which toolchains hand over the same shader.
enum class Build : uint8_t {
  Plain,      ///< variables and calls, as written
  Optimized,  ///< inlined, with phis in place of variables
  Debug,      ///< with OpLine and the source text
  DebugInfo,  ///< with NonSemantic.Shader.DebugInfo.100
};
inline constexpr std::array kBuilds{Build::Plain, Build::Optimized, Build::Debug};
inline std::string_view name(Build build) {
  constexpr std::array kNames{"plain", "optimized", "debug", "debug_info"};
  return kNames.at(static_cast<size_t>(build));
}

struct CompileOptions {
  Build build = Build::Plain;
  uint32_t minorVersion = 3;  ///< SPIR-V 1.x
  bool hlsl = false;          ///< the result is not legalized
};

/// The entry point is "main", and debug builds call the source kSourceName.
Words compile(Stage stage, std::string_view source, const CompileOptions& options = {});
inline constexpr const char* kSourceName = "shader";

/// Ids written as numbers keep their values.
Words assemble(std::string_view text, uint32_t minorVersion = 3);

enum class Ids : uint8_t { Named, Numbered };
std::string disassemble(std::span<const uint32_t> words, Ids ids = Ids::Named);

/// Does what one flag of spirv-opt does, such as "-O" or "--legalize-hlsl".
Words optimize(const Words& words, const std::string& flag);

enum class Rules : uint8_t { Vulkan, Universal, BeforeLegalization };
/// The validator's complaints: empty for a valid module.
std::string validationErrors(std::span<const uint32_t> words, Rules rules = Rules::Vulkan);

}  // namespace renderscale::test

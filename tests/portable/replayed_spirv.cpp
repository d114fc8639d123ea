// support/spirv.hpp and decompile.hpp from a recording. A patched module that differs from the recorded one has no
// answer, and so fails.
#include "support/decompile.hpp"
#include "support/recording.hpp"

namespace renderscale::test {

Words compile(Stage stage, std::string_view source, const CompileOptions& options) {
  return replayed<Words>("compile", stage, source, options.build, options.minorVersion, options.hlsl);
}

Words optimize(const Words& words, const std::string& flag) { return replayed<Words>("optimize", words, flag); }

Words assemble(std::string_view text, uint32_t minorVersion) { return replayed<Words>("assemble", text, minorVersion); }

std::string disassemble(std::span<const uint32_t> words, Ids ids) {
  return replayed<std::string>("disassemble", words, ids);
}

std::string decompile(const Words& words) { return replayed<std::string>("decompile", words); }

std::string validationErrors(std::span<const uint32_t> words, Rules rules) {
  return replayed<std::string>("validate", words, rules);
}

}  // namespace renderscale::test

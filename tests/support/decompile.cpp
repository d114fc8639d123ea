#include "support/decompile.hpp"

#include <renderscale/translate.hpp>

#include "support/recording.hpp"

namespace renderscale::test {
namespace {

std::string glslOf(const Words& words) try {
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t));
  return Translator().translate(bytes, {.output = {.language = Language::Glsl}, .patch = std::nullopt}).bytes;
} catch (const TranslateError&) {
  return {};
}

}  // namespace

std::string decompile(const Words& words) { return recorded(glslOf(words), "decompile", words); }

}  // namespace renderscale::test

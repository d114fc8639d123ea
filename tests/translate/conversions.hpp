#pragma once

#include <renderscale/translate.hpp>

namespace renderscale::test {

/// With the input's language and stage as its name gives them.
inline TranslateOptions conversion(const std::string& input, Language output,
                                   Environment environment = Environment::Vulkan10) {
  const FileKind kind = fileKind(input);
  return {.input = {.language = kind.language.value(), .stage = kind.stage, .path = input},
          .output = {.language = output},
          .environment = environment};
}

/// Without a patch, and yet written anew: a source is never copied once it is given a define.
inline TranslateOptions rewriting(const std::string& input, Language output,
                                  Environment environment = Environment::Vulkan10) {
  TranslateOptions how = conversion(input, output, environment);
  how.patch.reset();
  how.input.defines = {"REWRITTEN"};
  return how;
}

inline Translation translated(std::string_view source, const TranslateOptions& how) {
  return Translator().translate(source, how);
}

/// Empty if the translation succeeds.
inline std::string errorOf(std::string_view source, const TranslateOptions& how) {
  try {
    translated(source, how);
  } catch (const TranslateError& error) {
    return error.what();
  }
  return {};
}

}  // namespace renderscale::test

// Translates a shader, and catches an error that the library throws.
#include <renderscale/translate.hpp>

int main() {
  namespace rs = renderscale;
  const rs::TranslateOptions options{.input = {.language = rs::Language::Glsl, .stage = rs::Stage::Vertex}};
  rs::Translator translator;
  if (!translator.translate("#version 450\nvoid main() { gl_PointSize = 2; }", options).report->changed) return 1;
  try {
    translator.translate("not a shader", options);
  } catch (const rs::TranslateError&) {
    return 0;
  }
  return 1;
}

#include "support/golden.hpp"

#include "translate/conversions.hpp"

namespace renderscale::test {
namespace {

const std::filesystem::path kProject = PROJECT_FOLDER;

struct Case {
  const char* input;
  Language language;
  const char* expected;
  Environment environment = Environment::Vulkan10;
};

// The C array is called .inc, which formatters leave alone.
constexpr std::array kCases{
    Case{"vulkan.frag", Language::Assembly, "vulkan.expected.spvasm"},
    Case{"vulkan.frag", Language::CArray, "vulkan.expected.inc"},
    Case{"vulkan.frag", Language::Glsl, "vulkan.expected.glsl"},
    Case{"vulkan.frag", Language::OpenGlGlsl, "vulkan.expected.opengl.glsl"},
    Case{"vulkan.frag", Language::Essl, "vulkan.expected.essl"},
    Case{"vulkan.frag", Language::Hlsl, "vulkan.expected.hlsl"},
    Case{"vulkan.frag", Language::Msl, "vulkan.expected.metal"},
    Case{"opengl.frag", Language::Glsl, "opengl.expected.glsl", Environment::OpenGl},
    Case{"direct3d.frag.hlsl", Language::Hlsl, "direct3d.expected.hlsl"},
};

TEST(Golden, EachLanguage) {
  const auto folder = kProject / "tests/translate/golden";
  for (const Case& golden : kCases) {
    TranslateOptions how = conversion(golden.input, golden.language, golden.environment);
    how.validate = true;
    expectGolden(folder / golden.expected, translated(readFile(folder / golden.input), how).bytes);
  }
}

TEST(Golden, TheExample) {
  const std::string source = readFile(kProject / "examples/mirror.frag");
  expectGolden(kProject / "examples/mirror.patched.frag",
               translated(source, conversion("mirror.frag", Language::Glsl)).bytes);
}

}  // namespace
}  // namespace renderscale::test

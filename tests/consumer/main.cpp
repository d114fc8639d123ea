#include <cstdio>

#include <renderscale/patch.hpp>

int main() {
  // A fragment shader that reads gl_FragCoord.x.
  // clang-format off
  const std::vector<uint32_t> words{
      0x07230203, 0x00010000, 0, 11, 0,    // header
      0x00020011, 1,                       // OpCapability Shader
      0x0003000e, 0, 1,                    // OpMemoryModel Logical GLSL450
      0x0006000f, 4, 1, 0x6e69616d, 0, 2,  // OpEntryPoint Fragment %1 "main" %2
      0x00030010, 1, 7,                    // OpExecutionMode %1 OriginUpperLeft
      0x00040047, 2, 11, 15,               // OpDecorate %2 BuiltIn FragCoord
      0x00020013, 3,                       // %3 = OpTypeVoid
      0x00030021, 4, 3,                    // %4 = OpTypeFunction %3
      0x00030016, 5, 32,                   // %5 = OpTypeFloat 32
      0x00040017, 6, 5, 4,                 // %6 = OpTypeVector %5 4
      0x00040020, 7, 1, 6,                 // %7 = OpTypePointer Input %6
      0x0004003b, 7, 2, 1,                 // %2 = OpVariable %7 Input
      0x00050036, 3, 1, 0, 4,              // %1 = OpFunction %3 None %4
      0x000200f8, 8,                       // %8 = OpLabel
      0x0004003d, 6, 9, 2,                 // %9 = OpLoad %6 %2
      0x00050051, 5, 10, 9, 0,             // %10 = OpCompositeExtract %5 %9 0
      0x000100fd,                          // OpReturn
      0x00010038,                          // OpFunctionEnd
  };
  // clang-format on
  renderscale::Patcher patcher;
  const renderscale::Result result = patcher.patch(words);
  if (result && result->report.features.has(renderscale::Feature::FragCoord)) return 0;
  std::fprintf(stderr, "error: %s\n", result ? "gl_FragCoord was left alone" : result.error().message.c_str());
  return 1;
}

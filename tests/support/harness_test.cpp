// Other tests trust the harness to run what they describe, and to notice what is wrong.
#include <stdexcept>

#include <gtest/gtest.h>

#include "support/pass.hpp"

namespace renderscale::test {
namespace {

TEST(Harness, DrawsFromALevelAndLayer) {
  Device& device = testDevice();
  const Image source(device, {.native = {4, 2}, .format = VK_FORMAT_R32_SFLOAT, .levels = 2, .layers = 2});
  source.write(toBytes(std::array{3.F, 5.F}), {.level = 1, .layer = 1});
  const Image target(device, {.native = {2, 1}, .format = VK_FORMAT_R32_SFLOAT});
  const Words fragment = compile(Stage::Fragment, R"(#version 450
    layout(binding = 0) uniform sampler2DArray source;
    layout(push_constant) uniform Push { float factor; };
    layout(location = 0) out vec4 color;
    void main() { color = factor * texelFetch(source, ivec3(gl_FragCoord.xy, 1), 1); })");
  run(device, {.shaders = {fullScreenTriangle(), {Stage::Fragment, fragment}},
               .descriptors = {combinedSampler(0, {source}, makeSampler(device))},
               .pushConstants = toBytes(std::array{2.F}),
               .target = target});
  EXPECT_EQ(fromBytes<float>(target.read(sizeof(float))), (std::vector{6.F, 10.F}));
}

TEST(Harness, DispatchesEveryBuildOfGlslAndHlsl) {
  const char* glsl = R"(#version 450
    layout(binding = 0) buffer Data { uint data[]; };
    void main() { data[gl_GlobalInvocationID.x] *= 2; })";
  const char* hlsl = R"(
    [[vk::binding(0)]] RWStructuredBuffer<uint> data;
    [numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) { data[id.x] *= 2; })";
  for (const Build build : kBuilds) {
    for (const char* source : {glsl, hlsl}) {
      const Buffer data(testDevice(), toBytes(Words{1, 2, 3}));
      const Words kernel = compile(Stage::Compute, source, {.build = build, .hlsl = source == hlsl});
      run(testDevice(),
          {.shaders = {{Stage::Compute, kernel}}, .descriptors = {storageBuffer(0, data)}, .groups = {2, 1, 1}});
      EXPECT_EQ(fromBytes<uint32_t>(data.read()), (Words{2, 4, 3})) << name(build) << source;
    }
  }
}

TEST(Harness, TimesCommands) {
  const Buffer buffer(testDevice(), Bytes(1 << 20));
  const Recorder fill = [&](VkCommandBuffer commands) { vkCmdFillBuffer(commands, buffer.handle(), 0, 1 << 20, 1); };
  EXPECT_GT(testDevice().time(fill), 0);
}

TEST(Harness, FailsOnAValidationMessage) {
  if (!testDevice().validates()) GTEST_SKIP() << "validation is switched off";
  const Buffer buffer(testDevice(), Bytes(16));
  const Recorder overrun = [&](VkCommandBuffer commands) { vkCmdFillBuffer(commands, buffer.handle(), 0, 32, 0); };
  EXPECT_THROW(testDevice().submit(overrun), std::runtime_error);
}

TEST(Harness, TellsValidModulesFromInvalidOnes) {
  const std::string text = disassemble(fullScreenTriangle().words);
  EXPECT_EQ(validationErrors(assemble(text)), "");
  EXPECT_NE(validationErrors(assemble(text + "OpReturn")), "");
}

}  // namespace
}  // namespace renderscale::test

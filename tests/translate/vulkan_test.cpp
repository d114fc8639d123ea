// Emitted GLSL and HLSL, compiled again by glslang, must draw what the patched SPIR-V draws.
#include <numeric>

#include <gtest/gtest.h>

#include "support/patched_pass.hpp"
#include "translate/conversions.hpp"

namespace renderscale::test {
namespace {

constexpr Size kNative{24, 16};

struct VulkanCase {
  const char* name;
  Stage stage;
  const char* body;
};

constexpr std::array kVulkanCases{
    VulkanCase{"mirror", Stage::Fragment,
               "void main() { color = texelFetch(source, ivec2(23 - int(gl_FragCoord.x), gl_FragCoord.y), 0); }"},
    VulkanCase{"half_size", Stage::Fragment,
               "void main() { color = texelFetch(source, ivec2(gl_FragCoord.xy) / 2 + 3, 0); }"},
    VulkanCase{"size_query", Stage::Fragment,
               "void main() { color = vec4(textureSize(source, 0), floor(gl_FragCoord.xy)); }"},
    VulkanCase{"sample_offset", Stage::Fragment,
               "void main() { color = textureLodOffset(source, gl_FragCoord.xy / vec2(24, 16), 0, ivec2(4, -4)); }"},
    VulkanCase{"helper", Stage::Fragment, R"(
vec4 at(sampler2D image, ivec2 p) { return texelFetch(image, clamp(p, ivec2(0), ivec2(23, 15)), 0); }
void main() { color = at(source, ivec2(gl_FragCoord.xy) + 1) - at(source, ivec2(gl_FragCoord.xy) * 2); })"},
    VulkanCase{"kernel", Stage::Compute, R"(
void main() { ivec2 p = ivec2(gl_GlobalInvocationID.xy); imageStore(target, p, texelFetch(source, ivec2(23, 15) - p, 0)); })"},
    VulkanCase{"shared_tile", Stage::Compute, R"(
shared vec4 tile[64];
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  tile[gl_LocalInvocationIndex] = texelFetch(source, p, 0);
  barrier();
  imageStore(target, p, tile[gl_LocalInvocationIndex ^ 1]);
})"},
};

std::string sourceOf(const VulkanCase& shader) {
  return std::string("#version 450\nlayout(binding = 0) uniform sampler2D source;\n") +
         (shader.stage == Stage::Compute
              ? "layout(local_size_x = 8, local_size_y = 8) in;\nlayout(binding = 1, rgba32f) uniform image2D target;\n"
              : "layout(location = 0) out vec4 color;\n") +
         shader.body;
}

/// The shader's pass, in which every float of the source image differs.
Pass passOf(const VulkanCase& shader, double scale) {
  Device& device = testDevice();
  const Image source(device, {.native = kNative, .scale = scale});
  std::vector<float> texels(source.size().area() * 4);
  std::iota(texels.begin(), texels.end(), 1.0F);
  source.write(toBytes(texels));

  Pass pass{.shaders = {{shader.stage, compile(shader.stage, sourceOf(shader))}},
            .descriptors = {combinedSampler(0, {source}, makeSampler(device))},
            .target = Image(device, {.native = kNative, .scale = scale}),
            .groups = {kNative.width / 8, kNative.height / 8, 1}};
  if (pass.isDispatch()) {
    pass.descriptors.push_back(storageImage(1, {*pass.target}));
  } else {
    pass.shaders.push_back(fullScreenTriangle());
  }
  return pass;
}

std::vector<float> pixelsOf(const Pass& pass) {
  pass.target->clear({});
  run(testDevice(), pass);
  return fromBytes<float>(pass.target->read(4 * sizeof(float)));
}

/// HLSL has no gl_NumWorkGroups, so the host passes them in a buffer.
void bindGroupCounts(Pass& pass, const Target& target) {
  for (const Resource& resource : target.resources) {
    if (resource.name != "SPIRV_Cross_NumWorkgroups") continue;
    const std::array<uint32_t, 4> counts{pass.groups[0], pass.groups[1], pass.groups[2]};
    pass.descriptors.push_back(uniformBuffer(resource.index.value(), Buffer(testDevice(), toBytes(counts))));
    pass.descriptors.back().set = resource.space;
  }
}

class RoundTrip : public testing::TestWithParam<std::tuple<VulkanCase, Language>> {};

TEST_P(RoundTrip, DrawsTheSamePixels) {
  const auto& [shader, language] = GetParam();
  const char* path = shader.stage == Stage::Compute ? "a.comp" : "a.frag";
  const Translation result = translated(sourceOf(shader), conversion(path, language));
  const Words recompiled = compile(shader.stage, result.bytes, {.hlsl = language == Language::Hlsl});
  for (const double scale : {0.75, 1.5, 2.0}) {
    const Pass original = passOf(shader, scale);
    Pass pass = patchPass(testDevice(), original).pass;
    const std::vector<float> expected = pixelsOf(pass);
    ASSERT_NE(expected, pixelsOf(original)) << "patching makes no difference to this case";
    pass.shaders[0].words = recompiled;
    if (result.target) bindGroupCounts(pass, *result.target);
    EXPECT_EQ(pixelsOf(pass), expected) << "at scale " << scale << '\n' << result.bytes;
  }
}

INSTANTIATE_TEST_SUITE_P(Vulkan, RoundTrip,
                         testing::Combine(testing::ValuesIn(kVulkanCases),
                                          testing::Values(Language::Glsl, Language::Hlsl)),
                         [](const auto& test) {
                           return std::get<VulkanCase>(test.param).name +
                                  ('_' + std::string(name(std::get<Language>(test.param))));
                         });

}  // namespace
}  // namespace renderscale::test

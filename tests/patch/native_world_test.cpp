// A patched shader sees native positions, sizes and point sizes.
#include "patch/scene.hpp"

namespace renderscale::test {
namespace {

Shader glsl(Stage stage, const std::string& text) { return {stage, compile(stage, "#version 450\n" + text)}; }

TEST(FragCoord, IsInNativePixels) {
  inEveryBuild([](const CompileOptions& build) {
    expectPixels(fragment({"color = gl_FragCoord;"}, build), showing(same));
    expectPixels(fragment({"color.y = gl_FragCoord.y; color.x = x();", "float x() { return gl_FragCoord.x; }"}, build),
                 showing(same));
  });
}

TEST(FragCoord, IsInNativePixelsUnderADynamicIndex) {
  const Shader indexed =
      fragment({"color = vec4(gl_FragCoord[one - 1], gl_FragCoord[one], gl_FragCoord[one + 1], 0);"});
  expectPixels(indexed, [](Point at, const Texel& texel) { return showing(same)(at, texel) && texel[2] == 0.25F; });
}

TEST(FragCoord, WithItsCentreOnAnEdgeIsInTheLaterPixel) {
  for (const auto [native, host] : {std::array{448U, 1080U}, {224U, 1200U}, {480U, 720U}, {272U, 2160U}}) {
    const Image target = blankImage({{native, 4}, static_cast<double>(host) / native});
    runPatched({.shaders = {fullScreenTriangle(), glsl(Stage::Fragment, R"(layout(location = 0) out vec4 color;
                                                    void main() { color = vec4(int(gl_FragCoord.x)); })")},
                .target = target});
    const Picture picture(target);
    for (uint32_t x = 0; x < host; ++x) {
      const uint32_t owner = (2 * x + 1) * native / (2 * host);
      ASSERT_EQ(picture.texels()[x][0], owner) << "column " << x << " of " << host;
    }
  }
}

TEST(FragCoord, LessTheSamplePositionIsTheNativeCorner) {
  expectPixels(fragment({"color = vec4(gl_FragCoord.xy - gl_SamplePosition, 0, 0);"}),
               [](Point at, const Texel& texel) {
                 return showing(always({std::floor(at.x), std::floor(at.y)}))(at, texel);
               });
}

TEST(InterpolationOffset, CountsNativePixels) {
  expectPixels(fragment({"color = vec4(interpolateAtOffset(uv, vec2(0.25, -0.375)) * targetSize, 0, 0);"}),
               showing(shifted(0.25, -0.375)));
}

TEST(FragCoord, KeepsDepthAndW) {
  expectPixels(fragment({"color = vec4(gl_FragCoord.zw, gl_FragCoord.w, gl_FragCoord.z);"}),
               equalTo({0.25, 1, 1, 0.25}));
}

TEST(FragCoord, IsExactAtScaleOne) {
  const Scene scene({1});
  scene.run(fragment({"color = gl_FragCoord;"}));
  EXPECT_TRUE(everyPixel(scene.target, [](Point at, const Texel& texel) {
    return texel[0] == std::floor(at.x) + 0.5 && texel[1] == std::floor(at.y) + 0.5;
  }));
}

TEST(FragCoord, HasDerivativesPerHostPixel) {
  const Shader slopes = fragment({"color = vec4(dFdx(gl_FragCoord.x), dFdy(uv.y) * targetSize.y, 0, 0);"});
  atEveryScale({}, [&](Scene& scene) {
    scene.run(slopes);
    const Point scale = scaleOf(scene.target);
    EXPECT_TRUE(everyPixel(scene.target, showing(always({1 / scale.x, 1 / scale.y}))));
  });
}

TEST(SizeQuery, IsNativeAtEveryLevelInEveryStage) {
  const Code code{"color = vec4(textureSize(source, 0), textureSize(source, one + 2));"};
  for (const Stage stage :
       {Stage::Vertex, Stage::TessControl, Stage::TessEvaluation, Stage::Geometry, Stage::Fragment, Stage::Compute}) {
    expectPixels(shader(stage, code), equalTo({100, 60, 12, 7}), {.source = {100, 60}, .levels = 4});
  }
}

TEST(SizeQuery, IsNeverBelowOne) {
  expectPixels(fragment({"color = vec4(textureSize(source, 3), textureSize(source, 5));"}), equalTo({12, 1, 3, 1}),
               {.source = {100, 3}, .levels = 6});
}

TEST(SizeQuery, KeepsCountsOfLayersAndLevels) {
  expectPixels(fragment({"color = vec4(textureSize(layered, 1), textureQueryLevels(layered));"}),
               equalTo({30, 23, 3, 2}), {.source = {61, 47}, .levels = 2});
}

TEST(SizeQuery, IsNativeForStorageImagesAndArrayElements) {
  expectPixels(fragment({"color = vec4(imageSize(storageSource), textureSize(sources[one + 1], 0));"}),
               equalTo({61, 47, 50, 40}), {.source = {61, 47}});
}

TEST(SizeQuery, IsNativeForMultisampledImages) {
  const Shader query = fragment({"color = vec4(textureSize(multisampled), textureSamples(multisampled), 0);",
                                 "layout(binding = 11) uniform sampler2DMS multisampled;"});
  atEveryScale({}, [&](Scene& scene) {
    const Image image(testDevice(),
                      {.native = {61, 47}, .scale = scene.source.info().scale, .samples = VK_SAMPLE_COUNT_4_BIT});
    scene.descriptors.push_back(combinedSampler(FirstFreeBinding, {image}, scene.sampler));
    scene.run(query);
    EXPECT_TRUE(everyPixel(scene.target, equalTo({61, 47, 4, 0})));
  });
}

TEST(SizeQuery, IsRewrittenInMeshAndRayTracingStages) {
  for (const Stage stage : kUnrunStages) {
    EXPECT_EQ(patch(shader(stage, {"color.xy = textureSize(source, p.x);"}).words).report.features, Feature::SizeQuery);
  }
}

TEST(SizeQuery, IsRewrittenOnRectangleImages) {
  const Code code{"color.xy = textureSize(rectangle);", "layout(binding = 11) uniform sampler2DRect rectangle;"};
  EXPECT_TRUE(patch(shader(Stage::Vertex, code).words, {}, Rules::Universal).report.features.has(Feature::SizeQuery));
}

/// Draws a point that should be 4 native pixels wide, and whose colour is the size that the last stage read back.
void expectPointOfFour(std::vector<Shader> shaders, VkPrimitiveTopology topology, uint32_t vertices) {
  shaders.push_back(
      glsl(Stage::Fragment, R"(layout(location = 0) flat in float size; layout(location = 0) out vec4 color;
                                             void main() { color = vec4(size, size, 0, 0); })"));
  const Judge square = [](Point at, const Texel& texel) {
    const bool inside = std::abs(at.x - 16) < 2 && std::abs(at.y - 12) < 2;
    return inside ? showing(always({4, 4}))(at, texel) : texel == kUntouched;
  };
  for (const double scale : {0.5, 1.0, 1.5, 3.0}) {
    const Image target = blankImage({{32, 24}, scale});
    runPatched({.shaders = shaders, .target = target, .topology = topology, .vertices = vertices});
    EXPECT_TRUE(everyPixel(target, square)) << scale;
  }
}

const std::string kEmitPoint = R"(layout(location = 0) out float size;
  void emit(float width) { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = width; size = gl_PointSize; })";

TEST(PointSize, IsInNativePixelsInAVertexShader) {
  expectPointOfFour({glsl(Stage::Vertex, kEmitPoint + "void main() { gl_PointSize = 1; emit(gl_PointSize + 3); }")},
                    VK_PRIMITIVE_TOPOLOGY_POINT_LIST, 1);
}

const char* const kPointOfTwo = "void main() { gl_PointSize = 2; }";

TEST(PointSize, IsScaledOnceOnItsWayThroughAGeometryShader) {
  expectPointOfFour({glsl(Stage::Vertex, kPointOfTwo),
                     glsl(Stage::Geometry, kEmitPoint + R"(layout(points) in; layout(points, max_vertices = 1) out;
                          void main() { emit(gl_in[0].gl_PointSize + 2); EmitVertex(); })")},
                    VK_PRIMITIVE_TOPOLOGY_POINT_LIST, 1);
}

TEST(PointSize, IsScaledOnceOnItsWayThroughTessellation) {
  expectPointOfFour({glsl(Stage::Vertex, kPointOfTwo), glsl(Stage::TessControl, R"(layout(vertices = 3) out;
                       void main() {
                         gl_out[gl_InvocationID].gl_PointSize = gl_in[gl_InvocationID].gl_PointSize + 1;
                         gl_TessLevelInner[0] = gl_TessLevelOuter[gl_InvocationID] = 1;
                       })"),
                     glsl(Stage::TessEvaluation, kEmitPoint + R"(layout(triangles, point_mode) in;
                       void main() { emit(gl_in[0].gl_PointSize + 1); })")},
                    VK_PRIMITIVE_TOPOLOGY_PATCH_LIST, 3);
}

TEST(PointSize, IsInNativePixelsAsAVariableOfItsOwn) {
  const Words words = compile(Stage::Vertex, R"(
    struct Vertex { float4 position : SV_Position; [[vk::builtin("PointSize")]] float width : PSIZE; float size : A; };
    Vertex main() { Vertex v = {float4(0, 0, 0, 1), 4, 4}; return v; })",
                              {.hlsl = true});
  expectPointOfFour({{Stage::Vertex, words}}, VK_PRIMITIVE_TOPOLOGY_POINT_LIST, 1);
}

TEST(PointSize, IsScaledWhereOnlyAnInitializerGivesIt) {
  const Words words = assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %width %position %size
    OpDecorate %width BuiltIn PointSize
    OpDecorate %position BuiltIn Position
    OpDecorate %size Location 0
    %void = OpTypeVoid
    %Main = OpTypeFunction %void
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %Float = OpTypePointer Output %float
    %Vec4 = OpTypePointer Output %vec4
    %zero = OpConstant %float 0
    %one = OpConstant %float 1
    %four = OpConstant %float 4
    %middle = OpConstantComposite %vec4 %zero %zero %zero %one
    %width = OpVariable %Float Output %four
    %size = OpVariable %Float Output
    %position = OpVariable %Vec4 Output
    %main = OpFunction %void None %Main
    %start = OpLabel
    %seen = OpLoad %float %width
    OpStore %size %seen
    OpStore %position %middle
    OpReturn
    OpFunctionEnd)");
  expectPointOfFour({{Stage::Vertex, words}}, VK_PRIMITIVE_TOPOLOGY_POINT_LIST, 1);
}

TEST(PointSize, ThatIsCapturedStaysNative) {
  const Shader captured = glsl(Stage::Vertex, R"(
    layout(xfb_buffer = 0) out gl_PerVertex { vec4 gl_Position; layout(xfb_offset = 0) float gl_PointSize; };
    void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 3; })");
  const Report report = patch(captured.words, {.primitives = Primitive::Points}).report;
  EXPECT_FALSE(report.changed);
  EXPECT_EQ(report.reason, Reason::CapturedPointSize);
}

TEST(PointSize, IsRewrittenInAMeshShader) {
  const Shader mesh = shader(Stage::Mesh, {"SetMeshOutputsEXT(1, 1); gl_MeshVerticesEXT[p.x].gl_PointSize = 4;"});
  EXPECT_EQ(patch(mesh.words).report.features, Feature::PointSize);
}

TEST(PointSize, ThatIsOnlyDeclaredChangesNothing) {
  EXPECT_FALSE(patch(fullScreenTriangle().words, {.primitives = Primitive::Points}).report.changed);
}

TEST(ScaleOne, KeepsTheBitsOfAHashOfThePosition) {
  const Shader tested = shader(Stage::Fragment, {"color = vec4(hash(gl_FragCoord.xy * vec2(0.1, 0.09)));", R"(
    float hash(vec2 at) { return fract(sin(mod(dot(at, vec2(12.9898, 78.233)), 3.14)) * 43758.5453); })"});
  const Scene original({1}, {});
  original.runUnpatched(tested);
  const Scene patched({1}, {});
  EXPECT_TRUE(patched.run(tested).features.has(Feature::PixelCentre));
  EXPECT_TRUE(patched.target.read(sizeof(Texel)) == original.target.read(sizeof(Texel)));
}

TEST(ScaleOne, IsBitIdenticalToTheOriginal) {
  const char* bodies[] = {
      "color = textureLodOffset(source, vec2(p) / 37.3, 0.4, ivec2(3, -2));",
      "color = textureLod(source, (vec2(p) + 0.5) / vec2(textureSize(source, 1)), 0);",
      "color = textureLod(source, (vec2(p / 2) + 0.5) / sourceSize, 0) + textureLod(source, vec2(40 - p / 3) / 50, 0);",
      "color = textureGatherOffset(source, vec2(p) / 37.3, ivec2(one, -2), 1) * fract(p.x / 3.0);",
      "color = texelFetch(source, ivec2(sin(vec2(p)) * 60), 0) + texelFetch(source, (7 - p) / 3, 1);"};
  const Setting setting{.target = {29, 19}, .levels = 2, .sampler = {.filter = VK_FILTER_LINEAR}};
  for (const char* body : bodies) {
    for (const Stage stage : {Stage::Vertex, Stage::Fragment, Stage::Compute}) {
      const Shader tested = shader(stage, {body});
      const Scene original({1}, setting);
      original.runUnpatched(tested);
      const Scene patched({1}, setting);
      EXPECT_TRUE(patched.run(tested).changed);
      EXPECT_TRUE(patched.target.read(sizeof(Texel)) == original.target.read(sizeof(Texel))) << body;
    }
  }
}

}  // namespace
}  // namespace renderscale::test

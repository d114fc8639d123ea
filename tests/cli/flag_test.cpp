// Each flag reaches the option that it stands for.
#include <nlohmann/json.hpp>
#include <renderscale/report.hpp>

#include "cli/shell.hpp"

namespace renderscale::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Arguments : public Shell {
protected:
  Arguments() { write("a.frag", kCopy); }

  json inspect(const std::string& flags) {
    EXPECT_TRUE(succeeds("renderscale inspect a.frag --json " + flags));
    return json::parse(out_);
  }

  std::string output(const std::string& flags) {
    EXPECT_TRUE(succeeds("renderscale patch a.frag -o - " + flags));
    return out_;
  }
};

TEST_F(Arguments, HelpAndVersion) {
  EXPECT_TRUE(succeeds("renderscale --version"));
  EXPECT_THAT(out_, ContainsRegex("^renderscale [0-9]+\\.[0-9]+\\.[0-9]+\n$"));
  for (const std::string verb : {"", "patch", "translate", "inspect"}) {
    EXPECT_TRUE(succeeds("renderscale " + verb + " --help"));
    EXPECT_THAT(out_, HasSubstr("Examples:"));
  }
}

TEST_F(Arguments, MistakesAreNamed) {
  EXPECT_TRUE(fails("renderscale", "subcommand"));
  EXPECT_TRUE(fails("renderscale pach a.frag", "patch, translate, inspect, verify, run, set or status"));
  EXPECT_TRUE(fails("renderscale patch a.frag -o a.spv -MF a.d", " -MF requires -MD"));
  EXPECT_TRUE(fails("renderscale patch a.frag -o a.spv --exempt-instruction 20", "needs -g"));
  EXPECT_TRUE(fails("renderscale patch a.frag", "--output"));
  EXPECT_TRUE(fails("renderscale patch a.frag -o ''", "empty"));
  EXPECT_TRUE(fails("renderscale patch -o a.spv", "no input"));
  EXPECT_TRUE(fails("renderscale patch a.frag -o a.spv --to wgsl", "one of spirv"));
  EXPECT_TRUE(fails("renderscale patch a.frag -o a.spv -fshader-stage=texel", "no stage"));
  EXPECT_TRUE(fails("renderscale inspect a.frag --table-binding 1:1 --table-in-push-constants 0", "excludes"));
  for (const std::string value : {"1", "1:", "1:2:3", "1:-2", "1:2x", "1:4294967296"})
    EXPECT_TRUE(fails("renderscale inspect a.frag --table-binding " + value, "expected SET:BINDING")) << value;
}

TEST_F(Arguments, TheReportHasItsDocumentedKeys) {
  ASSERT_TRUE(succeeds("renderscale patch a.frag -o a.spv --report a.json"));
  EXPECT_EQ(json::parse(read("a.json")), json::parse(R"({
    "format": 1, "changed": true, "features": ["frag_coord", "texel_fetch"], "scalable": true, "reason": null,
    "dispatch": "native", "dispatch_reason": null,
    "table": {"kind": "uniform", "set": 3, "binding": 4, "offset": 0, "entries": 2, "stages": 16},
    "sets": [0],
    "textures": [{"name": "scene", "set": 0, "binding": 0, "count": 1, "slot": 1, "usage": ["fetch"],
                  "scalable": true, "reason": null}],
    "target": null})"));
  ASSERT_TRUE(succeeds("renderscale patch a.frag -o a.hlsl --report -"));
  EXPECT_EQ(
      json::parse(out_)["target"]["table"],
      json::parse(R"({"name": "RenderScaleTable", "set": 3, "binding": 4, "kind": "b", "index": 4, "space": 3})"));
}

TEST_F(Arguments, PlaceTheTable) {
  EXPECT_EQ(inspect("--table-binding 1:7")["table"]["binding"], 7);
  EXPECT_EQ(inspect("--table-in-push-constants 32")["table"],
            json::parse(R"({"kind": "push_constant", "set": null, "binding": null, "offset": 32, "entries": 2,
                            "stages": 2147483647})"));
  EXPECT_EQ(inspect("--slot 0:0:5")["textures"][0]["slot"], 5);
  write("a.frag", R"(#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D scenes[];
layout(set = 1, binding = 2) uniform Choice { int scene; };
layout(location = 0) out vec4 color;
void main() { color = texelFetch(scenes[scene], ivec2(gl_FragCoord.xy), 0); })");
  EXPECT_EQ(inspect("--table-in-buffer 1:2:64 --unsized-array-entries 8")["table"],
            json::parse(R"({"kind": "uniform", "set": 1, "binding": 2, "offset": 64, "entries": 9,
                            "stages": 2147483647})"));
}

TEST_F(Arguments, SwitchRewritesOff) {
  const json fragCoordOnly = json::array({"frag_coord"});
  EXPECT_EQ(inspect("--disable texel_fetch")["features"], fragCoordOnly);
  EXPECT_EQ(inspect("--disable texel_fetch --disable frag_coord")["changed"], false);
  EXPECT_EQ(inspect("--exempt-binding 0:0")["features"], fragCoordOnly);
  EXPECT_EQ(inspect("--exempt-instruction " + inspect("")["accesses"][0]["id"].dump())["features"], fragCoordOnly);
  write("a.frag", R"(#version 450
layout(binding = 0) uniform sampler2D scene;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = textureOffset(scene, uv, ivec2(1)); })");
  EXPECT_EQ(inspect("--disable texel_copy")["features"], json::array({"sample_offset"}));
  EXPECT_THAT(output("--to spvasm"), HasSubstr("OpImageQueryLod"));
  EXPECT_THAT(output("--to spvasm --no-level-queries"), Not(HasSubstr("OpImageQueryLod")));
  EXPECT_EQ(inspect("--host-texel-offsets --disable texel_copy")["changed"], false);
  EXPECT_EQ(inspect("--host-texel-offsets --unnormalized 0:0")["features"], json::array({"unnormalized"}));
}

TEST_F(Arguments, DisableTakesEveryRewrite) {
  std::string all;
  for (const Feature feature : kAllFeatures) all += (all.empty() ? "" : ",") + std::string(name(feature));
  EXPECT_EQ(inspect("--disable " + all)["changed"], false);
  EXPECT_TRUE(fails("renderscale inspect a.frag --disable frag_coord,blur", "screen_edge"));
}

TEST_F(Arguments, SayWhatThePipelineDraws) {
  write("a.vert", "#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex); gl_PointSize = 2; }");
  const auto features = [&](const std::string& flags) {
    EXPECT_TRUE(succeeds("renderscale inspect a.vert --json " + flags));
    return json::parse(out_)["features"];
  };
  const json both = json::array({"point_size", "screen_edge"});
  EXPECT_EQ(features(""), both);
  EXPECT_EQ(features("--primitives triangles,lines"), json::array({"screen_edge"}));
  EXPECT_EQ(features("--primitives points"), json::array({"point_size"}));
  EXPECT_EQ(features("--primitives lines"), json::array());
  EXPECT_EQ(features("--primitives points --primitives triangles"), both);
  for (const std::string value : {"quads", "lines,quads", "''"})
    EXPECT_TRUE(fails("renderscale inspect a.vert --primitives " + value, "one of points, lines, triangles")) << value;
}

TEST_F(Arguments, GiveSpecializationConstants) {
  write("a.frag", R"(#version 450
layout(constant_id = 0) const int kLength = 2;
layout(constant_id = 7) const bool kCounts = true;
layout(binding = 0) uniform sampler2D scenes[kLength];
layout(binding = 1) buffer Counter { uint count; };
layout(location = 0) out vec4 color;
void main() {
  color = texelFetch(scenes[1], ivec2(gl_FragCoord.xy), 0);
  if (kCounts) atomicAdd(count, 1);
})");
  EXPECT_EQ(inspect("--specialize 7=true")["scalable"], false);
  const json report = inspect("--specialize 7=false --specialize 0=4");
  EXPECT_EQ(report["scalable"], true);
  EXPECT_EQ(report["table"]["entries"], 5);
  // An array's length shows the bits that a spelling stands for.
  const auto bitsOf = [&](const std::string& value) {
    return inspect("--disable texel_fetch --specialize 0=" + value)["textures"][0]["count"];
  };
  EXPECT_EQ(bitsOf("0x1f"), 31);
  EXPECT_EQ(bitsOf("2.0"), 0x40000000);
  EXPECT_EQ(bitsOf("5e-1"), 0x3F000000);
  EXPECT_EQ(bitsOf("-2"), 0xFFFFFFFE);
  for (const std::string value :
       {"0", "0=", "=1", "x=1", "-1=1", "0=yes", "0=1x", "0=1.5f", "0=4294967296", "0=-2147483649", "0=1e39", "0=0x"})
    EXPECT_TRUE(fails("renderscale inspect a.frag --specialize=" + value, "expected ID=VALUE")) << value;
  EXPECT_TRUE(fails("renderscale inspect a.frag --specialize 0=1 --specialize 0=2", "constant 0 is given twice"));
}

TEST_F(Arguments, InspectSaysWhatWasFoundAndDone) {
  write("a.frag", R"(#version 450
layout(binding = 0) uniform sampler2D glow;
layout(set = 2, binding = 0) uniform Blur { vec2 step; };
layout(location = 0) out vec4 color;
void main() {
  vec2 uv = gl_FragCoord.xy / 64;
  color = (texture(glow, uv - step) + texture(glow, uv + step)) / 2;
})");
  EXPECT_TRUE(succeeds("renderscale inspect a.frag"));
  EXPECT_THAT(out_, HasSubstr("rewrites  frag_coord: " + std::string(describe(Feature::FragCoord))));
  EXPECT_THAT(out_, ContainsRegex("glow +blur +" + std::string(describe(Usage::Blur))));
  EXPECT_THAT(out_, ContainsRegex("glow +only_blur +" + std::string(describe(Usage::OnlyBlur))));
  EXPECT_THAT(out_, Not(HasSubstr(std::string(describe(Usage::Sample)))));
  EXPECT_EQ(inspect("")["sets"], json::array({0, 2}));
}

TEST_F(Arguments, InspectExplainsAccessesAndDispatch) {
  write("a.comp", R"(#version 450
layout(binding = 0, rgba8) uniform image2D target;
layout(binding = 1) uniform sampler2D scene;
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  vec4 color = texelFetch(scene, ivec2(99 - p.x, 7), 0);
  imageStore(target, p, color);
})");
  EXPECT_TRUE(succeeds("renderscale inspect a.comp"));
  EXPECT_THAT(out_, ContainsRegex("dispatch +scaled: independent invocations"));
  EXPECT_THAT(out_, ContainsRegex("fetch +[0-9]+ +scene +a.comp:6 +position, flipped +centre\n"));
  EXPECT_THAT(out_, ContainsRegex("write +- +target +a.comp:7"));
}

TEST_F(Arguments, OfGlslc) {
  EXPECT_THAT(output("--to spvasm --target-env=vulkan1.2"), HasSubstr("Version: 1.5"));
  EXPECT_THAT(output("--to spvasm -fentry-point=shade"), HasSubstr("OpEntryPoint Fragment %shade \"shade\""));
  EXPECT_THAT(output("--to spvasm -g"), HasSubstr("OpLine"));
  EXPECT_THAT(output("--to spvasm"), Not(HasSubstr("OpLine")));
  EXPECT_THAT(output("--to spvasm -O0"), HasSubstr("OpFunctionCall"));
  for (const std::string level : {"-O", "-Os"})
    EXPECT_THAT(output("--to spvasm --validate " + level), Not(HasSubstr("OpFunctionCall")));

  write("a.frag", "#version 450\nout vec4 color;\nvoid main() { color = vec4(ON, LEVEL, TWICE(4), 0); }");
  EXPECT_THAT(output("--to glsl -fauto-map-locations -DON -D LEVEL=2 '-DTWICE(x)=2*x'"),
              HasSubstr("vec4(1.0, 2.0, 8.0, 0.0)"));
  write("a.frag", "float4 main() : SV_Target { return 3; }");
  EXPECT_THAT(output("--to glsl -x hlsl"), HasSubstr("vec4(3.0)"));
}

TEST_F(Arguments, PickVersionsAndNames) {
  EXPECT_THAT(output("--to opengl-glsl --glsl-version 330"), HasSubstr("#version 330\n"));
  EXPECT_THAT(output("--to essl --essl-version 300"), HasSubstr("#version 300 es\n"));
  EXPECT_THAT(output("--to hlsl --shader-model 5.0"), HasSubstr("register(t0)"));
  EXPECT_THAT(output("--to hlsl --shader-model 6.8"), HasSubstr("space0")) << "the highest that an error asks for";
  EXPECT_TRUE(succeeds("renderscale patch a.frag -o a.metal --msl-version 2.4 --report -"));
  EXPECT_EQ(json::parse(out_)["target"]["version"], 24);
  EXPECT_THAT(output("--to c --array-name copy"), HasSubstr("uint32_t copy[]"));
}

TEST_F(Arguments, TranslateDoesNotPatch) {
  EXPECT_TRUE(succeeds("renderscale translate a.frag -o - --to glsl"));
  EXPECT_THAT(out_, HasSubstr("color = texelFetch(scene, ivec2(gl_FragCoord.xy), 0);"));
}

}  // namespace
}  // namespace renderscale::test

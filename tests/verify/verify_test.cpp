#include <nlohmann/json.hpp>
#include <renderscale/report.hpp>

#include "cli/shell.hpp"
#include "tools/verify/judge.hpp"

namespace renderscale::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using verify::Picture;
using verify::Texel;

const std::string kCases = "'" PROJECT_FOLDER "/tests/verify/'";
const std::string kMirror = "'" PROJECT_FOLDER "/examples/mirror.frag'";

/// A fragment shader with `scene`, `uv` and `color`.
std::string fragment(const std::string& rest) {
  return "#version 450\nlayout(binding = 0) uniform sampler2D scene;\nlayout(location = 0) in vec2 uv;\n"
         "layout(location = 0) out vec4 color;\n" +
         rest;
}

class Verify : public Shell {
protected:
  Verify() { setenv("GALLIVM_PERF", "nopt", 1); }  // lavapipe then compiles twice as fast

  /// The JSON report.
  json report(const std::string& arguments, const std::string& environment = "") {
    code_ = run(environment + " renderscale verify --report report.json " + arguments);
    return json::parse(read("report.json"), nullptr, false);
  }
  std::string causeOf(const std::string& source, const std::string& flags = "") {
    write("a.frag", source);
    const json found = report("a.frag " + flags);
    return found["cause"].is_null() ? found["verdict"] : found["cause"];
  }

  int code_ = 0;
};

TEST_F(Verify, TheMirrorIsRightAndNeedsItsFetchPatched) {
  EXPECT_TRUE(succeeds("renderscale verify " + kMirror));
  EXPECT_THAT(out_, HasSubstr("mirror.frag: right: at scales 1 and 3, and wrong without patching"));
  EXPECT_EQ(run("renderscale verify --disable texel_fetch " + kMirror), 1);
  EXPECT_THAT(out_, HasSubstr("mirror.frag: mismatch: at scale 3"));
}

TEST_F(Verify, EachRewriteIsMissedWhenItIsLeftOut) {
  for (const Feature feature : kAllFeatures) {
    if (feature == Feature::PointSize || feature == Feature::ScreenEdge || feature == Feature::Dispatch) continue;
    const std::string rewrite(name(feature));
    const std::string flags = feature == Feature::Unnormalized ? " --unnormalized 0:0" : "";
    const std::string file = kCases + "needs/" + rewrite + ".frag" + flags;
    const json patched = report(file + " --scale 1.5");
    EXPECT_EQ(patched["verdict"], "right") << rewrite << ": " << out_ << err_;
    EXPECT_THAT(patched["patch"]["features"], testing::Contains(rewrite));
    EXPECT_EQ(report(file + " --disable " + rewrite)["verdict"], "mismatch") << rewrite;
    EXPECT_EQ(code_, 1);
  }
}

TEST_F(Verify, ARewriteThatWasLeftOutIsLookedForWithEveryGuess) {
  const std::string source = fragment(
      "layout(push_constant) uniform Push { int mode; };"
      "void main() { color = mode == 4 ? textureOffset(scene, uv, ivec2(1, 0)) : uv.xyxy; }");
  EXPECT_EQ(causeOf(source, "--disable sample_offset"), "centres");
}

TEST_F(Verify, ASmallWrongSpriteInALargePictureIsAMismatch) {
  const std::string source = fragment(
      "void main() { ivec2 p = ivec2(gl_FragCoord.xy);"
      "  color = max(p.x, p.y) < 8 ? texelFetch(scene, p + 20, 0) : texture(scene, uv); }");
  EXPECT_EQ(causeOf(source, "--size 160x120"), "right");
  EXPECT_EQ(causeOf(source, "--size 160x120 --disable texel_fetch"), "centres");
}

TEST_F(Verify, HlslsRegistersMayShareTheirNumbers) {
  write("a_cs.hlsl", R"(
      Texture2D scene : register(t0); RWTexture2D<float4> picture : register(u0); cbuffer Tint : register(b0) { float gain; };
      [numthreads(8, 8, 1)] void main(uint3 id : SV_DispatchThreadID) { picture[id.xy] = gain * scene[id.xy]; })");
  EXPECT_EQ(report("a_cs.hlsl --uniform gain=0.5")["verdict"], "right") << out_ << err_;
  EXPECT_EQ(report("a_cs.hlsl --disable texel_fetch")["verdict"], "mismatch");
}

TEST_F(Verify, ANameThatNoShaderOfABatchUsesIsAnError) {
  write("in/a.frag", fragment("void main() { color = uv.xyxy; }"));
  write("in/b.frag",
        fragment("layout(push_constant) uniform P { float radius; }; void main() { color = radius * uv.xyxy; }"));
  EXPECT_TRUE(succeeds("renderscale verify in --uniform radius=2"));
  EXPECT_TRUE(fails("renderscale verify in --uniform radus=2", "radus names nothing in any shader"));
}

TEST_F(Verify, TheReportNeverReplacesATexture) {
  write("shot.json", "kept");
  EXPECT_TRUE(fails("renderscale verify --texture scene=shot.json --report shot.json " + kMirror, "replace a texture"));
  EXPECT_EQ(read("shot.json"), "kept");
}

TEST_F(Verify, AKernelWhoseDispatchIsLeftAloneIsSaidToStayNative) {
  EXPECT_TRUE(succeeds("renderscale verify --disable dispatch " + kCases + "needs/dispatch.comp"));
  EXPECT_THAT(out_, HasSubstr("'picture' stays native"));
  EXPECT_EQ(report("--disable texel_fetch " + kCases + "needs/dispatch.comp")["verdict"], "mismatch");
}

TEST_F(Verify, TheProjectsOwnShadersAreRightAtWholeAndFractionalScales) {
  for (const char* scale : {"2", "1.25"}) {
    const json all = report("'" PROJECT_FOLDER "'/tools/demo/game/shaders/*.frag '" PROJECT_FOLDER
                            "'/tools/demo/game/shaders/*.comp '" PROJECT_FOLDER "'/examples/host/*.frag --scale " +
                            std::string(scale));
    EXPECT_GE(all["summary"]["files"], 10);
    EXPECT_EQ(all["summary"]["right"], all["summary"]["files"]) << out_ << err_;
  }
}

TEST_F(Verify, MadeUpResourcesAreValidVulkan) {
  const std::string validated =
      "ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 "  // stdbuf loads its library before the sanitizer's
      "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LOADER_DEBUG=layer "
      "VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT stdbuf -oL";
  for (const char* flags :
       {"--scale 1.5 --specialize 0=4", "--table-in-buffer 0:7:32", "--table-in-push-constants 32"}) {
    const json all =
        report(kCases + "interfaces " + kCases + "needs/image_store.frag -j1 --size 32x16 " + flags, validated);
    EXPECT_EQ(all["summary"]["right"], 6) << flags << out_;
    EXPECT_THAT(err_, HasSubstr("Insert instance layer"));
    EXPECT_THAT(out_, Not(HasSubstr("Validation Error")));
  }
}

TEST_F(Verify, MultisampledTexturesHoldAPicture) {
  EXPECT_EQ(report(kCases + "interfaces/resolve.frag --size 24x16 --disable texel_fetch")["cause"], "centres");
}

TEST_F(Verify, DepthAndBuffersAreComparedToo) {
  EXPECT_EQ(causeOf(fragment("void main() { color = uv.xyxy; gl_FragDepth = texelFetch(scene, ivec2(gl_FragCoord.xy), "
                             "0).r; }"),
                    "--disable texel_fetch"),
            "centres");
  EXPECT_THAT(out_, HasSubstr("'depth'"));
  EXPECT_EQ(report(kCases + "interfaces/histogram.comp --disable texel_fetch")["cause"], "buffer");
}

TEST_F(Verify, APictureThatProvesNothingIsNeverRight) {
  EXPECT_EQ(causeOf(fragment("void main() { if (gl_FragCoord.x > 0) discard; color = uv.xyxy; }")), "blank");
  EXPECT_EQ(code_, 0);
  EXPECT_THAT(out_, HasSubstr("unchecked: its picture is blank"));
  EXPECT_EQ(causeOf(fragment("void main() { color = vec4(0.5); }")), "constant");
  EXPECT_EQ(causeOf(fragment("void main() { color = sqrt(-1 - texture(scene, uv)); }")), "not_a_number");
  EXPECT_EQ(causeOf("#version 450\nlayout(binding = 0, input_attachment_index = 0) uniform subpassInputMS scene; "
                    "layout(location = 0) out vec4 color;"
                    "void main() { color = subpassLoad(scene, 1); }"),
            "unsupported");
  write("a.vert", kPlain);
  EXPECT_EQ(report("a.vert")["cause"], "other_stage");
}

TEST_F(Verify, ALoopThatMadeUpValuesNeverEndIsCutShort) {
  const std::string source = fragment(
      "layout(push_constant) uniform Push { int step; };"
      "vec4 sum() { vec4 v = uv.xyxy; for (int i = 0; i != 21; i += 2 * step + STRIDE) v += 0.01; return v; }"
      "void main() { color = sum() * texelFetch(scene, ivec2(gl_FragCoord.xy), 0); }");
  EXPECT_EQ(causeOf(source, "-DSTRIDE=2"), "endless");
  EXPECT_THAT(out_, HasSubstr("unchecked: its loops don't end within 50000 rounds"));
  // Only a step of 0 ends this one, and that is the second guess.
  EXPECT_EQ(causeOf(source, "-DSTRIDE=3"), "right");
  EXPECT_EQ(causeOf(source, "-DSTRIDE=3 --disable texel_fetch"), "centres");

  write("a.comp",
        "#version 450\nlayout(binding = 0) buffer Lock { uint taken; };"
        "void main() { while (atomicOr(taken, 1) != 0) {} }");
  EXPECT_EQ(report("a.comp")["cause"], "endless");
}

TEST_F(Verify, GivenTexturesAndUniformsReachTheShaderAndItsPicturesAreWritten) {
  write("a.frag", fragment("layout(push_constant) uniform Push { int key; } push;"
                           "layout(binding = 1) uniform Look { vec2 unused; vec3 tint; } look;"
                           "void main() { if (push.key != -77) discard;"
                           "  color = texelFetch(scene, ivec2(gl_FragCoord.xy), 0) * vec4(look.tint, 1); }"));
  const auto paint = [](int x, int y) { return Texel{x < 4 ? 1.F : 0.F, 1, y < 2 ? 1.F : 0.F, 1}; };
  write("shot.png", encodePng(Picture({8, 6}, paint)));
  EXPECT_EQ(report("a.frag")["cause"], "blank");
  const json found =
      report("a.frag --texture scene=shot.png --uniform key=-77 --uniform look.tint=1,0,1 --scale 2 -o out");
  EXPECT_EQ(found["verdict"], "right");
  EXPECT_THAT(files("out"), ElementsAre("a.frag.difference.png", "a.frag.native.png", "a.frag.scaled.png"));

  const Picture expected({8, 6}, [&](int x, int y) { return Texel{paint(x, y)[0], 0, paint(x, y)[2], 1}; });
  EXPECT_EQ(verify::decodePng(read("out/a.frag.native.png")).texels, expected.texels);
  EXPECT_EQ(verify::decodePng(read("out/a.frag.scaled.png")).texels, resizedAsBlocks(expected, {16, 12}).texels);
  EXPECT_TRUE(fails("renderscale verify a.frag --uniform key=-77 --texture scene=out/a.frag.native.png -o out",
                    "would replace a texture"));
}

TEST_F(Verify, BadFlagsGetClearErrors) {
  write("a.frag", fragment("layout(push_constant) uniform Push { uint taps; vec2 step; } push;"
                           "void main() { color = texture(scene, uv + push.step * push.taps); }"));
  for (const auto& [flags, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"--uniform aps=1",
            "--uniform aps names nothing here (its textures: scene; its uniforms: push.taps, push.step)"},
           {"--uniform step=1,2,3", "it holds 2 numbers, not 3"},
           {"--uniform taps=-1", "whole numbers from 0 to 4294967295"},
           {"--uniform taps=1,", "expected NAME=NUMBER"},
           {"--texture scene", "expected NAME=FILE"},
           {"--texture scene=a.frag", "a.frag: it is no PNG file"},
           {"--texture scene=none.png", "none.png: can't read it"},
           {"--scale 0", "from 0.25 to 16"},
           {"-o -", "must name a folder"},
           {"--size 64", "such as 320x240"},
           {"--device abacus", "no Vulkan device has 'abacus' in its name"}}) {
    EXPECT_TRUE(fails("renderscale verify a.frag " + flags, message));
  }
}

TEST_F(Verify, OnlyThisCommandNeedsVulkan) {
  write("in/a.frag", kCopy);
  write("in/b.frag", kCopy);
  write("broken/libvulkan.so.1", "no library");
  EXPECT_TRUE(succeeds("LD_LIBRARY_PATH=broken renderscale patch in -o out"));
  EXPECT_TRUE(fails("LD_LIBRARY_PATH=broken renderscale verify in/a.frag", "there is no Vulkan device"));
  EXPECT_TRUE(fails("VK_DRIVER_FILES=none VK_ICD_FILENAMES=none renderscale verify in", "there is no Vulkan device"));
  EXPECT_EQ(std::ranges::count(err_, '\n'), 1);
}

TEST_F(Verify, AHangOrACrashOfTheDriverCostsOnlyItsShader) {
  for (const std::string variable : {"crashAlways", "crashIfPatched", "loseDevice", "plain", "sleepForEver", "works"}) {
    write("in/" + variable + ".frag",
          fragment("void main() { vec4 " + variable + " = gl_FragCoord / 72; color = " + variable + "; }"));
  }
  const json all = report("in -j1 --time-limit 3", "LD_LIBRARY_PATH='" FAULTY_LOADER_FOLDER "'");
  std::vector<std::string> verdicts;
  for (const json& file : all["files"]) verdicts.push_back(file["verdict"]);
  EXPECT_THAT(verdicts, ElementsAre("unchecked", "mismatch", "unchecked", "right", "unchecked", "right"));
  EXPECT_THAT(out_, HasSubstr("sleepForEver.frag: unchecked: running the original: still not done after 3 s"));
  EXPECT_THAT(err_, HasSubstr("6 shaders: 2 right, 1 mismatched, 3 unchecked, 0 failed"));
  EXPECT_EQ(code_, 1);
}

// The patcher has none of the following faults, so they are drawn by hand.

Texel slope(float x, float y) { return {x / 32, y / 32, 0, 1}; }
Texel speckle(int x, int y) { return {static_cast<float>((x * 7 + y * 13) % 10) / 10, 0, 0, 1}; }

TEST(Judge, OneBitIsAMismatchAtScaleOne) {
  const verify::Output original{"color", {1, 2, 3, 4}, Picture({1, 1})};
  verify::Output other = original;
  EXPECT_FALSE(compareBits(original, other));
  other.bits[3] ^= 1;
  EXPECT_TRUE(compareBits(original, other));
}

TEST(Judge, AMirroredPlaceInsideEachTexelIsASawtooth) {
  const Picture native({32, 32}, [](int x, int y) { return slope(static_cast<float>(x), static_cast<float>(y)); });
  const Picture smooth = resizedSmoothly(native, {96, 96});
  EXPECT_FALSE(verify::compareRamps({native}, smooth));
  EXPECT_FALSE(verify::compareRamps({native}, resizedAsBlocks(native, {96, 96})));
  const Picture sawtooth(smooth.size, [&](int x, int y) { return smooth.at(x / 3 * 3 + 2 - x % 3, y); });
  EXPECT_TRUE(verify::compareRamps({native}, sawtooth));
}

TEST(Judge, RoundingToEightBitsIsNoShift) {
  const auto steps = [](float x) { return Texel{std::floor(x + 0.1F) / 255, 0, 0, 1}; };
  const Picture native({32, 32}, [&](int x, int) { return steps(static_cast<float>(x)); });
  const Picture scaled({96, 96}, [&](int x, int) { return steps(static_cast<float>(x - 1) / 3); });
  EXPECT_FALSE(verify::compareRamps({native}, scaled));
}

TEST(Judge, FaultsThatOnlyAFractionalScaleHasAreFound) {
  const Picture native({32, 32}, speckle);
  const Picture right = resizedAsBlocks(native, {48, 48});
  EXPECT_FALSE(verify::compareTexels({native}, right));
  EXPECT_FALSE(verify::findStrays({native}, right));
  const Picture byCorners(right.size, [&](int x, int y) { return native.at(x * 2 / 3, y * 2 / 3); });
  EXPECT_TRUE(verify::compareTexels({native}, byCorners));
  const Picture unwritten(right.size, [&](int x, int y) { return x % 24 == 1 ? Texel{} : right.at(x, y); });
  EXPECT_TRUE(verify::findStrays({native}, unwritten));
}

}  // namespace
}  // namespace renderscale::test

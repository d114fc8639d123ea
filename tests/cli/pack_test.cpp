// Cemu's graphic packs.
#include <nlohmann/json.hpp>

#include "cli/shell.hpp"

namespace renderscale::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kRules = R"([Definition]
path = "Game/Graphics #1"
version = 7

[Default]
$gain = 1
$wide:int = 0
$taps:int = 1

[Preset]
name = 4:3
category = Shape

[Preset]
name = 16:9
category = Shape
$wide = 1

[Preset]
name = Dim
category = Light
condition = $wide == 0
$gain = 0.25

[Preset]
name = "Bright"  ; a comment
category = Light
condition = $wide == 0
default = 1
$gain = 3

[Preset]
name = Glaring
category = Light
condition = ($wide + 1) == 2
$gain = 9
$taps = 2
)";

const std::string kHeader = R"(#version 420
// Costs $5.
#ifdef VULKAN
layout(set = 1, binding = 0) uniform sampler2D scene;
#else
layout(binding = 0) uniform sampler2D scene;
#endif
layout(location = 0) out vec4 color;
#define FETCHED texelFetch(scene, ivec2(gl_FragCoord.xy), 0)
)";

class Packs : public Shell {
protected:
  Packs() { write("in/rules.txt", kRules); }

  void writeShader(const std::string& code) const { write("in/1_2_ps.txt", kHeader + code); }

  /// What inspect says the shader's variables are.
  json values(const std::string& flags = "") {
    EXPECT_TRUE(succeeds("renderscale inspect in/1_2_ps.txt --json " + flags));
    return json::parse(out_, nullptr, false)["fixed"]["variables"];
  }

  /// The patched pack's shader, with all constants folded, as an emulator would compile it.
  std::string compiled(const std::string& flags) {
    EXPECT_TRUE(succeeds("renderscale translate out/1_2_ps.txt --to spvasm -O -o - " + flags));
    return out_;
  }
};

TEST_F(Packs, GiveVariablesTheValuesThatCemuWould) {
  writeShader("void main() { color = vec4($gain * $taps); }");
  EXPECT_EQ(values(), json({{"$gain", "3.000000"}, {"$taps", "1"}}));
  EXPECT_EQ(values("--preset Dim")["$gain"], "0.250000");
  EXPECT_EQ(values("--preset Shape=16:9"), json({{"$gain", "9.000000"}, {"$taps", "2"}}));
  EXPECT_EQ(values("--preset Glaring --preset 16:9")["$taps"], "2");
  EXPECT_TRUE(fails("renderscale inspect in --preset Glaring", "can't be picked together"));
  EXPECT_TRUE(fails("renderscale inspect in --preset Dim --preset Bright", "can't be picked together"));
  EXPECT_TRUE(fails("renderscale inspect in --preset Dark", "\n  Light=Dim\n"));
}

TEST_F(Packs, ComputeAsCemuDoes) {
  writeShader("void main() { color = vec4($x); }");
  for (const auto& [line, value] :
       std::vector<std::pair<std::string, std::string>>{{"$x = 1 + $a * -3", "-5.000000"},
                                                        {"$x = 2^3^2 - (1 - 2 - 3)", "516.000000"},
                                                        {"$x:int = 7/2", "3"},
                                                        {"$x = 1/0 + 7.4 % 4", "3.000000"},
                                                        {"$x = 0x10 + 010", "32.000000"},
                                                        {"$x=1e2>=100#no", "1.000000"},
                                                        {"$x = 1/3", "0.333333"}}) {
    write("in/rules.txt", "\xEF\xBB\xBF[DEFAULT]\r\n\t$a = 2\r\n" + line);
    EXPECT_EQ(values()["$x"], value) << line;
  }
  for (const std::string text : {"1,5", "", "(1", "1 2", "$b", "1.0f", "-$a"}) {
    write("in/rules.txt", "[Default]\n$a = 2\n$x = " + text);
    EXPECT_TRUE(fails("renderscale inspect in", "in/rules.txt:3: error: $x = " + text));
  }
  write("in/rules.txt", "[Default]\n$x = " + std::string(100000, '('));
  EXPECT_TRUE(fails("renderscale inspect in", "nested too deeply"));

  write("in/rules.txt", "[Preset]\nname = a\n$x = 1,5\n[Preset]\nname = b\n$x = 2");
  EXPECT_EQ(values()["$x"], "2.000000");
  EXPECT_THAT(err_, HasSubstr("in/rules.txt:3: warning: "));
}

TEST_F(Packs, NameAVariableThatHasNoValue) {
  writeShader("void main() { color = vec4($gian); }");
  EXPECT_TRUE(fails("renderscale inspect in", "uses $gian, to which in/rules.txt gives no value"));
  EXPECT_TRUE(fails("rm in/rules.txt; renderscale inspect in", "no rules.txt beside it"));
}

TEST_F(Packs, ComeOutWhole) {
  writeShader("#if $wide\nvoid main() { color = vec4($gain); }\r\n#else\nvoid main() {}\n#endif");
  write("in/content/font.bin", std::string(9, '\0'));
  write("in/output.glsl", kPlain);
  write("in/3_4_ps.txt", "#version 420\nuniform float loose;\nvoid main() {}");
  EXPECT_TRUE(succeeds("renderscale patch in -o out && diff -r in out"));
  EXPECT_EQ(err_, "2 shaders: 0 patched, 2 fine as they were, 0 failed; 3 other files copied\n");
  EXPECT_TRUE(succeeds("renderscale patch in -o modules --to spirv"));
  EXPECT_THAT(files("modules"), ElementsAre("1_2_ps.txt.spv", "3_4_ps.txt.spv"));
  EXPECT_TRUE(fails("renderscale patch in -o out --report in/rules.txt", "would replace"));
}

TEST_F(Packs, KeepTheCommentsAboveTheirVersion) {
  const std::string credit = "// By somebody.\n/* #version 1 */\n";
  write("in/1_2_ps.txt", credit + kHeader + "void main() { color = FETCHED; }");
  EXPECT_TRUE(succeeds("renderscale patch in -o out"));
  EXPECT_THAT(read("out/1_2_ps.txt"), testing::StartsWith(credit + "#version 450\n// Patched by renderscale."));
}

TEST_F(Packs, KeepTheirPresetsWorking) {
  writeShader(R"(#define WIDE $wide
const float twice = 2 * $gain, more = twice + 0.5;
const float most = more * $taps;
void main() {
#if WIDE
  color = FETCHED * -most;
#else
  color = FETCHED * most;
#endif
})");
  for (const std::string api : {" --target-env vulkan1.1", " --target-env opengl"}) {
    ASSERT_TRUE(succeeds("renderscale patch in -o out -q" + api));
    EXPECT_EQ(err_, "");
    EXPECT_THAT(compiled("-DRENDERSCALE" + api), testing::AllOf(HasSubstr("renderScale"), HasSubstr("%float 6.5\n")));
    EXPECT_THAT(compiled("-DRENDERSCALE --preset 16:9" + api),
                testing::AllOf(HasSubstr("renderScale"), HasSubstr("%float -37\n")));
    // Cemu itself binds no table.
    EXPECT_THAT(compiled("--preset 16:9" + api),
                testing::AllOf(Not(HasSubstr("renderScale")), HasSubstr("%float -37\n")));
  }
  EXPECT_TRUE(fails("renderscale patch out -o again", "patched already"));
}

TEST_F(Packs, PatchWhatOnlyAnotherPresetCompiles) {
  writeShader("void main() {\n#if $wide\n  color = FETCHED;\n#endif\n}");
  ASSERT_TRUE(succeeds("renderscale patch in -o out --report -"));
  EXPECT_EQ(json::parse(out_)["files"][0]["textures"][0]["slot"], 1);
  EXPECT_THAT(compiled("-DRENDERSCALE --preset 16:9"), HasSubstr("renderScale"));
  EXPECT_THAT(compiled("-DRENDERSCALE"), Not(HasSubstr("renderScale")));
}

TEST_F(Packs, FromBeforeVulkanAreForOpenGl) {
  write("in/1_2_ps.txt",
        "#version 420\nuniform float loose;\nout vec4 c;\nvoid main() { c = gl_FragCoord * loose * $gain; }");
  ASSERT_TRUE(succeeds("renderscale patch in -o out"));
  EXPECT_THAT(compiled("-DRENDERSCALE --preset Dim"),
              testing::AllOf(HasSubstr("renderScale"), HasSubstr("%float 0.25\n")));
}

TEST_F(Packs, SayWhichPresetTheyFixed) {
  writeShader("void main() { color = FETCHED * $taps.5; }");
  EXPECT_TRUE(succeeds("renderscale patch in -o out"));
  EXPECT_THAT(err_, HasSubstr("warning: the output always has taps = 1, by the preset 'Light=Bright'"));
  EXPECT_TRUE(succeeds("renderscale patch in -o out -q --preset 16:9"));
  EXPECT_THAT(read("out/1_2_ps.txt"), HasSubstr("it has taps = 2, by the preset 'Light=Glaring'."));
  EXPECT_THAT(compiled("-DRENDERSCALE"), HasSubstr("%float 2.5\n"));

  EXPECT_TRUE(succeeds("renderscale patch in/1_2_ps.txt -o alone.spv -MD"));
  EXPECT_THAT(err_, HasSubstr("taps = 1"));
  EXPECT_EQ(read("alone.spv.d"), "alone.spv: in/1_2_ps.txt in/rules.txt\n");
}

}  // namespace
}  // namespace renderscale::test

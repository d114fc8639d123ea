// What names, flags and content say about a file's language and stage.
#include "cli/shell.hpp"

namespace renderscale::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kHlsl = "float4 main(float4 at : SV_Position) : SV_Target { return at; }";
constexpr const char* kHlslVertex = "float4 main(float4 at : POSITION) : SV_Position { return at; }";
constexpr const char* kSpirvMagic = "\x03\x02\x23\x07";

using Names = Shell;

TEST_F(Names, OfOpenGlAndDirect3dNeedNoFlags) {
  for (const std::string name : {"a.fs", "b.fsh", "c_fs.glsl", "d.ps"}) write("in/" + name, kCopy);
  for (const std::string name : {"e.ps", "f_ps.hlsl", "BlurPS.fx", "PixelShader.hlsl"}) write("in/" + name, kHlsl);
  write("in/h.vs", kPlain);
  write("in/i.vs", kHlslVertex);
  write("in/j.vsh", kHlslVertex);
  EXPECT_TRUE(succeeds("renderscale translate in -o out --to spvasm"));
  EXPECT_EQ(err_, "11 shaders: 11 translated, 0 failed\n");
  EXPECT_TRUE(
      succeeds("cd out && grep -l 'OpEntryPoint Vertex' * | xargs && grep -l 'OpEntryPoint Fragment' * | wc -l"));
  EXPECT_EQ(out_, "h.vs.spvasm i.vs.spvasm j.vsh.spvasm\n8\n");
}

TEST_F(Names, ThatOtherFilesShareAreSkipped) {
  write("in/a.frag", kCopy);
  write("in/._a.frag", std::string(8, '\0'));
  write("in/Program.cs", "class Program { static void Main() {} }");
  write("in/common.hlsl", "struct Out { float4 at : SV_Position; };");
  EXPECT_TRUE(succeeds("renderscale patch in -o out"));
  EXPECT_EQ(err_, "1 shader: 1 patched, 0 fine as they were, 0 failed; 3 other files skipped\n");
}

TEST_F(Names, ThatLeaveAShaderOutSayWhy) {
  write("in/blur.fx", kHlsl);
  write("in/glow_ps.hlsl", "float4 Glow() : SV_Target { return 1; }");
  EXPECT_TRUE(fails("renderscale patch in -o out", "in/blur.fx: warning: skipped, since its name gives no stage"));
  EXPECT_THAT(err_, HasSubstr("in/glow_ps.hlsl: warning: skipped, since it has no function main"));
  EXPECT_TRUE(succeeds("renderscale patch in -o out -e Glow"));
  EXPECT_THAT(files("out"), ElementsAre("glow_ps.hlsl"));

  EXPECT_TRUE(fails("renderscale inspect in/blur.fx", "stage is unknown"));
  write("effect.fx", std::string(kHlsl) + "\ntechnique T { pass P { PixelShader = compile ps_3_0 main(); } }");
  EXPECT_TRUE(fails("renderscale inspect effect.fx -fshader-stage=pixel", "this is an effect file"));
}

TEST_F(Names, ThatSayNothingLeaveItToTheContent) {
  write("a.txt", kHlsl);
  EXPECT_TRUE(fails("renderscale inspect a.txt", "its name gives no language"));
  EXPECT_TRUE(succeeds(
      "renderscale patch a.txt -fshader-stage=ps -o b.txt && renderscale translate a.txt -fshader-stage=ps -o c"));
  EXPECT_THAT(read("b.txt"), HasSubstr("cbuffer RenderScaleTable"));
  EXPECT_TRUE(succeeds("renderscale inspect c && renderscale inspect c -fshader-stage=frag"));
}

TEST_F(Names, WinOverFlagsInABatch) {
  write("in/blur.glsl", kCopy);
  write("in/copy.comp", "#version 450\nvoid main() {}");
  write("in/quad_vs.hlsl", kHlslVertex);
  for (const std::string inputs : {"in", "in/*", "in --from glsl"}) {
    EXPECT_TRUE(succeeds("rm -rf out; renderscale translate " + inputs + " -fshader-stage=frag --to spvasm -o out"));
    EXPECT_THAT(read("out/blur.spvasm"), HasSubstr("OpEntryPoint Fragment"));
    EXPECT_THAT(read("out/copy.comp.spvasm"), HasSubstr("OpEntryPoint GLCompute"));
    EXPECT_THAT(read("out/quad_vs.spvasm"), HasSubstr("OpEntryPoint Vertex"));
  }
  EXPECT_TRUE(succeeds("renderscale translate in/copy.comp -fshader-stage=frag --to spvasm -o -"));
  EXPECT_THAT(out_, HasSubstr("OpEntryPoint Fragment"));
  EXPECT_THAT(err_, HasSubstr("though its name says comp"));
}

TEST_F(Names, OfOutputsAreClearOrRefused) {
  write("a.frag", kCopy);
  for (const std::string name : {"x.txt", "x.wgsl", "x.dxil", "x.frag.out"})
    EXPECT_TRUE(fails("renderscale patch a.frag -o " + name, "doesn't say which language")) << name;
  EXPECT_THAT(files(), ElementsAre("a.frag"));
  for (const std::string name : {"x", "x.bin", "x.spv.tmp"}) {
    EXPECT_TRUE(succeeds("renderscale patch a.frag -o " + name));
    EXPECT_THAT(read(name), StartsWith(kSpirvMagic));
  }
  EXPECT_TRUE(fails("renderscale translate x -o x.vs", "doesn't say which language"));
  EXPECT_TRUE(succeeds("renderscale patch a.frag -o x.fs && renderscale patch a.frag -o x.ps"));
  EXPECT_THAT(read("x.fs"), StartsWith("#version"));
  EXPECT_THAT(read("x.ps"), HasSubstr("SV_Position"));
}

TEST_F(Names, NeverLetAModuleReplaceSource) {
  for (const std::string name : {"a.fs", "a.frag", "a.shader", "a", "a.bin", "a.spv"}) {
    const std::string command = "renderscale patch " + name + " --from glsl -fshader-stage=frag --overwrite -o " + name;
    write(name, kCopy);
    for (const std::string to : {" --to spirv", " --to spvasm", " --to c"})
      EXPECT_TRUE(fails(command + to, "would replace source")) << name << to;
    run(command);
    EXPECT_THAT(read(name), StartsWith("#version")) << name;
  }
  write("b.frag", kCopy);
  ASSERT_TRUE(succeeds("ln -s a.frag link.spv"));
  for (const std::string output : {"a", "a.bin", "link.spv", "a.frag --to spirv", "a.fs --to c"})
    EXPECT_TRUE(fails("renderscale patch b.frag --overwrite -o " + output, "would replace source")) << output;

  write("c.fs", kCopy);
  EXPECT_TRUE(succeeds("renderscale patch c.fs --from glsl -fshader-stage=frag -o c.fs --overwrite"));
  EXPECT_THAT(read("c.fs"), HasSubstr("renderScale"));
}

}  // namespace
}  // namespace renderscale::test

// Folders and lists of files.
#include <nlohmann/json.hpp>

#include "cli/shell.hpp"

namespace renderscale::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

class Batch : public Shell {
protected:
  Batch() {
    write("in/a.frag", kCopy);
    write("in/deep/b.vert", kPlain);
    write("in/common.glsl", "// only to be included");
  }
};

TEST_F(Batch, MirrorsTheTree) {
  EXPECT_TRUE(succeeds("renderscale patch in -o same"));
  EXPECT_EQ(err_, "2 shaders: 1 patched, 1 fine as they were, 0 failed; 1 other file skipped\n");
  EXPECT_THAT(files("same"), ElementsAre("a.frag", "deep/b.vert"));

  EXPECT_TRUE(succeeds("renderscale patch in/ -o binary --to spirv -q && renderscale patch in/a.frag -o alone.spv"));
  EXPECT_EQ(err_, "");
  EXPECT_THAT(files("binary"), ElementsAre("a.frag.spv", "deep/b.vert.spv"));
  EXPECT_EQ(read("binary/a.frag.spv"), read("alone.spv"));
}

TEST_F(Batch, MirrorsListsFromTheirCommonFolder) {
  write("list.txt", "\xEF\xBB\xBFin/deep/b.vert\r\n\r\nin/a.frag\r\n");
  EXPECT_TRUE(
      succeeds("renderscale patch in/a.frag in/deep/b.vert -o named && renderscale patch --list list.txt -o listed"));
  EXPECT_THAT(files("named"), ElementsAre("a.frag", "deep/b.vert"));
  EXPECT_EQ(files("listed"), files("named"));
  EXPECT_TRUE(fails("renderscale patch --list list.txt -o listed --report list.txt", "would replace"));
}

TEST_F(Batch, PutsAFileInTheSamePlaceWhateverElseIsListed) {
  write("list.txt", "in/deep/b.vert\n");
  EXPECT_TRUE(succeeds("renderscale patch --list list.txt -o flat --report -"));
  EXPECT_EQ(json::parse(out_)["files"][0]["output"], "flat/b.vert");
  EXPECT_TRUE(succeeds("renderscale patch --list list.txt --root in -o out"));
  EXPECT_THAT(files("out"), ElementsAre("deep/b.vert"));
  EXPECT_TRUE(fails("renderscale patch in --root in/deep -o out", "--root must hold"));
}

TEST_F(Batch, KeepsTheLanguageOfEachFile) {
  write("d3d/a.frag", "float4 main(float4 at : SV_Position) : SV_Target { return at; }");
  ASSERT_TRUE(succeeds("renderscale translate d3d/a.frag --from hlsl -o d3d/a.frag.spv"));
  EXPECT_TRUE(succeeds("renderscale patch d3d --from hlsl -o out"));
  EXPECT_THAT(files("out"), ElementsAre("a.frag"));
  EXPECT_THAT(read("out/a.frag"), HasSubstr("cbuffer RenderScaleTable"));

  write("b.fs", kCopy);
  write("es/c.vert.essl", "#version 300 es\nvoid main() {}");
  EXPECT_TRUE(succeeds("renderscale patch b.fs -fshader-stage=frag -o out"));
  EXPECT_THAT(read("out/b.fs"), testing::StartsWith("#version 450"));
  EXPECT_TRUE(succeeds("renderscale patch es --target-env opengl -o out"));
  EXPECT_THAT(read("out/c.vert.essl"), testing::StartsWith("#version 300 es"));
}

TEST_F(Batch, TakesAlongWhatACopiedShaderIncludes) {
  write("in/deep/b.vert", std::string(kPlain) + "#include \"../common.glsl\"\n#include <outside.glsl>\n");
  write("lib/outside.glsl", "");
  EXPECT_TRUE(succeeds("renderscale patch in -I lib -o out"));
  EXPECT_EQ(err_, "2 shaders: 1 patched, 1 fine as they were, 0 failed; 1 other file copied\n");
  EXPECT_THAT(files("out"), ElementsAre("a.frag", "common.glsl", "deep/b.vert"));
  EXPECT_TRUE(succeeds("renderscale translate out/deep/b.vert -I lib -o b.spv"));

  write("in/own/common.glsl", "// another");
  EXPECT_TRUE(fails("renderscale patch in -I lib -o in/own", "in/own/common.glsl is among the inputs"));
  EXPECT_EQ(read("in/own/common.glsl"), "// another");
}

TEST_F(Batch, SkipsPipesAndLinksToFolders) {
  EXPECT_TRUE(succeeds("mkfifo in/pipe.spv && ln -s deep in/link.spv && timeout 20 renderscale patch in -o out"));
  EXPECT_THAT(err_, HasSubstr("0 failed; 3 other files skipped"));
}

TEST_F(Batch, NeverPutsItsReportOverAnInclude) {
  write("shared.inc", "// shared");
  write("in/a.frag", std::string(kPlain) + "#include \"../shared.inc\"\n");
  EXPECT_TRUE(fails("renderscale patch in -o out --report shared.inc", "would replace"));
  EXPECT_EQ(read("shared.inc"), "// shared");
  EXPECT_TRUE(
      succeeds("touch log && renderscale patch in -o out --report log && renderscale patch in -o out --report log"));
}

TEST_F(Batch, LeavesNoDraftWhenItIsStopped) {
  // The pipe opens once a worker reads it, and by then the report has been begun.
  EXPECT_EQ(run("mkfifo p.spv; renderscale patch p.spv in -o out -j 1 --report new/report.json &"
                "exec 3>p.spv; kill $!; wait $!; echo $? >code; ls -A new >left; exec 3>&-"),
            0);
  EXPECT_EQ(read("code"), "143\n");
  EXPECT_EQ(read("left"), "");
}

TEST_F(Batch, TakesOddNamesLiterally) {
  write("[a,b]/a.frag", kPlain);
  write("inspect/a.frag", kPlain);
  write("-MD/a.frag", kPlain);
  EXPECT_TRUE(succeeds("renderscale patch '[a,b]' inspect -o out && renderscale patch -o dashed -- -MD"));
  EXPECT_THAT(files("out"), ElementsAre("[a,b]/a.frag", "inspect/a.frag"));
  EXPECT_THAT(files("dashed"), ElementsAre("a.frag"));
}

TEST_F(Batch, TakesACacheWhoseNamesSayNothing) {
  ASSERT_TRUE(succeeds("renderscale translate in/a.frag -o cache/0123abcd"));
  EXPECT_TRUE(fails("renderscale patch cache -o out", "no shaders"));
  EXPECT_TRUE(succeeds("renderscale patch cache -o out --from spirv"));
  EXPECT_THAT(files("out"), ElementsAre("0123abcd"));
}

TEST_F(Batch, GoesOnAfterABadFile) {
  write("in/\"bad\xFF\".spv", "not a module");
  EXPECT_TRUE(fails("renderscale patch in -o out --report report.json", "in/\"bad\xFF\".spv: error: not SPIR-V"));
  EXPECT_THAT(files("out"), ElementsAre("a.frag", "deep/b.vert"));

  const json report = json::parse(read("report.json"));
  EXPECT_EQ(report["summary"], json({{"files", 3}, {"changed", 1}, {"failed", 1}, {"skipped", 1}}));
  EXPECT_EQ(report["files"][0]["input"], "in/\"bad\uFFFD\".spv");
  EXPECT_THAT(report["files"][0]["error"].get<std::string>(), HasSubstr("not SPIR-V"));
  EXPECT_EQ(report["files"][1]["output"], "out/a.frag");
  EXPECT_EQ(report["files"][1]["textures"][0]["name"], "scene");
}

TEST_F(Batch, GoesOnAfterFilesThatBringTheCompilerDown) {
  write("in/0-broken.comp.hlsl", "[numthreads] void main() {}");  // glslang reads the arguments that aren't there
  std::string endless = "#version 450\n#define M0\n";
  for (int level = 1; level < 50; ++level) {
    const std::string lower = " M" + std::to_string(level - 1);
    endless += "#define M" + std::to_string(level) + lower + lower + '\n';
  }
  write("in/1-endless.frag", endless + "M49");

  EXPECT_TRUE(
      fails("renderscale patch in -o out -j 1 --time-limit 3", "in/0-broken.comp.hlsl: error: converting it crashed"));
  EXPECT_THAT(err_, HasSubstr("in/1-endless.frag: error: still not done after 3 s"));
  EXPECT_THAT(files("out"), ElementsAre("a.frag", "deep/b.vert"));
}

TEST_F(Batch, GoesOnAfterAFileThatFillsTheMemory) {
  std::string doubling = "#version 450\n#define TWICE(x) x x\n";
  for (int level = 0; level < 24; ++level) doubling += "TWICE(";
  write("in/0-huge.frag", doubling + ';' + std::string(24, ')'));
  EXPECT_TRUE(
      fails("renderscale patch in -o out -j 1 --memory-limit 500", "in/0-huge.frag: error: takes more than 500 MiB"));
  EXPECT_THAT(files("out"), ElementsAre("a.frag", "deep/b.vert"));
}

#ifndef __SANITIZE_ADDRESS__  // under which any compile takes more
TEST_F(Batch, BlamesNoFileForTheMemoryOfTheOneBefore) {
  EXPECT_TRUE(succeeds("truncate -s 60M in/0-large.spv"));
  EXPECT_TRUE(fails("renderscale patch in -o out -j 1 --memory-limit 55", "in/0-large.spv: error:"));
  EXPECT_THAT(files("out"), ElementsAre("a.frag", "deep/b.vert"));
}
#endif

TEST_F(Batch, ReportReplacesAnEarlierOneButNoIncludeThatLooksLikeJson) {
  write("in/weights.inc", "{1.0, 2.0}");
  EXPECT_TRUE(fails("renderscale patch in -o out --report in/weights.inc", "isn't a report"));
  EXPECT_EQ(read("in/weights.inc"), "{1.0, 2.0}");
  for (const std::string input : {"in -o out", "in/a.frag -o a.spv", "in -o out"}) {
    EXPECT_TRUE(succeeds("renderscale patch -q " + input + " --report report"));
  }
}

TEST_F(Batch, GivesTheSameOnAnyNumberOfCores) {
  for (int i = 0; i < 40; ++i) write("in/" + std::to_string(i) + ".frag", i % 3 == 0 ? "broken" : kCopy);
  EXPECT_EQ(run("renderscale patch in -o out -j 1 --report -"), 1);
  const std::string alone = out_ + err_;
  EXPECT_EQ(run("mv out first && renderscale patch in -o out -j 8 --report -"), 1);
  EXPECT_EQ(out_ + err_, alone);
  EXPECT_TRUE(succeeds("diff -r first out"));
}

TEST_F(Batch, NeverLetsTwoInputsShareAnOutput) {
  write("in/a.frag.glsl", kPlain);
  EXPECT_TRUE(fails("renderscale patch in -o out --to spirv",
                    "in/a.frag: error: shares the output out/a.frag.spv with in/a.frag.glsl"));
  EXPECT_THAT(err_, HasSubstr("in/a.frag.glsl: error: shares"));
  EXPECT_THAT(files("out"), ElementsAre("deep/b.vert.spv"));
  EXPECT_TRUE(fails("renderscale patch in -o -", "must name a folder"));
  EXPECT_TRUE(fails("renderscale patch in/a.frag in/deep/b.vert -o one.spv", "must name a folder"));
  EXPECT_TRUE(fails("renderscale patch in -o out -MD -MF one.d", "single file"));
}

TEST_F(Batch, ReplacesInputsOnlyOnRequest) {
  write("in/deep/a.frag", kPlain);
  EXPECT_TRUE(fails("renderscale patch in -o in", "--overwrite"));
  EXPECT_TRUE(fails("renderscale patch in -o in/deep", "--overwrite"));
  EXPECT_EQ(read("in/a.frag"), kCopy);
  EXPECT_EQ(read("in/deep/a.frag"), kPlain);
  EXPECT_TRUE(succeeds("renderscale patch in -o in --overwrite"));
  EXPECT_THAT(read("in/a.frag"), HasSubstr("renderScale"));
}

TEST_F(Batch, CanRunAgainWithItsOutputsAmongItsInputs) {
  const std::string command = "cd in && ln -sfn .. deep/loop && renderscale patch . -o out --report report.json";
  EXPECT_TRUE(succeeds(command));
  EXPECT_TRUE(succeeds(command + " --overwrite"));
  EXPECT_THAT(files("in/out"), ElementsAre("a.frag", "deep/b.vert"));
}

class Surveys : public Batch {
protected:
  Surveys() {
    write("in/count.frag", R"(#version 450
layout(binding = 0) buffer Counter { uint pixels; };
void main() { atomicAdd(pixels, 1); })");
    write("in/deep/c.frag", kCopy);
  }
};

TEST_F(Surveys, EndTheInspectionOfAFolder) {
  EXPECT_TRUE(succeeds("renderscale inspect in"));
  const std::string all = out_;
  EXPECT_THAT(err_,
              HasSubstr("4 shaders: 2 to patch, 2 fine as they were, 0 failed; 1 with something that stays native"));
  EXPECT_TRUE(succeeds("renderscale inspect in --summary"));
  EXPECT_THAT(out_, testing::StartsWith("Summary\n"));
  EXPECT_THAT(out_, testing::ContainsRegex("\n  2 +texel_fetch .*STAY NATIVE.*\n  1 +(atomics|buffer_write) "));
  EXPECT_THAT(all, testing::EndsWith(out_));
}

TEST_F(Surveys, ShowOnlyWhatIsAskedFor) {
  const auto shown = [&](const std::string& flags) {
    EXPECT_TRUE(succeeds("renderscale inspect in " + flags + " | grep ^in/ | xargs"));
    return out_;
  };
  EXPECT_EQ(shown("--only changed"), "in/a.frag in/deep/c.frag\n");
  EXPECT_EQ(shown("--only native"), "in/count.frag\n");
  EXPECT_EQ(shown("--only changed,native"), "in/a.frag in/count.frag in/deep/c.frag\n");

  EXPECT_TRUE(succeeds("renderscale inspect in --only native --json"));
  const json report = json::parse(out_);
  EXPECT_EQ(report["files"].size(), 1);
  EXPECT_EQ(report["summary"]["files"], 4);
  EXPECT_EQ(report["summary"]["rewrites"]["texel_fetch"], 2);
  EXPECT_TRUE(succeeds("renderscale inspect in/deep --only native --json"));
  EXPECT_EQ(json::parse(out_)["files"], json::array());
}

TEST_F(Batch, ShowsProgressOnATerminal) {
  EXPECT_TRUE(succeeds("script -qec 'renderscale patch in -o out -j 1' ../terminal"));
  EXPECT_THAT(out_, HasSubstr("] 1/2"));
}

}  // namespace
}  // namespace renderscale::test

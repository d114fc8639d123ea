// One file at a time: streams, includes, and that nothing is ever lost.
#include "cli/shell.hpp"

namespace renderscale::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class Files : public Shell {
protected:
  Files() { write("a.frag", kCopy); }
};

TEST_F(Files, SuccessIsSilent) {
  EXPECT_TRUE(succeeds("renderscale patch a.frag -o new/a.spv"));
  EXPECT_EQ(out_ + err_, "");
  EXPECT_THAT(files(), ElementsAre("a.frag", "new/a.spv"));
}

TEST_F(Files, TheLanguageFollowsTheName) {
  for (const auto& [name, sign] : std::vector<std::pair<std::string, std::string>>{{"b.spv", "\x03\x02\x23\x07"},
                                                                                   {"b.SPVASM", "OpEntryPoint"},
                                                                                   {"b.h", "uint32_t b_spv[]"},
                                                                                   {"b.glsl", "#version 450"},
                                                                                   {"b.frag", "#version 450"},
                                                                                   {"b.essl", "#version 320 es"},
                                                                                   {"b.frag.hlsl", "SV_Position"},
                                                                                   {"b.metal", "namespace metal"}}) {
    EXPECT_TRUE(succeeds("renderscale patch a.frag -o " + name));
    EXPECT_THAT(read(name), HasSubstr(sign));
  }
}

TEST_F(Files, PipesGiveTheSameAsFiles) {
  ASSERT_TRUE(succeeds("renderscale patch a.frag -o a.spv"));
  EXPECT_TRUE(succeeds("renderscale translate - -fshader-stage=fragment -o - <a.frag | renderscale patch - -o -"));
  EXPECT_EQ(out_, read("a.spv"));
}

TEST_F(Files, OddPathsGiveTheSameResult) {
  write("mes \"é\" shaders/FLOU 1.FRAG", "#version 450\n#include \"ü b.glsl\"\n");
  write("mes \"é\" shaders/ü b.glsl", "\xEF\xBB\xBF" + std::string(kCopy).substr(sizeof("#version 450")));
  EXPECT_TRUE(succeeds("renderscale patch a.frag -o a.spv && renderscale patch mes*/*.FRAG -o b.spv"));
  EXPECT_EQ(read("a.spv"), read("b.spv"));
}

TEST_F(Files, AFailureLeavesOldOutputsAlone) {
  write("bad.frag", "#version 450\nbroken\n");
  write("out.spv", "old");
  write("out.json", "old");
  EXPECT_TRUE(fails("renderscale patch bad.frag -o out.spv --report out.json -MD", "bad.frag:"));
  EXPECT_TRUE(fails("renderscale patch missing.spv -o out.spv", "missing.spv: error: can't read it: No such file"));
  EXPECT_TRUE(fails("renderscale patch a.frag -o out.spv --report a.frag/report", "can't write a.frag/report"));
  EXPECT_EQ(read("out.spv") + read("out.json"), "oldold");
  EXPECT_THAT(files(), ElementsAre("a.frag", "bad.frag", "out.json", "out.spv"));
}

TEST_F(Files, AWriteThatStopsHalfwayLeavesNothing) {
  EXPECT_TRUE(fails("trap '' XFSZ; ulimit -f 1; renderscale patch a.frag -o a.spvasm", "can't write a.spvasm"));
  EXPECT_THAT(files(), ElementsAre("a.frag"));
}

TEST_F(Files, AnInputIsReplacedOnlyOnRequest) {
  ASSERT_TRUE(succeeds("ln -s a.frag link.frag && ln -s . here && chmod 640 a.frag"));
  for (const std::string output : {"a.frag", "./here/a.frag", "link.frag", "new/../a.frag", "."})
    EXPECT_TRUE(fails("renderscale patch a.frag -o " + output, "--overwrite")) << output;
  EXPECT_TRUE(fails("renderscale patch link.frag -o a.frag", "--overwrite"));
  EXPECT_TRUE(fails("renderscale patch a.frag -o b.spv --overwrite --report a.frag", "would replace"));
  EXPECT_TRUE(fails("renderscale patch a.frag -o b.spv --overwrite -MD -MF a.frag", "would replace"));
  EXPECT_TRUE(fails("renderscale patch a.frag -o b.spv -MD -MF other.fs", "would replace"));
  EXPECT_TRUE(
      fails("ln -s a.frag rule; renderscale patch a.frag -o b.spv --overwrite -MD -MF rule", "among the inputs"));
  EXPECT_TRUE(fails("renderscale patch a.frag -o b.spv --report b.spv", "would replace"));
  EXPECT_EQ(read("a.frag"), kCopy);

  EXPECT_TRUE(succeeds("renderscale patch a.frag -o link.frag --overwrite && test -L link.frag && stat -c %a a.frag"));
  EXPECT_EQ(out_, "640\n");
  EXPECT_THAT(read("a.frag"), HasSubstr("renderScale"));
}

TEST_F(Files, AnIncludedFileIsNeverReplaced) {
  write("b.frag", std::string(kPlain) + "#include \"common.glsl\"\n");
  write("common.glsl", "// shared");
  EXPECT_TRUE(fails("renderscale patch b.frag -o common.glsl", "includes"));
  EXPECT_EQ(read("common.glsl"), "// shared");
}

TEST_F(Files, APipeStaysAPipe) {
  EXPECT_TRUE(
      succeeds("mkfifo p.glsl; renderscale patch a.frag -o p.glsl & timeout 20 cat p.glsl; wait; test -p p.glsl"));
  EXPECT_THAT(out_, StartsWith("#version 450"));
}

TEST_F(Files, ALogBehindStandardOutputIsAddedTo) {
  EXPECT_TRUE(succeeds("ln -s /dev/stdout link"));
  for (const std::string name : {"/dev/stdout", "/dev/stderr", "/proc/self/fd/1", "link"}) {
    EXPECT_TRUE(
        succeeds("{ echo earlier; renderscale patch a.frag -o a.spv --report " + name + "; echo later; } >log 2>&1"));
    EXPECT_THAT(read("log"), testing::AllOf(StartsWith("earlier\n{"), testing::EndsWith("}\nlater\n"))) << name;
  }
}

TEST_F(Files, TheOptimizerIsHeldToTheLimits) {
  std::string calls = "#version 450\nlayout(location = 0) out vec4 color;\nvoid f0() { color += color; }\n";
  for (int level = 1; level < 40; ++level) {
    const std::string lower = "f" + std::to_string(level - 1) + "();";
    calls += "void f" + std::to_string(level) + "() {" + lower + lower + "}\n";
  }
  write("b.frag", calls + "void main() { f39(); }");
  ASSERT_TRUE(succeeds("renderscale translate b.frag -o b.spv"));
  EXPECT_TRUE(fails("timeout 60 renderscale patch b.spv -o c.spv -O --time-limit 1", "still not done after 1 s"));
}

TEST_F(Files, EndlessInputIsRefused) { EXPECT_TRUE(fails("yes | renderscale patch - -o b.spv", "64 MiB")); }

class Includes : public Shell {
protected:
  Includes() { write("src/a.frag", std::string(kPlain) + "#include \"first.glsl\"\n"); }
};

TEST_F(Includes, AreFoundBesideTheirIncluderAndThenOnThePath) {
  write("lib/first.glsl", "#include \"deep/second.glsl\"\n#include <third.glsl>\n");
  write("lib/deep/second.glsl", "#include \"third.glsl\"\n");
  write("lib/deep/third.glsl", "");
  write("lib/third.glsl", "");
  EXPECT_TRUE(fails("renderscale patch src/a.frag -o a.spv", "src/a.frag:3: error: '#include' : can't find"));
  EXPECT_TRUE(succeeds("renderscale patch -Ilib src/a.frag -o a.spv -MD"));
  EXPECT_EQ(read("a.spv.d"),
            "a.spv: src/a.frag lib/first.glsl lib/deep/second.glsl lib/deep/third.glsl lib/third.glsl\n");
}

TEST_F(Includes, AreBlamedForTheirOwnErrors) {
  write("src/first.glsl", "\nint x = y;\n");
  EXPECT_TRUE(fails("renderscale patch src/a.frag -o a.spv", "src/first.glsl:2: error: "));
}

TEST_F(Includes, MayFormACycleOnlyIfItEnds) {
  write("src/second.glsl", "#include \"first.glsl\"\n#include \"first.glsl\"\n");
  write("src/first.glsl", "#include \"second.glsl\"\n");
  EXPECT_TRUE(fails("renderscale patch src/a.frag -o a.spv", "include cycle"));
  for (const char* guarded : {"#ifndef FIRST\n#define FIRST\n#include \"second.glsl\"\nint x;\n#endif\n",
                              "#pragma once\n#include \"second.glsl\"\nint x;\n"}) {
    write("src/first.glsl", guarded);
    EXPECT_TRUE(succeeds("renderscale patch src/a.frag -o a.spv"));
    EXPECT_EQ(err_, "");
  }
}

TEST_F(Includes, ObeyPragmaOnceHoweverItIsSpaced) {
  write("src/first.glsl", "#include \"second.glsl\"\n#include \"./second.glsl\"\n");
  for (const std::string pragma :
       {"  #pragma once", "// a pragma\n#\tpragma  once// why", "// /*\n#pragma once", "/*\n*/ #pragma once"}) {
    write("src/second.glsl", pragma + "\nint x;\n");
    EXPECT_TRUE(succeeds("renderscale patch src/a.frag -o a.spv"));
    EXPECT_EQ(err_, "");
  }
  for (const std::string other : {"#pragma once_more", "// #pragma once", "/*\n#pragma once\n*/"}) {
    write("src/second.glsl", other + "\nint x;\n");
    EXPECT_TRUE(fails("renderscale patch src/a.frag -o a.spv", "'x' : redefinition"));
  }
}

TEST_F(Includes, ThatMultiplyAreRefused) {
  write("src/first.glsl", "#include \"0\"\n");
  for (int level = 0; level < 40; ++level) {
    const std::string next = "#include \"" + std::to_string(level + 1) + "\"\n";
    write("src/" + std::to_string(level), next + next);
  }
  write("src/40", "\n");
  EXPECT_TRUE(fails("renderscale patch src/a.frag -o a.spv", "more than 10000 includes"));
  write("src/40", std::string(1 << 20, ' '));
  EXPECT_TRUE(fails("renderscale patch src/a.frag -o a.spv", "8 MiB"));
}

}  // namespace
}  // namespace renderscale::test

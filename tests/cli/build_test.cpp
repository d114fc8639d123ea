// The tool as a step of someone's build.
#include "cli/shell.hpp"

namespace renderscale::test {
namespace {

using testing::HasSubstr;
using testing::Not;

using Build = Shell;

TEST_F(Build, MakeReadsOddNamesInADepfile) {
  write("a b#$:.frag", std::string(kPlain) + "#include \"$(touch x).glsl\"\n");
  write("$(touch x).glsl", "");
  ASSERT_TRUE(succeeds("renderscale patch a*.frag -o a.spv -MD -MF rule -MT 'my target'"));
  EXPECT_EQ(read("rule"), "my\\ target: a\\ b\\#$$\\:.frag $$(touch\\ x).glsl\n");
  write("Makefile", "include rule\nmy\\ target:\n\t@echo made\n");
  EXPECT_TRUE(succeeds("touch -d 2001-01-01 *.frag *.glsl && touch -d 2002-01-01 'my target' && make"));
  EXPECT_THAT(out_, Not(HasSubstr("made")));
  EXPECT_TRUE(succeeds("touch *.glsl && make && test ! -e x"));
  EXPECT_THAT(out_, HasSubstr("made"));
}

TEST_F(Build, ANameThatNoDepfileCanHoldIsRefused) {
  write("a.frag", kPlain);
  EXPECT_TRUE(fails("renderscale patch a.frag -o 'a;b.spv' -MD", "depfile"));
  EXPECT_TRUE(fails("renderscale patch a.frag -o 'a!=b.spv' -MD", "depfile"));
  EXPECT_THAT(files(), testing::ElementsAre("a.frag"));
}

TEST_F(Build, ACArrayCompilesToTheModule) {
  write("a.frag", kCopy);
  write("main.c",
        "#include <stdio.h>\n#include \"2 int.h\"\nint main() { fwrite(_2_int_spv, sizeof _2_int_spv, 1, stdout); }\n");
  EXPECT_TRUE(
      succeeds("renderscale patch a.frag -o '2 int.h' && renderscale patch a.frag -o a.spv && cc main.c && ./a.out"));
  EXPECT_EQ(out_, read("a.spv"));
}

TEST_F(Build, CMakePatchesAgainWhenAnIncludeChanges) {
  write("my game/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.21)
project(game NONE)
include("$ENV{PROJECT}/cmake/PatchShaders.cmake")
renderscale_patch_shaders(shaders SOURCES post/a.frag b.vert EXTENSION glsl
  INCLUDE_DIRECTORIES lib DEFINITIONS GAIN=3 OPTIONS --table-binding 1:9)
)");
  write("my game/b.vert", kPlain);
  write("my game/post/a.frag", "#version 450\nlayout(location = 0) out vec4 color;\n#include <body.glsl>\n");
  write("my game/lib/body.glsl", "void main() { color = gl_FragCoord * GAIN; }");
  ASSERT_TRUE(succeeds(
      R"(cmake -G Ninja -S 'my game' -B build -DRENDERSCALE_EXECUTABLE="$TOOL/renderscale" && ninja -C build)"));
  EXPECT_THAT(read("build/shaders.out/post/a.frag.glsl"),
              testing::AllOf(HasSubstr("* 3.0"), HasSubstr("set = 1, binding = 9")));
  EXPECT_THAT(read("build/shaders.out/b.vert.glsl.json"), HasSubstr("\"changed\": false"));
  EXPECT_TRUE(succeeds("ninja -C build"));
  EXPECT_THAT(out_, HasSubstr("no work to do"));

  write("my game/lib/body.glsl", "void main() { color = gl_FragCoord * 7; }");
  EXPECT_TRUE(succeeds("touch -d tomorrow 'my game/lib/body.glsl' && ninja -C build"));
  EXPECT_THAT(out_, Not(HasSubstr("b.vert")));
  EXPECT_THAT(read("build/shaders.out/post/a.frag.glsl"), HasSubstr("* 7.0"));
}

}  // namespace
}  // namespace renderscale::test

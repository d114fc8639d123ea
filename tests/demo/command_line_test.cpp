// The program itself, as a user starts it.
#include <stb_image.h>

#include "cli/shell.hpp"
#include "demo/desktop.hpp"

namespace renderscale::test {
namespace {

using testing::HasSubstr;

const std::string kSmall = "renderscale-demo --size 64x40 --cubes 3 ";

class CommandLine : public Shell {
protected:
  // An unloaded driver's leaks can't be told from ours. The other tests run the same code, and keep it loaded.
  CommandLine() { setenv("LSAN_OPTIONS", "detect_leaks=0", 1); }

  [[nodiscard]] std::pair<int, int> pngSize(const std::string& path) const {
    const std::string png = read(path);
    std::pair<int, int> size;
    stbi_info_from_memory(reinterpret_cast<const uint8_t*>(png.data()), static_cast<int>(png.size()), &size.first,
                          &size.second, nullptr);
    return size;
  }
};

TEST_F(CommandLine, SavesTheSamePictureEachTimeAtHostSize) {
  const std::string save = "DISPLAY= " + kSmall + "--headless --scale 1.5 --screenshot ";
  ASSERT_TRUE(succeeds(save + "a.png --frames 6 && " + save + "b.png --frames 6 && " + save + "c.png --frames 1"));
  EXPECT_EQ(out_, "");
  EXPECT_EQ(pngSize("a.png"), std::pair(96, 60));
  EXPECT_TRUE(read("a.png") == read("b.png"));
  EXPECT_FALSE(read("a.png") == read("c.png"));
}

TEST_F(CommandLine, CropsInNativePixels) {
  ASSERT_TRUE(succeeds(kSmall + "--headless --scale 3 --crop 10,5,20,30 --screenshot a.png"));
  EXPECT_EQ(pngSize("a.png"), std::pair(60, 90));
}

TEST_F(CommandLine, RunsAtTheSmallestSizeAndScale) {
  ASSERT_TRUE(succeeds("renderscale-demo --headless --size 1x1 --cubes 1 --scale 0.25 --split --screenshot a.png"));
  EXPECT_EQ(pngSize("a.png"), std::pair(1, 1));
}

TEST_F(CommandLine, OpensAWindowAndPrintsItsTimings) {
  const Desktop desktop;
  ASSERT_TRUE(succeeds(kSmall + "--window 320x200 --frames 16"));
  EXPECT_THAT(out_, HasSubstr(" frames/s; latency "));
}

TEST_F(CommandLine, TimesEvenItsLastFramesOrSaysThatTheyAreTooFew) {
  ASSERT_TRUE(succeeds(kSmall + "--headless --pacing off --frames 4"));
  EXPECT_THAT(out_, HasSubstr(" frames/s; latency "));
  ASSERT_TRUE(succeeds(kSmall + "--headless --frames 1"));
  EXPECT_THAT(out_, HasSubstr("raise --frames"));
}

TEST_F(CommandLine, ARuleTakesTheHashThatTheListOfTexturesGives) {
  const std::string list = kSmall + "--headless --scale 3 --textures ";
  ASSERT_TRUE(succeeds(list));
  const std::string row = "\npicture: 64x40 at 192x120, requested, shader ";
  ASSERT_THAT(out_, HasSubstr(row));
  const std::string hash = out_.substr(out_.find(row) + row.size(), 16);
  write("game.toml", "version = 1\n[[texture]]\ndrawn_by = '" + hash + "'\nscale = 2\n");
  ASSERT_TRUE(succeeds(list + "--rules game.toml"));
  EXPECT_THAT(out_, HasSubstr("\npicture: 64x40 at 128x80, override"));
  write("game.toml", "version = 1\nscale = 2\n");
  EXPECT_TRUE(fails(list + "--rules game.toml", "game.toml:2: error: unknown key 'scale'"));
}

TEST_F(CommandLine, SaysWhatIsMissing) {
  const std::string noDriver = "VK_ICD_FILENAMES=none.json VK_DRIVER_FILES=none.json ";
  EXPECT_TRUE(fails(noDriver + kSmall + "--headless", "apt-get install mesa-vulkan-drivers"));
  EXPECT_TRUE(fails("env -u DISPLAY -u WAYLAND_DISPLAY " + kSmall, "--headless needs none"));
  const Desktop desktop;
  EXPECT_TRUE(fails(noDriver + kSmall, "apt-get install mesa-vulkan-drivers"));
}

TEST_F(CommandLine, NamesABadArgument) {
  for (const std::string bad : {"--size 0x4",
                                "--size 64",
                                "--size 4x4x4",
                                "--size axb",
                                "--scale 0",
                                "--scale 17",
                                "--scale nan",
                                "--cubes 0",
                                "--cubes -1",
                                "--frames 0",
                                "--load -1",
                                "--load nan",
                                "--pacing soon",
                                "--present-mode fifo",
                                "--crop 0,0,1,1",
                                "--speed 2",
                                "--size 8193x4",
                                "--cubes 101",
                                "--window 64x64",
                                "--screenshot a.jpg",
                                "--screenshot ''",
                                "--crop 0,0,1 --screenshot a.png",
                                "--crop 600,0,41,1 --screenshot a.png",
                                "--crop 0,0,0,1 --screenshot a.png"}) {
    EXPECT_TRUE(fails("renderscale-demo --headless " + bad, bad.substr(0, bad.find(' ')))) << bad;
  }
  EXPECT_TRUE(fails("renderscale-demo --screenshot a.png", "--headless"));
  EXPECT_TRUE(fails(kSmall + "--headless --frames 1 --screenshot nowhere/a.png", "can't write nowhere/a.png"));
}

}  // namespace
}  // namespace renderscale::test

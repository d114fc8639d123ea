// Moving the table's set first, as the layer does.
#include <gtest/gtest.h>

#include <renderscale/patch.hpp>
#include <renderscale/sets.hpp>

#include "support/spirv.hpp"

namespace renderscale::test {
namespace {

Words readingSets(const std::string& low, const std::string& high) {
  return compile(Stage::Fragment, "#version 450\nlayout(set = " + low + ", binding = 2) uniform sampler2D a;\n" +
                                      "layout(set = " + high + ", binding = 2) uniform sampler2D b;\n" + R"(
    layout(location = 0) out vec4 color;
    void main() { color = texelFetch(a, ivec2(gl_FragCoord.xy), 0) + texelFetch(b, ivec2(2), 0); })");
}

TEST(MoveSetFirst, MovesUpOnlyTheSetsBelow) {
  Words words = readingSets("0", "5");
  ASSERT_TRUE(moveSetFirst(words, 2));
  EXPECT_EQ(words, readingSets("1", "5"));
  ASSERT_TRUE(moveSetFirst(words, 5));
  EXPECT_EQ(words, readingSets("2", "0"));
}

TEST(MoveSetFirst, GivesWhatPatchingARenumberedShaderWould) {
  const auto patched = [](const Words& original, uint32_t tableSet) {
    Patcher patcher;
    const std::span words = patcher.patch(original, {.table = TableAtBinding{{tableSet, 4}}})->words;
    return Words(words.begin(), words.end());
  };
  Words words = patched(readingSets("0", "3"), 1024);
  ASSERT_TRUE(moveSetFirst(words, 1024));
  EXPECT_EQ(words, patched(readingSets("1", "4"), 0));
}

TEST(MoveSetFirst, LeavesBrokenWordsAlone) {
  for (const uint32_t last : {0U, 2U << 16}) {  // an instruction of no length, and one that is cut off
    Words words = readingSets("0", "1");
    words.push_back(last);
    const Words before = words;
    EXPECT_FALSE(moveSetFirst(words, 3));
    EXPECT_EQ(words, before);
  }
  EXPECT_FALSE(moveSetFirst({}, 3));
}

}  // namespace
}  // namespace renderscale::test

// What goes into scale tables, and how rectangles are rounded.
#include <renderscale/scale_table.hpp>

#include "policy_fixture.hpp"

namespace renderscale::test {
namespace {

TEST(Table, HasAnEntryForEachBoundElementAndNativeOnesElsewhere) {
  const Report vertex{.textures = {{.set = 1, .binding = 0, .slot = 1}}};
  const Report fragment{.textures = {{.binding = 0, .count = 0, .slot = 2}, {.binding = 5}}};
  const std::vector<BoundTexture> bound{{{}, 0, 0, 1}, {{}, 1, 0}, {{}, 0, 5}, {{}, 0, 0, 99}};
  const Resolution doubled{{10, 20}, {20, 40}};
  std::array<TableEntry, 5> table{};
  table.fill({9, 9, 9, 9});
  fillTable(table, tableEntry(doubled, {3, 4}), std::array{&vertex, &fragment}, bound,
            std::vector{doubled, {{4, 8}, {6, 4}}, doubled, doubled});
  EXPECT_EQ(table, (std::array<TableEntry, 5>{{{2, 2, 3, 4}, {1.5, 0.5, 4, 8}, {}, {2, 2, 10, 20}, {}}}));
}

TEST(Table, FindsManyTexturesInAnyOrder) {
  Report shader;
  std::vector<BoundTexture> bound;
  std::vector<Resolution> resolutions;
  std::vector<TableEntry> expected(1);
  for (uint32_t i = 0; i < 60; ++i) {
    const BoundTexture texture{{}, i / 20, i % 20 / 2, i % 2};
    if (i % 2 == 0)
      shader.textures.push_back({.set = texture.set, .binding = texture.binding, .count = 2, .slot = i + 1});
    bound.push_back(texture);
    resolutions.push_back({{1, 1}, {i + 2, 1}});
    expected.push_back({static_cast<float>(i + 2), 1, 1, 1});
  }
  for (int order = 0; order < 2; ++order, std::ranges::reverse(bound), std::ranges::reverse(resolutions)) {
    std::vector<TableEntry> table(expected.size());
    fillTable(table, {}, std::array<const Report*, 1>{&shader}, bound, resolutions);
    EXPECT_EQ(table, expected);
  }
}

TEST(Units, ViewportsEndWhereScissorsDoButNeverVanish) {
  EXPECT_EQ((Axis{47, 61}.viewport(9, 17)), (std::array{12.F, 22.F}));
  EXPECT_EQ((Axis{47, 61}.viewport(26, -17)), (std::array{34.F, -22.F}));
  EXPECT_EQ((Axis{40, 50}.viewport(0.49F, 40)), (std::array{0.F, 50.F}));
  EXPECT_NEAR((Axis{40, 50}.viewport(0.5, 40))[0], 0.007 * 1.25, 1e-6) << "it moves by less than half a pixel";
  EXPECT_EQ((Axis{40, 40}.viewport(0.5, 40)), (std::array{0.5F, 40.F})) << "nothing moves at native scale";
  EXPECT_EQ((Axis{40, 50}.viewport(-41, 122)), (std::array{-51.25F, 152.5F}));
  EXPECT_EQ((Axis{40, 10}.viewport(4, 1)), (std::array{1.F, 0.25F}));
}

TEST(Units, RectanglesHoldExactlyTheTexelsThatTheyOwn) {
  for (int64_t host = 5; host < 100; ++host) {
    const Axis axis{20, host};
    for (int64_t texel = 0; texel < host; ++texel) {
      ASSERT_LE(axis.edge(axis.owner(texel)), texel);
      ASSERT_GT(axis.edge(axis.owner(texel) + 1), texel);
    }
    ASSERT_EQ(axis.edge(20), host);
  }
  EXPECT_EQ((Axis{2, 3}.owner(1)), 1) << "a centre on an edge";
  const Resolution fourfold{{10, 10}, {40, 20}};
  EXPECT_EQ(fourfold.toHost({1, 1, INT32_MAX, 2}), (Rect{4, 2, INT32_MAX - 4, 4}));
  EXPECT_EQ(fourfold.depthBiasSlope(1.5), 6);
  EXPECT_EQ(fourfold.nativeSamples(1), 1U);
  EXPECT_EQ(fourfold.nativeSamples(0), 0U);
}

TEST(Units, AViewportCoversTheHostPixelsOfTheNativePixelsWhoseCentresItHolds) {
  const auto holds = [](float start, float length, int64_t pixel) {
    const float centre = static_cast<float>(pixel) + 0.5F;
    return centre >= std::min(start, start + length) && centre < std::max(start, start + length);
  };
  for (const int64_t host : {5, 13, 30, 40, 80}) {
    const Axis axis{20, host};
    for (int from = -8; from < 88; ++from) {
      for (const int eighths : {3, 8, 12, 45, 160, -3, -12, -45, -160}) {
        const float start = static_cast<float>(from) / 4;
        const float length = static_cast<float>(eighths) / 8;
        const auto [hostStart, hostLength] = axis.viewport(start, length);
        ASSERT_GT(hostLength * length, 0);
        for (int64_t pixel = 0; pixel < host; ++pixel)
          ASSERT_EQ(holds(hostStart, hostLength, pixel), holds(start, length, axis.owner(pixel)))
              << start << ' ' << length;
      }
    }
  }
}

TEST(Table, GivesADrawItsViewportsSizeAndWhatRoundingTookFromIt) {
  const Resolution target{{64, 48}, {128, 96}};
  EXPECT_EQ(drawEntry(target, {}), (TableEntry{2, 2, 64, 48}));
  EXPECT_EQ(drawEntry(target, {.viewport = {32, 16}}), (TableEntry{2, 2, 32, 16}));
  EXPECT_EQ(drawEntry(target, {.exactViewport = {0.25, -0.25, 32, 16}}), (TableEntry{2, 2, 32.25, 15.75}));
  EXPECT_EQ(drawEntry(target, {.exactViewport = {0.5, 48.25, 64, -48}}), (TableEntry{2, 2, 64.493F, -47.75}));
  EXPECT_LT(drawEntry(target, {.exactViewport = {0.5, 0, 40000, 1}}).nativeWidth, 40000.5);
  EXPECT_EQ(drawEntry(target, {.linesOrPoints = true}), (TableEntry{2, 2, 0, 0}));
  EXPECT_EQ(drawEntry({{64, 48}}, {.exactViewport = {0.5, 0.5, 64, 48}}), TableEntry());
}

TEST(Table, MarksOnlyCopiedTexturesAsSmooth) {
  const Flags<Usage> copies{Usage::Sample, Usage::Copy};
  const Report shader{.textures = {{.binding = 0, .count = 4, .slot = 1, .usage = copies},
                                   {.binding = 1, .count = 2, .slot = 5, .usage = Usage::Sample},
                                   {.binding = 0, .count = 4, .slot = 1, .usage = Usage::Fetch}}};
  const std::vector<BoundTexture> bound{{{}, 0, 0, 0},       {{}, 0, 0, 1, true}, {{}, 0, 0, 2},
                                        {{}, 0, 0, 3, true}, {{}, 0, 1, 0},       {{}, 0, 1, 1, true}};
  const Resolution doubled{{8, 4}, {16, 8}};
  const Decision decision{.textures = {{}, {}, doubled, doubled, {}, doubled}, .blurred = {0, 4}};
  std::array<TableEntry, 7> table{};
  fillTable(table, {.textures = bound}, decision, std::array{&shader});
  constexpr float kMark = 1.F / 128;
  EXPECT_EQ(
      table,
      (std::array<TableEntry, 7>{{{}, {1, 1, kMark, 0}, {}, {2, 2, 8, 4}, {2, 2, 8 + kMark, 4}, {}, {2, 2, 8, 4}}}));
}

}  // namespace
}  // namespace renderscale::test

// What a shader finds in the tables that a Recorder binds, and the memory that long ones take.
#include "pictures.hpp"
#include "support/pass.hpp"
#include "support/scaling/counting_allocator.hpp"
#include "support/scaling/table_pipeline.hpp"

namespace renderscale::test {
namespace {

constexpr uint32_t kElements = 100000;
constexpr VkDeviceSize kMiB = 1 << 20;
constexpr VkFormat kFloats = VK_FORMAT_R32G32B32A32_SFLOAT;
constexpr TableEntry kDoubled{2, 2, kEven.width, kEven.height};
constexpr TableEntry kSmoothNative{1, 1, 1.F / 128, 0};

/// A hand-made report of an array of unknown length, and a shader that paints the screen with one entry of its table.
class BoundTables : public testing::Test {
public:
  Resolution bind(renderscale::Pass pass) {
    pass.attachments = screen;
    pass.shaders = shaders;
    const Decision& decision = *must(host.textures.prepare(host.recorder, pass));
    must(host.recorder.bindTables({layout.get()}, pass, decision));
    return decision.target;
  }

  /// It binds several times, so that every shortcut is taken.
  TableEntry entry(const renderscale::Pass& pass, uint32_t slot) {
    for (int i = 0; i < 2; ++i) bind(pass);
    return boundEntry(bind(pass), slot);
  }

  TableEntry boundEntry(Resolution target, uint32_t slot) {
    host.enterRenderPass(target, screen[0].texture);
    vkCmdBindPipeline(host.commands(), VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.get());
    vkCmdPushConstants(host.commands(), layout.get(), VK_SHADER_STAGE_ALL, 0, sizeof(slot), &slot);
    coverWith(host.commands(), {{}, {1, 1}});
    vkCmdDraw(host.commands(), 3, 1, 0, 0);
    return fromBytes<TableEntry>(host.hostTexels(screen[0].texture, {.texelBytes = 16}))[0];
  }

  CountingAllocator allocator{synchronizedDevice()};
  Host host{2, {.allocator = allocator.functions()}};
  Report shader{.table = Table{.kind = TableKind::Storage, .entries = 1 + kElements},
                .textures = {{.set = 1, .count = 0, .slot = 1, .usage = {Usage::Sample, Usage::Copy}}}};
  std::array<const Report*, 1> shaders{&shader};
  std::array<Attachment, 1> screen{{{host.texture(kEven, {kFloats})}}};
  Owned<VkPipelineLayout> layout = layoutForTables(host, shaders);
  Owned<VkPipeline> pipeline = createPipeline(
      host.device,
      std::vector{fullScreenTriangle(),
                  {Stage::Fragment, compile(Stage::Fragment, "#version 450\n" + painting("table[slot]", R"(
        layout(binding = 0) readonly buffer Table { vec4 table[]; };
        layout(push_constant) uniform Constants { uint slot; };)"))}},
      layout.get(), {kFloats});
};

TEST_F(BoundTables, FollowEachFactThatChangesBetweenTwoDraws) {
  const TextureId scaled = noisyTarget(host, kEven);
  const TextureId native = host.texture(kEven);
  const TextureId blurred = host.texture(kEven);
  const Report blur{.textures = {{.usage = {Usage::Blur, Usage::OnlyBlur}}}};
  must(host.textures.prepare(host.recorder,
                             {std::array{Attachment{blurred}}, std::array{&blur}, std::array{BoundTexture{scaled}}}));
  const std::array first{BoundTexture{scaled, 1}};
  const auto after = [&](const std::vector<BoundTexture>& textures, renderscale::Pass pass, uint32_t slot) {
    for (int i = 0; i < 3; ++i) bind({.textures = first});
    pass.textures = textures;
    return entry(pass, slot);
  };
  EXPECT_EQ(after({first[0]}, {}, 1), kDoubled);
  EXPECT_EQ(after({{native, 1}}, {}, 1), TableEntry());
  EXPECT_EQ(after({{blurred, 1}}, {}, 1), kSmoothNative);
  EXPECT_EQ(after({first[0], {blurred, 1, 0, 9}}, {}, 10), kSmoothNative);
  EXPECT_EQ(after({{scaled, 1, 0, 0, true}}, {}, 1), (TableEntry{2, 2, 64 + 1.F / 128, 48}));
  EXPECT_EQ(after({{scaled, 1, 0, 7}}, {}, 8), kDoubled);
  EXPECT_EQ(after({{scaled, 1, 0, 7}}, {}, 1), TableEntry());
  EXPECT_EQ(after({}, {}, 1), TableEntry());
  EXPECT_EQ(after({first[0]}, {}, 0), kDoubled);
  EXPECT_EQ(after({first[0]}, {.viewport = {8, 4}}, 0), (TableEntry{2, 2, 8, 4}));
  EXPECT_EQ(after({first[0]}, {.exactViewport = {0.25, 0, 8, 4}}, 0), (TableEntry{2, 2, 8.25, 4}));
  EXPECT_EQ(after({first[0]}, {.linesOrPoints = true}, 0), (TableEntry{2, 2, 0, 0}));
  bind({.textures = first});
  shader.textures[0].slot = 3;
  EXPECT_EQ(entry({.textures = first}, 3), kDoubled);
}

TEST_F(BoundTables, TakeMemoryOnlyForEachContentAndGiveItBackWhenIdle) {
  const std::array ids{noisyTarget(host, kEven), host.texture(kEven)};
  const VkDeviceSize before = allocator.mappedBytes();
  for (int frame = 0; frame < 5; ++frame, host.endFrame()) {
    for (size_t draw = 0; draw < 200; ++draw) bind({.textures = std::array{BoundTexture{ids[draw % 2], 1, 0, 500}}});
  }
  EXPECT_LT(allocator.mappedBytes() - before, 4 * kMiB);
  EXPECT_GT(allocator.mappedBytes(), before);
  for (int frame = 0; frame < 60; ++frame) host.endFrame();
  EXPECT_EQ(allocator.mappedBytes(), before);
}

TEST_F(BoundTables, FollowABindlessArrayThatChangesInEveryFrame) {
  const std::array arrays{BoundArray{host.textures.createArray(), 1}};
  const TextureId native = host.texture(kEven);
  const TextureId scaled = noisyTarget(host, kEven);
  const auto set = [&](uint32_t index, TextureId id) {
    must(host.textures.setElement(host.recorder, arrays[0].array, index, id));
  };
  for (uint32_t index = 0; index < kElements; ++index) set(index, index % 1000 == 0 ? scaled : native);
  EXPECT_NE(host.textures.view(native), VK_NULL_HANDLE);
  for (uint32_t frame = 1; frame <= 20; ++frame, host.endFrame()) {
    bind({.arrays = arrays});
    set(frame - 1, native);
    set(frame, scaled);
  }
  EXPECT_LT(allocator.mappedBytes(), 8 * kMiB);
  for (const uint32_t index : {0U, 17U, 18U, 19U, 20U, 99000U, 99999U})
    EXPECT_EQ(entry({.arrays = arrays}, 1 + index), index == 20 || index == 99000 ? kDoubled : TableEntry()) << index;
  asTarget(host, native);
  EXPECT_EQ(entry({.arrays = arrays}, kElements), kDoubled);
  bind({.arrays = arrays});
  EXPECT_EQ(entry({}, kElements), TableEntry());
  EXPECT_EQ(host.textures.setElement(host.recorder, ArrayId::None, 0, native).code, vulkan::kMisuse);
}

TEST_F(BoundTables, ComeFromDecisionsThatWereMadeForAWholePass) {
  const std::array bound{BoundTexture{host.texture(kEven), 1}, BoundTexture{noisyTarget(host, kEven), 1}};
  const std::array draws{renderscale::Pass{screen, shaders, std::span(bound).first(1)},
                         renderscale::Pass{screen, shaders, std::span(bound).last(1)}};
  const std::span decisions = must(host.textures.prepareAll(host.recorder, draws));
  EXPECT_NE(host.textures.view(bound[0].texture), VK_NULL_HANDLE);
  for (size_t i = 0; i < draws.size(); ++i) {
    must(host.recorder.bindTables({layout.get()}, draws[i], decisions[i]));
    EXPECT_EQ(boundEntry(decisions[i].target, 1), i == 0 ? TableEntry() : kDoubled);
  }
}

TEST(Tables, AreRefusedInASetWhereAnyStageHasADescriptor) {
  Host host(2);
  const Report fragment{.table = Table{.set = 3, .entries = 1}};
  for (const uint32_t set : {2U, 3U}) {
    const Report vertex{.sets = 1U << set};
    EXPECT_EQ(host.context.tableSet(std::array{&vertex, &fragment}).error().code,
              set == 3 ? vulkan::kMisuse : VK_SUCCESS);
  }
}

TEST(Tables, AreNotBoundInStrictModeForAPassThatLeavesATextureOut) {
  Host host(2, {.policy = PolicyOptions{.strict = true}});
  const Program& program = host.program({painting("texelFetch(source, p, 0)", kSource)});
  const std::array target{Attachment{host.texture(kEven)}};
  for (int i = 0; i < 3; ++i) host.draw(program, {.color = target[0].texture, .textures = {host.texture(kEven)}});
  EXPECT_EQ(host.textures.prepare(host.recorder, {target, program.shaders()}).error().code, vulkan::kMisuse);
}

}  // namespace
}  // namespace renderscale::test

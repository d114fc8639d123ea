#include "pictures.hpp"
#include "support/count_allocations.hpp"
#include "support/scaling/table_pipeline.hpp"

namespace renderscale::test {
namespace {

TEST(Runtime, AllocatesNothingForADrawOnceItIsWarm) {
  Device device(Validation::Off);  // the layer allocates
  Host host(2, {.device = &device});
  const Program& program = host.program({painting("texelFetch(source, p, 0)", kSource)});
  const std::array ids{noisyTarget(host, kEven), noisyTarget(host, kOdd), noisyTarget(host, {50, 50})};
  const auto allocationsOfAFrame = [&] {
    const size_t before = allocationsSoFar();
    for (size_t draw = 0; draw < 20000; ++draw) {
      const Attachment target{ids[draw / 10 % 2]};
      const BoundTexture source{ids[draw % 2 == 0 ? 2 : 1 - draw / 10 % 2]};
      const renderscale::Pass pass{{&target, 1}, program.shaders(), {&source, 1}};
      must(host.recorder.bindTables(program.layout(), pass, *must(host.textures.prepare(host.recorder, pass))));
    }
    const size_t made = allocationsSoFar() - before;
    host.endFrame();
    return made;
  };
  EXPECT_GT(allocationsOfAFrame(), 0U);
  for (int frame = 0; frame < 8; ++frame) allocationsOfAFrame();  // until the tables of all frames in flight have room
  EXPECT_EQ(allocationsOfAFrame(), 0U);
}

TEST(Runtime, AllocatesNothingForLoansBlursAndBindlessArraysOnceItIsWarm) {
  Device device(Validation::Off);
  Host host(2, {.device = &device});
  const std::array ids{noisyTarget(host, kEven), host.texture(kEven), host.texture(kEven)};
  const TextureId scene = ids[0];
  const TextureId blurred = ids[1];
  const TextureId screen = ids[2];
  const std::array arrays{BoundArray{host.textures.createArray(), 2}};
  must(host.textures.setElement(host.recorder, arrays[0].array, 70000, scene));
  const auto readerOf = [](Flags<Usage> usage) {
    return Report{
        .table = Table{.kind = TableKind::Storage, .entries = 100000},
        .textures = {{.set = 1, .slot = 1, .usage = usage}, {.set = 2, .count = 0, .slot = 2, .usage = Usage::Fetch}}};
  };
  const std::array shaders{readerOf({Usage::Blur, Usage::OnlyBlur}), readerOf(Usage::NativeTexels),
                           readerOf(Usage::Copy)};
  const auto layout = layoutForTables(host, std::array{shaders.data()});
  const auto draw = [&](TextureId target, const Report& shader, TextureId source) {
    const Attachment attachment{target};
    const BoundTexture bound{source, 1};
    const Report* report = &shader;
    const renderscale::Pass pass{
        .attachments = {&attachment, 1}, .shaders = {&report, 1}, .textures = {&bound, 1}, .arrays = arrays};
    must(host.recorder.bindTables({layout.get()}, pass, *must(host.textures.prepare(host.recorder, pass))));
  };
  const auto allocationsOfAFrame = [&] {
    const size_t before = allocationsSoFar();
    draw(scene, shaders[2], screen);
    draw(blurred, shaders[0], scene);
    draw(screen, shaders[1], scene);
    must(host.textures.touch(host.recorder, scene, Touch::GpuRead));
    draw(screen, shaders[2], blurred);
    const size_t made = allocationsSoFar() - before;
    host.endFrame();
    return made;
  };
  for (int frame = 0; frame < 8; ++frame) allocationsOfAFrame();
  const uint64_t loans = host.textures.policy().statistics().loans;
  EXPECT_EQ(allocationsOfAFrame(), 0U);
  EXPECT_EQ(host.textures.policy().statistics().loans, loans + 2);
}

}  // namespace
}  // namespace renderscale::test

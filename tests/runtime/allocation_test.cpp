#include "pictures.hpp"
#include "support/count_allocations.hpp"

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

}  // namespace
}  // namespace renderscale::test

// Random coordinate expressions and control flow, run against the model of random/program.cpp.
#include "patch/random/dice.hpp"
#include "patch/random/program.hpp"
#include "patch/scene.hpp"

namespace renderscale::test {
namespace {

const Setting kSetting{.target = {16, 12}, .source = {64, 64}};

/// The lowest and highest position that the table allows.
std::pair<double, double> range(const Coordinate& coordinate, double pixel) {
  if (coordinate.kind == Coordinate::Kind::Unspecified) return {coordinate.value, coordinate.value + 1};
  const double phase = coordinate.kind == Coordinate::Kind::OwnPhase ? fract(pixel) : coordinate.phase;
  return {coordinate.value + phase, coordinate.value + phase};
}

Judge following(const RandomProgram& program, const Image& source) {
  return [&](Point at, const Texel& texel) {
    const auto [x, y] = program.model(at);
    const auto [left, right] = range(x, at.x);
    const auto [top, bottom] = range(y, at.y);
    return comesFrom(texel, source, {left, top}, {right, bottom});
  };
}

class RandomShader : public testing::TestWithParam<uint32_t> {};

TEST_P(RandomShader, ReadsWhereThePhaseTableSays) {
  const RandomProgram program = randomProgram(GetParam());
  SCOPED_TRACE(program.code.declarations + program.code.body);
  for (const Build build : {Build::Plain, Build::Optimized}) {
    SCOPED_TRACE(name(build));
    const Shader tested = fragment(program.code, {build});
    const Scene original({1}, kSetting);
    original.runUnpatched(tested);
    ASSERT_TRUE(everyPixel(original.target, following(program, original.source))) << "the model is wrong";

    for (const Scales scales : {Scales{1}, {0.75}, {1.3}, {3, 7}}) {
      const Scene scene(scales, kSetting);
      scene.run(tested, {.disabled = Feature::PixelCentre});  // which the phase table knows nothing of
      ASSERT_TRUE(everyPixel(scene.target, following(program, scene.source))) << "at " << scales.target << 'x';
      ASSERT_TRUE(scales.target != 1 || Picture(scene.target).texels() == Picture(original.target).texels());
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomShader, testing::Range(0U, seedCount()));

}  // namespace
}  // namespace renderscale::test

// Arrays of textures that last from pass to pass.
#include <random>

#include <renderscale/scale_table.hpp>

#include "policy_fixture.hpp"

namespace renderscale::test {
namespace {

class Bindless : public PolicyFixture {
public:
  const Decision& drawWithArray(TextureId target, const Report& shader) {
    return policy.prepare(
        {.attachments = std::array{Attachment{target}}, .shaders = std::array{&shader}, .arrays = bound});
  }

  const Report reader{.textures = {{.binding = 2, .count = 0, .slot = 1, .usage = {Usage::Sample, Usage::Copy}}}};
  ArrayId array = policy.createArray();
  std::array<BoundArray, 1> bound{{{array, 0, 2}}};
};

TEST_F(Bindless, TheTableFollowsEveryChangeOfElementsAndScales) {
  std::mt19937 random;
  std::array<TextureId, 20> ids{};
  std::array<TextureId, 50> elements{};
  for (TextureId& id : ids) id = picture();
  const TextureId screen = picture();
  size_t scaled = 0;
  Decision last;
  for (int step = 0; step < 5000; ++step) {
    TextureId& id = ids[random() % ids.size()];
    const auto index = static_cast<uint32_t>(random() % elements.size());
    switch (random() % 12) {
      case 0: draw(id); break;
      case 1: policy.destroy(std::exchange(id, picture())); break;
      case 2: policy.touch(id, Touch::Readback); break;
      case 3: policy.setScale(static_cast<float>(1 + random() % 3)); break;
      case 4: wait(1); break;
      case 5: policy.overrideScale(id, 2); break;
      case 6: ASSERT_TRUE(policy.setElement(array, index, elements[index] = {})); break;
      case 7:
      case 8: ASSERT_TRUE(policy.setElement(array, index, elements[index] = id)); break;
      default: break;
    }
    const Decision decision = drawWithArray(screen, reader);
    std::array<TableEntry, 51> table{};
    fillTable(table, {.arrays = bound}, decision, std::array{&reader});
    for (size_t i = 0; i < elements.size(); ++i)
      ASSERT_EQ(table[i + 1], tableEntry(policy.state(elements[i]).value_or(TextureState()).resolution)) << step;
    ASSERT_EQ(decision.elementsVersion == last.elementsVersion, decision.elements == last.elements) << step;
    scaled += decision.elements.size();
    last = decision;
  }
  EXPECT_GT(scaled, 5000U);
}

TEST_F(Bindless, ElementsReturnFromLoansAndKeepTheMarkOfABlur) {
  const TextureId depth = depthBuffer();
  const TextureId blurred = picture();
  policy.setElement(array, 7, depth);
  policy.setElement(array, 4'000'000'000, blurred);
  const TextureId screen = picture();
  EXPECT_TRUE(drawWithArray(screen, reader).elements.empty());
  draw(depth);
  run({{blurred}}, sampling({Usage::Blur, Usage::OnlyBlur}), {picture()});
  run({{depth, true}}, kCountingShader);
  const Decision& decision = drawWithArray(screen, reader);
  EXPECT_TRUE(decision.conversions.at(0).unchanged);
  EXPECT_EQ(decision.elements,
            (std::vector<Element>{{0, 7, {kScreen, kScreen.scaled(2)}}, {0, 4'000'000'000, {kScreen}, true}}));
  EXPECT_TRUE(run({{screen}}).elements.empty());
}

TEST_F(Bindless, AShaderThatCannotScaleOrThatWritesThemGetsNativeElements) {
  for (const Report& shader : {Report{.reason = Reason::UnknownImage},
                               Report{.textures = {{.binding = 2, .count = 0, .reason = Reason::MixedCoordinates}}},
                               Report{.textures = {{.binding = 2, .count = 0, .usage = Usage::Write}}}}) {
    const TextureId id = picture();
    draw(id);
    policy.setElement(array, 0, id);
    const Decision& decision = drawWithArray(picture(), shader);
    EXPECT_TRUE(decision.elements.empty());
    EXPECT_EQ(decision.target.isNative(), shader.reason || !shader.textures[0].reason);
    EXPECT_EQ(cause(id), Cause::Shader);
  }
}

TEST_F(Bindless, AKernelGainsFromAScaledElement) {
  const Report kernel{.dispatch = Dispatch::Scaled,
                      .dispatchReason = Reason::OwnPosition,
                      .textures = {{.usage = Usage::Write}, reader.textures[0]}};
  const std::array output{BoundTexture{picture()}};
  const TextureId input = picture();
  policy.setElement(array, 3, input);
  for (const float scale : {1.F, 2.F}) {
    EXPECT_EQ(policy.prepare({.shaders = std::array{&kernel}, .textures = output, .arrays = bound}).target.scale(),
              Scale(scale));
    draw(input);
  }
}

TEST_F(Bindless, RefusesStaleIds) {
  const TextureId id = picture();
  draw(id);
  EXPECT_FALSE(policy.setElement(array, 0, {id.index, id.generation + 2}));
  EXPECT_TRUE(policy.setElement(array, 0, id) && policy.destroyArray(array));
  EXPECT_FALSE(policy.setElement(array, 0, id) || policy.destroyArray(array) || policy.destroyArray(ArrayId::None));
  EXPECT_TRUE(drawWithArray(picture(), reader).elements.empty());
}

}  // namespace
}  // namespace renderscale::test

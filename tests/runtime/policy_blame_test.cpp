// Finding out why a game looks wrong.
#include "policy_fixture.hpp"

namespace renderscale::test {
namespace {

class Diagnosis : public PolicyFixture {
public:
  Diagnosis() {
    restart({.strict = true, .log = [this](std::string_view line) { lines.emplace_back(line); }});
  }

  std::vector<std::string> lines;
};

TEST_F(Diagnosis, NamesThePassAndShaderBehindACauseEvenThroughNeighbours) {
  const TextureId color = picture();
  const TextureId normals = picture();
  const Report plain;
  policy.prepare(
      {.attachments = std::array{Attachment{color}}, .shaders = std::array{&plain, &kCountingShader}, .tag = 77});
  draw(color, normals);
  for (const TextureId id : {color, normals}) {
    EXPECT_EQ(policy.state(id)->blame.pass, 77U);
    EXPECT_EQ(policy.state(id)->blame.shader, 1U);
  }
  const TextureId data = picture();
  const TextureId neighbour = picture();
  policy.touch(data, Touch::Readback);
  draw(data, neighbour);
  EXPECT_EQ(policy.state(neighbour)->blame.texture, data);
}

TEST_F(Diagnosis, ListsTexturesAndCountsConversions) {
  const TextureId gone = picture();
  const TextureId id = policy.create({.size = kScreen, .tag = 5});
  const TextureId view = policy.createView(id);
  policy.destroy(gone);
  EXPECT_EQ(policy.textures(), (std::vector{id, view}));
  EXPECT_EQ(policy.info(view)->tag, 5U);
  EXPECT_FALSE(policy.info(gone));
  draw(id);
  run({{id, true}}, kCountingShader);
  read(id);
  draw(picture());
  policy.refuse();
  EXPECT_EQ(policy.state(view)->conversions, 3U);
  EXPECT_EQ(policy.statistics().conversions, 3U);
  EXPECT_EQ(policy.statistics().loans, 2U);
}

TEST_F(Diagnosis, LogsEachChoiceOnceAndNoLoan) {
  const TextureId id = policy.create({.size = kScreen, .tag = 0xAB});
  for (int frame = 0; frame < 5; ++frame, wait(1)) {
    draw(id);
    run({}, sampling(Usage::NativeTexels), {id});
    read(id);
  }
  const Report atomics{.textures = {{.reason = Reason::ImageAtomics}}};
  policy.prepare({.shaders = std::array{&atomics}, .textures = std::array{BoundTexture{id}}, .tag = 0x10});
  EXPECT_EQ(lines,
            (std::vector<std::string>{
                "texture 0 (640x360, tag 0xab) has scale 2, requested: drawn to at the requested scale",
                "texture 0 (640x360, tag 0xab) has scale 1, shader: a shader needs it native; pass 0x10; shader 0"}));
}

TEST_F(Diagnosis, StrictModeFindsATextureThatAPassDoesNotList) {
  const Report shader{.textures = {{.binding = 0, .usage = Usage::Sample},
                                   {.name = "light", .binding = 1, .usage = Usage::Fetch},
                                   {.name = "unused", .binding = 2}}};
  const TextureId id = picture();
  for (int i = 0; i < 3; ++i) EXPECT_EQ(run({}, shader, {id, id}).unlisted, 0U);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(run({}, shader, {id}).unlisted, 1U);
  EXPECT_EQ(lines, std::vector<std::string>{"a pass lists no texture for 'light' at set 0, binding 1; shader 0"});
}

}  // namespace
}  // namespace renderscale::test

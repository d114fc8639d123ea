// Rule files: what they match, what they do, and what is said of a bad one.
#include <gmock/gmock.h>
#include <vulkan/vulkan_core.h>

#include <random>

#include <renderscale/game_rules.hpp>

#include "printers.hpp"

namespace renderscale::test {
namespace {

constexpr uint64_t kFirst = 0x00000000000000A1;
constexpr uint64_t kSecond = 0xFFFFFFFFFFFFFFB2;

class Rules : public testing::Test {
public:
  Rules() { policy.setScale(3); }

  void read(const std::string& text) { ASSERT_EQ(rules.read("version = 1\n" + text, "game.toml"), std::nullopt); }
  TextureId texture(Extent size = {320, 180}, VkFormat format = VK_FORMAT_R8G8B8A8_UNORM) {
    return policy.create({.size = size, .format = static_cast<uint32_t>(format)});
  }
  Scale draw(TextureId id, uint64_t shader = 0) {
    const Attachment target{id};
    const Pass pass{{&target, 1}};
    rules.apply(policy, pass, {&shader, 1});
    return policy.prepare(pass).target.scale();
  }

  Policy policy;
  GameRules rules;
};

TEST_F(Rules, MatchBySizeAndFormatAndTheLastCounts) {
  read(R"([[texture]]
          size = [320, 180]
          scale = [2, 1.5]
          mip_bias = -1
          [[texture]]
          size = [320, 180]
          format = ["R16_SFLOAT", "VK_FORMAT_D32_SFLOAT"]
          host_size = [1280, 360]
          [[texture]]
          format = "R32_SFLOAT"
          native = true)");
  const TextureId depth = texture({320, 180}, VK_FORMAT_D32_SFLOAT);
  const TextureId other = texture({320, 200});
  EXPECT_EQ(draw(texture()), Scale(2, 1.5));
  EXPECT_EQ(draw(depth), Scale(4, 2));
  EXPECT_EQ(draw(texture({640, 360}, VK_FORMAT_R32_SFLOAT)), Scale(1));
  EXPECT_EQ(draw(other), Scale(3));
  EXPECT_EQ(rules.mipBias(depth), -1);
  EXPECT_EQ(rules.mipBias(other), 0);
  policy.destroy(depth);
  const TextureId reused = texture({320, 200});
  EXPECT_EQ(draw(reused), Scale(3));
  EXPECT_EQ(rules.mipBias(reused), 0);
}

TEST_F(Rules, ATextureThatTwoShadersDrawSettlesOnOneRule) {
  read(R"([[texture]]
          drawn_by = "00000000000000a1"
          scale = 2
          [[texture]]
          drawn_by = "0xFFFFFFFFFFFFFFB2"
          scale = 4)");
  const TextureId id = texture();
  EXPECT_EQ(draw(id), Scale(3));
  EXPECT_EQ(draw(id, kFirst), Scale(2));
  for (const uint64_t shader : {kSecond, kFirst, uint64_t{0}}) EXPECT_EQ(draw(id, shader), Scale(4));
}

TEST_F(Rules, AShaderDrawsWhatItWritesAndNotWhatItReads) {
  read("[[texture]]\ndrawn_by = '00000000000000a1'\nmip_bias = 2");
  const Report shader{.textures = {{.name = "", .binding = 0, .usage = Usage::Sample},
                                   {.name = "", .binding = 1, .usage = Usage::Write}}};
  const std::array attachments{Attachment{texture()}, Attachment{texture(), true}};
  const std::array bound{BoundTexture{texture(), 0, 0}, BoundTexture{texture(), 0, 1}};
  rules.apply(policy, {attachments, std::array{&shader}, bound}, std::array{kSecond, kFirst});
  EXPECT_THAT((std::array{rules.mipBias(attachments[0].texture), rules.mipBias(attachments[1].texture),
                          rules.mipBias(bound[0].texture), rules.mipBias(bound[1].texture)}),
              testing::ElementsAre(2, 0, 0, 2));
}

TEST_F(Rules, ANewFileTakesBackItsOwnScalesAndNotTheHosts) {
  read("[[texture]]\nsize = [320, 180]\nscale = 2");
  const TextureId ruled = texture();
  const TextureId own = texture({640, 360});
  policy.overrideScale(own, 4);
  rules.apply(policy, own);
  EXPECT_EQ(draw(ruled), Scale(2));
  read("");
  EXPECT_EQ(draw(ruled), Scale(3));
  EXPECT_EQ(draw(own), Scale(4));
}

TEST_F(Rules, SwitchRewritesForOneShaderOrForAll) {
  read(R"([[shader]]
          disable = ["gather", "pixel_centre"]
          [[shader]]
          hash = "00000000000000a1"
          enable = ["gather", "point_size"])");
  EXPECT_EQ(rules.disabled(kSecond, Feature::PointSize),
            (Flags{Feature::Gather, Feature::PixelCentre, Feature::PointSize}));
  EXPECT_EQ(rules.disabled(kFirst, Feature::PointSize), Flags(Feature::PixelCentre));
}

TEST_F(Rules, FormatsHaveVulkansNumbers) {
#define FORMAT(name) std::pair(#name, VK_FORMAT_##name)
  for (const auto& [name, format] :
       {FORMAT(R4G4_UNORM_PACK8), FORMAT(A1R5G5B5_UNORM_PACK16), FORMAT(B8G8R8A8_SRGB), FORMAT(A2B10G10R10_UINT_PACK32),
        FORMAT(R16G16B16A16_SFLOAT), FORMAT(B10G11R11_UFLOAT_PACK32), FORMAT(D24_UNORM_S8_UINT),
        FORMAT(BC5_SNORM_BLOCK), FORMAT(BC7_SRGB_BLOCK), FORMAT(EAC_R11G11_UNORM_BLOCK),
        FORMAT(ASTC_12x12_SRGB_BLOCK)}) {
    read(std::string("[[texture]]\nscale = 2\nformat = '") + name + "'");
    EXPECT_EQ(draw(texture({320, 180}, format)), Scale(2)) << name;
  }
}

TEST_F(Rules, ABadFileGetsItsLineAndChangesNothing) {
  read("[[texture]]\nscale = 2");
  const std::string texture = "version = 1\n[[texture]]\nmip_bias = 1\n";
  const std::vector<std::pair<std::string, std::string>> files{
      {"", "1: error: the file must start with"},
      {"version = '1'", "1: error: 'version' takes a whole number"},
      {"\nversion = 2\nfuture = 1", "2: error: this program reads only"},
      {"version = 1\n[texture]\nscale = 2", "2: error: start each such rule with [[texture]]"},
      {"version = 1\n[[texture]]\nsize = [8, 8]", "2: error: this rule does nothing"},
      {"version = 1\n[[shader]]\nenable = 'gather'\ndisable = 'gather'", "2: error: this rule both"},
      {"version = 1\n[[shader]]\ndisable = ['gather',\n'blur']", "4: error: 'blur' is no rewrite"},
      {"version = 1\n[", "2: error: "},
      {"version = 1\n[?]", "2: error: "},
      {texture + "scale = 1,5", "4: error: "},
      {texture + "sclae = 2", "4: error: unknown key 'sclae'"},
      {texture + "scale = nan", "4: error: 'scale' takes"},
      {texture + "scale = true", "4: error: 'scale' takes"},
      {texture + "scale = [2, 17]", "4: error: 'scale' takes"},
      {texture + "scale = 2\nnative = true", "2: error: a rule takes only one"},
      {texture + "native = false", "4: error: 'native' can only"},
      {texture + "size = '1280x720'", "4: error: 'size' takes"},
      {texture + "size = [1280, 720, 1]", "4: error: 'size' takes"},
      {texture + "host_size = [8, 8]", "2: error: a rule with 'host_size' must"},
      {texture + "size = [8, 8]\nhost_size = [1, 8]", "5: error: 'host_size' must"},
      {texture + "format = 'RGBA8'", "4: error: 'RGBA8' is not the name"},
      {texture + "format = []", "4: error: 'format' is an empty list"},
      {texture + "drawn_by = 'a1'", "4: error: 'a1' is not a hash"},
      {texture + "drawn_by = 1234567890123456", "4: error: 'drawn_by' takes text"},
      {texture + std::string(300, '.'), "4: error: this line has too many dots"},
      {std::string(1 << 21, '\n'), "1: error: the file is larger"}};
  for (const auto& [text, message] : files)
    EXPECT_THAT(rules.read(text, "bad.toml").value_or(""), testing::StartsWith("bad.toml:" + message));
  for (const std::string path : {"no such file.toml", "."})
    EXPECT_EQ(rules.load(path), path + ":1: error: can't read the file");
  EXPECT_EQ(draw(this->texture()), Scale(2));
}

TEST_F(Rules, OnlyCommentsMayHaveMoreThanAscii) {
  EXPECT_EQ(rules.read("version = 1 # \xC3\xA9\n", "f"), std::nullopt);
  EXPECT_TRUE(rules.read("version = 1\n\xC3\xA9", "f").value_or("").starts_with("f:2: error: only comments"));
  EXPECT_TRUE(rules.read("version = '#' \xC3\xA9", "f").value_or("").starts_with("f:1: error: "));
}

TEST_F(Rules, ADamagedFileIsTakenOrNamesALine) {
  const std::string sound =
      "\xEF\xBB\xBFversion = 1\r\n[[texture]]\r\nsize = [8, 8] # \xC3\xA9\r\nformat = \"R8_UNORM\"\r\nscale = "
      "1.5e0\r\n";
  ASSERT_EQ(rules.read(sound, "f"), std::nullopt);
  std::minstd_rand random;
  for (int round = 0; round < 20000; ++round) {
    std::string text = sound;
    for (int change = 0; change < 2; ++change)
      text[random() % text.size()] =
          round % 2 != 0 ? static_cast<char>(random()) : "[]{}.,=:-_\"'\\\n0T"[random() % 16];
    const std::string error = rules.read(text, "f").value_or("f:1: error: ");
    ASSERT_TRUE(error.starts_with("f:") && error[2] > '0' && error.substr(3).starts_with(": error: ")) << error;
  }
}

}  // namespace
}  // namespace renderscale::test

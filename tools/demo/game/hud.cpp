#include "game/hud.hpp"

#include <algorithm>
#include <vector>

#include "spirv.hpp"

namespace renderscale::demo {
namespace {

struct Glyph {
  char character;
  uint32_t rows;  ///< five of three dots, an octal digit for each
};

constexpr std::array kGlyphs{Glyph{' ', 0},      Glyph{'0', 075557}, Glyph{'1', 026227}, Glyph{'2', 071747},
                             Glyph{'3', 071317}, Glyph{'4', 055711}, Glyph{'5', 074717}, Glyph{'6', 074757},
                             Glyph{'7', 071122}, Glyph{'8', 075757}, Glyph{'9', 075717}, Glyph{'%', 051245},
                             Glyph{'C', 034443}, Glyph{'O', 025552}, Glyph{'R', 065655}, Glyph{'E', 074647}};

constexpr console::Size kCell{8, 14};
constexpr uint32_t kDot = 2;     // in texels
constexpr uint32_t kGutter = 1;  // around each cell
constexpr uint32_t kPitch = kCell.width + 2 * kGutter;
constexpr console::Size kAtlas{kPitch * kGlyphs.size(), kCell.height + 2 * kGutter};
constexpr uint32_t kTextInset = Hud::kRows - kCell.height - 1;

using Texel = std::array<uint8_t, 4>;
constexpr Texel kInk{255, 214, 150, 255};
constexpr Texel kPanel{16, 20, 44, 255};
constexpr Texel kUnused{255, 0, 255, 255};  // so that a sprite that reads past its cell shows it

bool isInked(const Glyph& glyph, uint32_t x, uint32_t y) {
  const uint32_t column = (x - 1) / kDot;  // these wrap around outside the glyph
  const uint32_t row = (y - 2) / kDot;
  return column < 3 && row < 5 && (glyph.rows >> (14 - 3 * row - column) & 1U) != 0;
}

std::vector<Texel> paintAtlas() {
  std::vector<Texel> texels(size_t{kAtlas.width} * kAtlas.height, kUnused);
  for (uint32_t cell = 0; cell < kGlyphs.size(); ++cell) {
    for (uint32_t y = 0; y < kCell.height; ++y) {
      for (uint32_t x = 0; x < kCell.width; ++x) {
        texels[(kGutter + y) * kAtlas.width + cell * kPitch + kGutter + x] =
            isInked(kGlyphs[cell], x, y) ? kInk : kPanel;
      }
    }
  }
  return texels;
}

uint32_t cellOf(char character) {
  const auto glyph = std::ranges::find(kGlyphs, character, &Glyph::character);
  return glyph == kGlyphs.end() ? 0 : static_cast<uint32_t>(glyph - kGlyphs.begin());
}

/// As in shaders/sprite.vert.
struct Sprite {
  console::Size screen;
  console::Size atlas;
  console::Size size;
  std::array<uint32_t, 2> pixel;
  std::array<uint32_t, 2> texel;
};

}  // namespace

Hud::Hud(console::Console& console, console::Size screen)
    : console_(console),
      screen_(screen),
      atlas_(console.createTexture("atlas", kAtlas, console::Format::Sprites)),
      sprites_(console.createProgram({spirv::sprite_vert, spirv::sprite_frag, console::Format::Color})) {}

void Hud::draw(console::Texture target, std::string_view text) {
  if (!isUploaded_) {
    const std::vector<Texel> texels = paintAtlas();
    console_.upload(atlas_, std::as_bytes(std::span(texels)));
    isUploaded_ = true;
  }
  uint32_t left = kTextInset;
  for (const char character : text) {
    const Sprite sprite{screen_, kAtlas, kCell, {left, kTextInset}, {cellOf(character) * kPitch + kGutter, kGutter}};
    console_.bind(sprites_, {.color = target, .inputs = {atlas_}}, std::as_bytes(std::span(&sprite, 1)));
    console_.draw(console::kQuadVertices, 0, 1);
    left += kCell.width;
  }
}

}  // namespace renderscale::demo

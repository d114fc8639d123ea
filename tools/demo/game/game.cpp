#include "game/game.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "spirv.hpp"

namespace renderscale::demo {
namespace {

using console::Format;
using console::kQuadVertices;

// The field reaches from -1 to 1.
constexpr float kEyeDistance = 5;
constexpr float kCoreRadius = 0.3F;
constexpr float kFocalLength = 3;  // in half screen heights

constexpr uint32_t kCubeVertices = 18;  // only three faces can be seen at once
constexpr uint32_t kSparks = 900;
constexpr uint32_t kBloomLevels = 4;
constexpr float kFinestBlur = 1.F / 300;  // in screen heights
constexpr uint32_t kGroupSide = 8;        // of finish.comp
constexpr console::Size kMeterSize{16, 16};
constexpr float kMiddleGrey = 0.12F;

}  // namespace

Game::Game(console::Console& console, console::Size screen, uint32_t cubes)
    : console_(console),
      screen_(screen),
      constants_{.screen = {static_cast<float>(screen.width), static_cast<float>(screen.height)},
                 .cubes = cubes,
                 .coreRadius = kCoreRadius,
                 .focalLength = kFocalLength},
      shadowMap_(console.createTexture("shadow map", {2 * screen.height, 2 * screen.height}, Format::Shadow)),
      scene_(console.createTexture("scene", screen, Format::Hdr)),
      depth_(console.createTexture("depth", screen, Format::Depth)),
      shaded_(console.createTexture("shaded scene", screen, Format::Hdr)),
      brightness_(console.createTexture("brightness", kMeterSize, Format::Float)),
      picture_(console.createTexture("picture", screen, Format::Color)),
      shadows_(console.createProgram({.vertex = spirv::shadow_vert, .depth = Format::Shadow})),
      backdrop_(console.createProgram({spirv::screen_vert, spirv::backdrop_frag, Format::Hdr})),
      cubes_(console.createProgram({spirv::cube_vert, spirv::cube_frag, Format::Hdr, Format::Depth})),
      creases_(console.createProgram({spirv::screen_vert, spirv::creases_frag, Format::Hdr})),
      core_(console.createProgram({spirv::core_vert, spirv::core_frag, Format::Hdr, Format::Depth, /*adds=*/true})),
      sparks_(console.createProgram(
          {spirv::spark_vert, spirv::spark_frag, Format::Hdr, Format::Depth, /*adds=*/true, /*points=*/true})),
      shrink_(console.createProgram({spirv::screen_vert, spirv::blur_frag, Format::Hdr})),
      spread_(console.createProgram({spirv::screen_vert, spirv::blur_frag, Format::Hdr, {}, /*adds=*/true})),
      meter_(console.createProgram({spirv::screen_vert, spirv::meter_frag, Format::Float})),
      finish_(console.createKernel(spirv::finish_comp)),
      hud_(console, screen) {
  for (uint32_t level = 1; level <= kBloomLevels; ++level) {
    const console::Size size{std::max(1U, screen.width >> level), std::max(1U, screen.height >> level)};
    bloom_.push_back(console.createTexture("bloom 1/" + std::to_string(1U << level), size, Format::Hdr));
  }
}

void Game::render(const Input& input) {
  const float across = kEyeDistance * std::cos(input.pitch);
  constants_.eye = {across * std::sin(input.yaw), kEyeDistance * std::sin(input.pitch), across * std::cos(input.yaw)};
  constants_.time = input.time;
  constants_.readings = readings_;

  drawWorld();
  cover(creases_, {.color = shaded_, .inputs = {scene_, depth_}});
  drawLights();
  drawBloom();
  measureExposure();
  console_.dispatch(finish_, {.inputs = {shaded_, bloom_.front()}, .output = picture_}, constantBytes(),
                    {(screen_.width + kGroupSide - 1) / kGroupSide, (screen_.height + kGroupSide - 1) / kGroupSide});
  hud_.draw(picture_, "CORE " + std::to_string(std::lround(100 * readings_.coreVisible)) + "%");
  console_.show(picture_);
}

std::span<const std::byte> Game::constantBytes() const {
  static_assert(sizeof(Constants) <= console::kMaxConstantBytes);
  return std::as_bytes(std::span(&constants_, 1));
}

void Game::bind(console::Program program, const console::Bindings& bindings) {
  console_.bind(program, bindings, constantBytes());
}

void Game::cover(console::Program program, const console::Bindings& bindings) {
  bind(program, bindings);
  console_.draw(3, 0, 1);
}

void Game::drawWorld() {
  const uint32_t count = constants_.cubes * constants_.cubes * constants_.cubes;
  console_.clearDepth(shadowMap_);
  bind(shadows_, {.depth = shadowMap_});
  console_.draw(kCubeVertices, 0, count);

  cover(backdrop_, {.color = scene_, .inputs = {shadowMap_}});
  console_.clearDepth(depth_);
  bind(cubes_, {scene_, depth_, {shadowMap_}});
  // A draw for each, to load the CPU as a game does.
  for (uint32_t cube = 0; cube < count; ++cube) console_.draw(kCubeVertices, cube, 1);
}

void Game::drawLights() {
  bind(core_, {shaded_, depth_});
  if (const std::optional<uint64_t> pixels = console_.drawAndCount(kQuadVertices)) {
    const float radius = kCoreRadius / kEyeDistance * kFocalLength * constants_.screen[1] / 2;
    readings_.coreVisible = static_cast<float>(*pixels) / (std::numbers::pi_v<float> * radius * radius);
  }
  bind(sparks_, {shaded_, depth_});
  console_.draw(kSparks, 0, 1);
}

void Game::drawBloom() {
  constants_.blurRadius = kFinestBlur;
  for (size_t level = 0; level < bloom_.size(); ++level) {
    cover(shrink_, {.color = bloom_[level], .inputs = {level == 0 ? shaded_ : bloom_[level - 1]}});
    constants_.blurRadius *= 2;
  }
  for (size_t level = bloom_.size() - 1; level > 0; --level) {
    cover(spread_, {.color = bloom_[level - 1], .inputs = {bloom_[level]}});
    constants_.blurRadius /= 2;
  }
}

void Game::measureExposure() {
  cover(meter_, {.color = brightness_, .inputs = {bloom_.back()}});
  const std::span<const float> texels = console_.readBack(brightness_);
  if (texels.empty()) return;
  const float mean = std::reduce(texels.begin(), texels.end()) / static_cast<float>(texels.size());
  readings_.exposure = std::sqrt(kMiddleGrey / mean);  // half-way, so that dark views stay darker
}

}  // namespace renderscale::demo

#include "effects/player.hpp"

namespace renderscale::test {
namespace {

bool isDepth(VkFormat format) { return format == VK_FORMAT_D32_SFLOAT; }
bool compares(Sampling sampling) { return sampling == Sampling::CompareNearest || sampling == Sampling::CompareLinear; }

std::string pair(auto x, auto y) { return "vec2(" + std::to_string(x) + ", " + std::to_string(y) + ")"; }

/// Declares the inputs that the code mentions.
std::string withSamplers(const Step& step, const std::string& code) {
  std::string text;
  for (size_t binding = 0; binding < step.inputs.size(); ++binding) {
    const std::string name = step.inputs[binding].substr(0, step.inputs[binding].find('#'));
    if (code.find(name) == std::string::npos) continue;
    text += "layout(binding = " + std::to_string(binding) + ") uniform sampler2D" +
            (compares(step.sampling) ? "Shadow " : " ") + name + ";\n";
  }
  return text + code;
}

std::string vertexShader(const Step& step) {
  if (step.vertex.empty()) return {};
  return withSamplers(step,
                      "layout(location = 0) out vec2 uv;\n"
                      "void main() {\nuv = vec2(gl_VertexIndex % 2, gl_VertexIndex / 2);\n" +
                          step.vertex + "\n}\n");
}

std::string fragmentShader(const Step& step, VkFormat target) {
  std::string text = step.vertex.empty() ? "" : "layout(location = 0) in vec2 uv;\n";
  if (!isDepth(target)) text += "layout(location = 0) out vec4 color;\n";
  return withSamplers(step, text + step.functions + "\nvoid main() {\n" + step.main + "\n}\n");
}

}  // namespace

std::string quad(float left, float top, float right, float bottom) {
  return "gl_Position = vec4(2 * mix(" + pair(left, top) + ", " + pair(right, bottom) + ", uv) / " +
         pair(kScreen.width, kScreen.height) + " - 1, 0, 1);";
}

Surface Effect::surface(const std::string& name) const {
  return surfaces.contains(name) ? surfaces.at(name) : Surface();
}

Player& defaultPlayer() {
  static auto* const player = new Player();  // never destroyed, like its device
  return *player;
}

const Program& Player::programFor(const Step& step, const Surface& target, const Playback& playback) {
  Source source{.fragment = fragmentShader(step, target.format),
                .vertex = vertexShader(step),
                .build = playback.build,
                .patched = playback.patched};
  source.state.color = isDepth(target.format) ? VK_FORMAT_UNDEFINED : target.format;
  source.state.depth = isDepth(target.format) ? target.format : VK_FORMAT_UNDEFINED;
  source.state.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
  if (playback.without) source.options.disabled = {*playback.without};

  const Program*& program =
      programs_[{source.vertex + source.fragment, target.format, playback.build, playback.patched, playback.without}];
  if (program == nullptr) program = &host_.program(source);
  return *program;
}

TextureId Player::create(const Surface& surface) {
  const TextureId id = host_.texture(surface.size, {surface.format, surface.levels});
  for (uint32_t level = 0; surface.content && level < surface.levels; ++level) {
    const auto [width, height] = surface.size.atLevel(level);
    std::vector<Texel> texels;
    for (uint32_t y = 0; y < height; ++y) {
      for (uint32_t x = 0; x < width; ++x) texels.push_back(surface.content(x, y, level));
    }
    host_.upload(id, toBytes(texels), {.level = level});
  }
  return id;
}

VkSampler Player::samplerFor(Sampling sampling) {
  const bool isLinear = sampling == Sampling::Linear || sampling == Sampling::CompareLinear;
  Sampler& sampler = samplers_[sampling];
  if (!sampler) {
    sampler = makeSampler(host_.device,
                          {.filter = isLinear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST, .compare = compares(sampling)});
  }
  return sampler.get();
}

Picture Player::read(TextureId id, VkFormat format) {
  Picture picture{must(host_.textures.touch(host_.recorder, id, Touch::GpuRead))->target.host, {}};
  if (format == VK_FORMAT_R32G32B32A32_SFLOAT) {
    picture.texels = fromBytes<Texel>(host_.hostTexels(id, {.texelBytes = sizeof(Texel)}));
    return picture;
  }
  for (auto bytes : fromBytes<std::array<uint8_t, 4>>(host_.hostTexels(id))) {
    if (format == VK_FORMAT_B8G8R8A8_UNORM) std::swap(bytes[0], bytes[2]);
    std::ranges::transform(bytes, picture.texels.emplace_back().begin(), [](float byte) { return byte / 255; });
  }
  return picture;
}

Picture Player::play(const Effect& effect, const Playback& playback) {
  must(host_.textures.setScale(playback.scale));
  std::map<std::string, TextureId> ids;
  const auto idOf = [&](const std::string& name) {
    if (!ids.contains(name)) ids[name] = create(effect.surface(name));
    return ids[name];
  };

  for (uint32_t frame = 0; frame < effect.frames; ++frame) {
    if (frame > 0) host_.endFrame();
    for (const Step& step : effect.steps) {
      const Surface target = effect.surface(step.target);
      Draw draw{.value = step.value,
                .viewport = step.viewport,
                .vertices = step.vertex.empty() ? 3U : 4U,
                .sampler = samplerFor(step.sampling)};
      (isDepth(target.format) ? draw.depth : draw.color) = idOf(step.target);
      for (const std::string& input : step.inputs) draw.textures.push_back(idOf(input));
      host_.draw(programFor(step, target, playback), draw);
    }
  }

  const std::string& shown = effect.steps.back().target;
  Picture picture = read(ids.at(shown), effect.surface(shown).format);
  for (const auto& [name, id] : ids) must(host_.textures.destroy(id));
  host_.endFrame();
  return picture;
}

}  // namespace renderscale::test

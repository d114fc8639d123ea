// layer-scene NAME WIDTH HEIGHT FRAMES [COMMAND]: shows a scene on a display server of its own, and runs the shell
// command after each frame. What a scene reads back, it prints as "exactly N" or, where scaling may round it, "about
// N".
#include <cstdio>

#include "layer/programs/stage.hpp"

int main(int argc, char** argv) try {
  using namespace renderscale::test::plain;
  Scenes scenes;
  for (Scenes more : {commandScenes(), descriptorScenes(), imageScenes(), queueScenes(), windowScenes()})
    scenes.merge(more);
  if (argc < 5 || !scenes.contains(argv[1])) {
    std::fputs("usage: layer-scene NAME WIDTH HEIGHT FRAMES [COMMAND]\nThe scenes are:\n", stderr);
    for (const auto& scene : scenes) std::fprintf(stderr, "  %s\n", scene.first.c_str());
    return 2;
  }
  const auto number = [&](int at) { return static_cast<uint32_t>(std::stoul(argv[at])); };
  scenes[argv[1]]({{number(2), number(3)}, number(4), argv[5]});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "layer-scene: %s\n", error.what());
  return 1;
}
